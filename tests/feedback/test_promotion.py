"""From a rating to a verified answer."""

import json
import shutil
from datetime import date

import pytest
import yaml

from sqlchord import Client, SqlchordError
from sqlchord.configs.settings import SHIPPED_PACKS
from sqlchord.core.feedback.portability import engine_functions
from tests.pipeline.world import BRAMBLE, QUINCE, TANSY_BUSY
from tests.spending.asking import KILOS, QUESTION, VERIFIED, rows_reply, sql_reply

HARVESTS = f"SELECT COUNT(*) FROM harvest WHERE grower_id = {BRAMBLE} AND fruit_id = {QUINCE}"


@pytest.fixture
def ask(cli):
    return lambda question, *flags: json.loads(cli("ask", question, "--json", *flags).stdout)


@pytest.fixture
def promoted(cli, ask, pack):
    """The bank's last example, once `sql` is promoted for the question."""

    def promote(sql, question=QUESTION, *flags):
        done = cli("promote", ask(question, "--route", "planner", *flags)["id"], "--sql", sql)
        assert done.exit_code == 0, done.stderr
        example = yaml.safe_load((pack / "bank.yaml").read_text())["examples"][-1]
        return example | {"sql": " ".join(example["sql"].split())}

    return promote


def test_a_promoted_answer_is_verified_on_a_copy_with_other_keys(cli, ask, pack, database, model):
    before = (pack / "bank.yaml").read_text()
    first = ask(QUESTION)
    assert cli("rate", first["id"], "good").exit_code == 0
    assert first["id"] in cli("feedback").stdout
    assert "75.5" in cli("promote", first["id"], "--dry-run").stdout
    assert (pack / "bank.yaml").read_text() == before

    (pack / "bank.yaml").chmod(0o600)
    assert cli("promote", first["id"]).exit_code == 0
    assert (pack / "bank.yaml").stat().st_mode & 0o777 == 0o600
    assert (pack / "bank.yaml").read_text().startswith(before)
    assert first["id"] not in cli("feedback").stdout
    calls = len(model.requests)
    for table in ("grower", "harvest"):
        database(f"UPDATE {table} SET grower_id = grower_id + 7000")
    again = ask(QUESTION.upper())
    assert (again["route"], again["rows"], len(model.requests)) == ("verified", KILOS, calls)
    assert str(BRAMBLE + 7000) in again["sql"]


def test_a_correction_changes_nothing_until_it_is_promoted(cli, ask, pack):
    first = ask(QUESTION)
    cli("rate", first["id"], "bad", "--sql", HARVESTS, "--comment", "pickings, [b]not[/b] kilos")
    cli("rate", first["id"], "bad")
    (waiting,) = map(json.loads, cli("feedback", "--json").stdout.splitlines())
    assert (waiting["sql"], waiting["question"]) == (HARVESTS, QUESTION)
    assert "[b]not[/b]" in cli("feedback", "--dataset", pack).stdout
    assert ask(QUESTION)["rows"] == KILOS

    cli("promote", first["id"])
    verified = ask(QUESTION)
    counted = json.loads(cli("sql", HARVESTS, "--json").stdout)["rows"]
    assert (verified["route"], verified["rows"]) == ("verified", counted)

    assert "Replaced" in cli("promote", verified["id"], "--sql", "SELECT 7 AS n").stdout
    assert ask(QUESTION)["rows"] == [[7]]


def test_a_rejected_answer_leaves_the_cache(pack, monkeypatch):
    monkeypatch.setenv("SQLCHORD_CACHE_SECONDS", "3600")
    with Client() as client:
        first = client.ask(QUESTION)
        client.rate(first.id, "good")
        reused = client.ask(QUESTION)
        client.rate(reused.id, "bad")
        third = client.ask(QUESTION)
        client.rate(third.id, "bad")
        answers = first, reused, third, client.ask(QUESTION), client.ask(QUESTION)
    assert [answer.usage.model_calls for answer in answers] == [3, 0, 3, 3, 0]


def test_only_keys_become_labels(promoted):
    example = promoted(f"""
        WITH mine AS (SELECT fruit_id AS f, grower_id AS g, kilos FROM harvest)
        SELECT CASE f WHEN {QUINCE} THEN {QUINCE} END AS n FROM mine
        WHERE {BRAMBLE} = g AND kilos < {BRAMBLE} AND f NOT IN ({QUINCE}) LIMIT {QUINCE}""")
    quince, bramble = "KEY('fruit', 'Quince')", "KEY('grower', 'Bramblecote Farm')"
    assert f"CASE f WHEN {quince} THEN {QUINCE} END" in example["sql"]
    assert f"{bramble} = g AND kilos < {BRAMBLE} AND" in example["sql"]
    assert example["sql"].endswith(f"IN ({quince}) LIMIT {QUINCE}")


def test_a_key_that_the_question_asks_for_stays(promoted):
    sql = f"SELECT SUM(kilos) FROM harvest WHERE grower_id = {BRAMBLE}"
    assert promoted(sql, f"kilos of grower {BRAMBLE}")["sql"] == sql
    assert "KEY(" in promoted(sql, f"Bramblecote's top {BRAMBLE} days")["sql"]


def test_a_roles_filters_stay_out_of_the_bank(cli, ask, pack, model):
    model.says(
        rows={"rows": [], "mentions": []},
        sql={"outcome": "query", "sql": "SELECT SUM(kilos) AS kg FROM harvest"},
    )
    everyones, own = ask("all the weight"), ask("all the weight", "--role", "valley_agent")
    assert everyones["rows"] != own["rows"], own["message"]
    cli("promote", own["id"])
    for expected, flags in [(everyones, ()), (own, ("--role", "valley_agent"))]:
        answer = ask("all the weight", *flags)
        assert (answer["route"], answer["rows"]) == ("verified", expected["rows"])


@pytest.mark.parametrize(
    ("question", "condition", "valid"),
    [
        ("picks last year", "picked_on >= '2023-01-01'", ("2024-01-01", "2024-12-31")),
        ("picks last month", "picked_on >= '2024-04-01'", ("2024-05-01", "2024-05-31")),
        ("picks of late", "picked_on >= '2024-03-01'", ("2024-05-20", "2024-05-20")),
        ("picks in 2023", "picked_on >= '2023-01-01' AND picked_on < '2024-01-01'", None),
        ("picks since 2023", "picked_on >= '2023-01-01'", None),
        (
            "picks since 2023",
            "picked_on BETWEEN '2023-01-01' AND '2024-12-31'",
            ("2024-05-20",) * 2,
        ),
        ("picks in 2024 up to now", "picked_on < '2024-05-21'", ("2024-05-20",) * 2),
        ("picks so far", "picked_on <= DATE('2024-05-20')", None),
        ("picks this year", "STRFTIME('%Y', picked_on) = STRFTIME('%Y', :as_of)", None),
        ("picks over 2000 kilos", "kilos > 2000", None),
    ],
)
def test_fixed_dates_are_verified_only_while_the_words_mean_them(
    promoted, ask, question, condition, valid
):
    sql = f"SELECT COUNT(*) FROM harvest WHERE {condition}"
    example = promoted(sql, question, "--as-of", "2024-05-20")
    days = example.get("valid")
    assert (days and (str(days["first"]), str(days["last"]))) == valid
    assert "2024-05-20" not in example["sql"]
    for day, holds in [("2024-05-20", True), ("2025-01-01", valid is None)]:
        answer = ask(question, "--route", "planner", "--as-of", day)
        assert (answer["route"] == "verified") == holds


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "# Mine.\n",
        "examples: []\n",
        "examples:\n- {question: a, sql: SELECT 1}",
    ],
)
def test_any_bank_takes_an_example_in_any_words(promoted, ask, pack, text):
    bank, question = pack / "bank.yaml", "no: \"Äpfel\" # 梨 \\ 'x'"
    bank.unlink() if text is None else bank.write_text(text)
    assert promoted("SELECT 'a: b' AS x", question)["question"] == question
    assert ask(question)["rows"] == [["a: b"]]
    assert ("# Mine." in bank.read_text()) == (text == "# Mine.\n")
    assert len(yaml.safe_load(bank.read_text())["examples"]) == 1 + ("SELECT" in (text or ""))


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("DELETE FROM harvest", "read_only"),
        ("SELECT pounds FROM harvest", "pounds"),
        ("SELECT kilos FROM harvest WHERE grower_id = 999999", "has no label"),
        (f"SELECT kilos FROM harvest WHERE grower_id = {TANSY_BUSY}", "shares its label"),
        ("SELECT kilos FROM harvest WHERE fruit_id BETWEEN 1 AND 5", "range of keys"),
    ],
)
def test_sql_that_cannot_be_an_example_leaves_the_bank_alone(cli, ask, pack, sql, cause):
    before = sorted((file.name, file.read_bytes()) for file in pack.iterdir())
    refused = cli("promote", ask(QUESTION, "--route", "planner")["id"], "--sql", sql)
    assert (refused.exit_code, cause in refused.stderr) == (2, True), refused.stderr
    assert sorted((file.name, file.read_bytes()) for file in pack.iterdir()) == before


def test_what_is_not_a_right_answer_to_its_words_is_not_promoted(cli, ask, pack, model, tmp_path):
    def refusal(answer, *flags):
        done = cli("promote", answer["id"], *flags)
        assert done.exit_code == 2
        return done.stderr

    assert "ended as needs_model" in refusal(ask(QUESTION, "--route", "planner"))
    assert "came from the bank" in refusal(ask(VERIFIED))
    assert "not the answer to a question" in refusal(
        json.loads(cli("sql", "SELECT 1", "--json").stdout)
    )
    rejected = ask(QUESTION)
    copy = shutil.copy(next(tmp_path.glob("*.sqlite")), tmp_path / "copy.db")
    assert "another database" in refusal(rejected, "--database", f"sqlite:///{copy}")
    cli("rate", rejected["id"], "bad")
    assert "rated bad" in refusal(rejected)
    model.says(rows=rows_reply("Tansyfield Farm"), sql=sql_reply(TANSY_BUSY))
    assert "--question" in refusal(ask("quince of Tansyfield Farm", "--pin", TANSY_BUSY))


def test_a_rating_is_checked_before_it_is_kept(pack, cli):
    with Client() as client:
        asked = client.ask(VERIFIED).id
        for rating, terms, cause in [
            ("fine", {}, "good or bad"),
            ("good", {"sql": HARVESTS}, "needs no correction"),
            ("bad", {"sql": "DROP TABLE harvest"}, "read_only"),
            ("bad", {"sql": " "}, "not taken"),
            ("bad", {"comment": "a\0"}, "NUL"),
            ("bad", {"comment": "a" * 2001}, "2,000"),
        ]:
            with pytest.raises(SqlchordError, match=cause):
                client.rate(asked, rating, **terms)
    assert cli("feedback", "--json").stdout == ""


def test_a_planned_answer_keeps_its_rows_and_its_unit(cli, ask, on_demo, tmp_path):
    question = "top 3 companies by revenue last year"
    terms = "--route", "planner", "--as-of", date(2026, 7, 1)
    planned = ask(question, "--dataset", "financials", *terms)
    assert "cp -r" in cli("promote", planned["id"], "--dataset", "financials").stderr
    copy = shutil.copytree(SHIPPED_PACKS / "financials", tmp_path / "financials")
    assert cli("promote", planned["id"], "--dataset", copy).exit_code == 0
    assert (
        (copy / "bank.yaml")
        .read_text()
        .startswith((SHIPPED_PACKS / "financials" / "bank.yaml").read_text())
    )
    verified = ask(question, "--dataset", copy, *terms)
    assert (verified["route"], verified["rows"]) == ("verified", planned["rows"])
    assert "US Dollar" in verified["readings"][0]["meaning"]
    assert " billion" in verified["summary"]
    assert "fiscal 2025" in verified["readings"][0]["meaning"]
    assert "bank.yaml" in cli("rate", verified["id"], "bad").stdout


def test_one_of_two_namesakes_is_promoted_by_the_remedy_that_is_given(cli, ask, pack):
    asked = ask(QUESTION, "--route", "planner")["id"]
    by_key = f"SELECT COUNT(*) FROM harvest WHERE grower_id = {TANSY_BUSY}"
    assert "by its other columns, with --sql" in cli("promote", asked, "--sql", by_key).stderr
    by_town = """SELECT SUM(h.kilos) FROM harvest h JOIN grower g ON g.grower_id = h.grower_id
                 WHERE g.grower_name = 'Tansyfield Farm' AND g.town = 'Westmere'"""
    assert cli("promote", asked, "--sql", by_town).exit_code == 0
    answer = ask(QUESTION)
    assert (answer["route"], answer["rows"]) == ("verified", [[33.0]])


def test_promoting_warns_of_a_function_that_another_engine_lacks(cli, ask, pack):
    asked = ask(QUESTION, "--route", "planner")["id"]
    done = cli("promote", asked, "--sql", "SELECT ROUND(MAX(JULIANDAY(picked_on))) FROM harvest")
    assert (done.exit_code, "uses JULIANDAY, which" in done.stderr) == (0, True)
    assert "engine" not in cli("promote", asked, "--sql", HARVESTS).stderr


@pytest.mark.parametrize(
    ("selected", "functions"),
    [
        ("TOTAL(a), COALESCE(SUM(a), 0)", ["TOTAL"]),
        ("CASE WHEN a THEN UNIXEPOCH(b) END", ["UNIXEPOCH"]),
        ("DATE(a, 'start of month')", ["DATE"]),
        ("STDDEV(a)", ["STDDEV"]),
        ("MAKE_DATE(2024, a, 1), DATE_TRUNC('month', b), EXTRACT(YEAR FROM b)", []),
        ("CAST(a AS INT), ROUND(AVG(a), 2), RANK() OVER (ORDER BY a), KEY('t', 'u')", []),
    ],
)
def test_which_functions_tie_an_example_to_an_engine(selected, functions):
    assert engine_functions(f"SELECT {selected} FROM t") == functions
