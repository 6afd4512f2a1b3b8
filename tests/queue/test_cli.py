import json
import sqlite3
from contextlib import closing

import pytest

from sqlchord import Answer
from sqlchord.cli.printing import print_answer
from tests.queue.shop import ALL_FRUIT, CHEAPEST, FOR_THE_MODEL, write_database

CONTRACT = {
    *("id", "ref", "question", "route", "status", "sql", "columns", "rows", "truncated"),
    *("readings", "message", "summary", "usage"),
}


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_program_gets_one_line_of_json_and_nothing_else(shop, cli):
    asked = cli("ask", CHEAPEST, "--json")
    (answer,) = lines(asked.stdout)
    assert (asked.exit_code, asked.stderr, answer["rows"]) == (0, "", [["plum", 3]])
    assert set(answer) >= CONTRACT
    assert "trace" not in answer


def test_a_person_sees_the_reading_the_sql_and_the_rows(shop, cli):
    shown = cli("ask", CHEAPEST).stdout
    assert shown.index("verified") < shown.index("SELECT") < shown.index("│ plum")


def test_a_question_that_is_not_answered_has_its_own_exit_code(shop, cli):
    asked = cli("ask", FOR_THE_MODEL)
    assert asked.exit_code == 5
    assert "Needs model: " in asked.stdout


def test_stored_text_cannot_steer_the_terminal(shop, cli, tmp_path):
    odd = write_database(tmp_path / "odd.sqlite", [("[/bold] :smile: \x1b[2J\u2028", 1)])
    assert "[/bold] :smile: \ufffd[2J" in cli("ask", ALL_FRUIT, "--database", odd).stdout
    (answer,) = lines(cli("ask", ALL_FRUIT, "--database", odd, "--json").stdout)
    assert answer["rows"] == [["[/bold] :smile: \x1b[2J\u2028"]]


@pytest.mark.parametrize("width", ["120", "64", "40"])
def test_numbers_are_grouped_and_never_broken_or_rounded_to_zero(capsys, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", width)
    columns = ["fiscal_year", "company_id", "revenue", "ratio", "share"]
    row = [2025, 1834825, 130497000000.0, 0.1 + 0.2, 1.25e-7]
    print_answer(Answer(id="1", question="", status="answered", columns=columns, rows=[row]))
    cells = capsys.readouterr().out.replace("│", " ").split()
    assert {"2025", "1834825", "130,497,000,000", "0.3", "1.25e-07"} <= set(cells)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", " "], "empty"),
        (["ask", "x" * 2001], "limit is 2,000"),
        (["ask", CHEAPEST, "--as-of", "0001-01-01"], "1900 to 2999"),
        (["ask", CHEAPEST, "--role", "boss"], "boss"),
        (["ask", CHEAPEST, "--role", ""], "role"),
        (["ask", CHEAPEST, "--dataset", "nowhere"], "no pack 'nowhere'"),
        (["ask", CHEAPEST, "--database", "what"], "URL"),
        (["ask", CHEAPEST, "--settings", "absent.toml"], "absent.toml"),
        (["batch", "absent.jsonl"], "absent.jsonl"),
        (["show", "0123"], "No question 0123"),
        (["worker"], "SQLCHORD_BROKER_URL"),
        (["worker", "--stages", "lookup,generate"], "no stage 'generate'"),
        (["demo", "--dataset", "shop"], "financials"),
    ],
)
def test_a_mistake_is_one_line_on_stderr(shop, cli, arguments, cause):
    ran = cli(*arguments)
    (line,) = ran.stderr.splitlines()
    assert (ran.exit_code, ran.stdout) == (2, "")
    assert cause in line


def test_batch_answers_every_record_and_counts_them(shop, cli, tmp_path):
    records = [{"id": 1, "question": CHEAPEST}, {"id": "b"}, {"id": 3, "question": FOR_THE_MODEL}]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, records)))
    ran = cli("batch", tmp_path / "q.jsonl", "--out", tmp_path / "a.jsonl", "--trace")
    answers = {answer["ref"]: answer for answer in lines((tmp_path / "a.jsonl").read_text())}
    statuses = {ref: answer["status"] for ref, answer in answers.items()}
    assert statuses == {1: "answered", "b": "failed", 3: "needs_model"}
    assert answers[3]["trace"]["entities"]["links"] == []
    assert (ran.exit_code, ran.stdout) == (1, "")
    assert "Line 2" in ran.stderr
    assert "1 answered, 1 needs_model, 1 failed" in ran.stderr


def test_batch_works_in_a_pipe(shop, cli):
    ran = cli("batch", "-", "--role", "clerk", stdin=f"{CHEAPEST}\n")
    assert (ran.exit_code, lines(ran.stdout)[0]["rows"]) == (0, [["fig", 5]])


def test_batch_overwrites_nothing_when_it_cannot_start(shop, cli, tmp_path):
    questions, earlier = tmp_path / "q.txt", tmp_path / "a.jsonl"
    questions.write_text(CHEAPEST)
    earlier.write_text('{"id": "kept"}')
    assert cli("batch", questions, "--out", questions).exit_code == 2
    assert "is a folder" in cli("batch", questions, "--out", tmp_path).stderr
    assert cli("batch", questions, "--out", earlier, "--role", "boss").exit_code == 2
    (shop / "bank.yaml").write_text("exampels: []")
    assert "bank.yaml" in cli("batch", questions, "--out", earlier).stderr
    assert (questions.read_text(), earlier.read_text()) == (CHEAPEST, '{"id": "kept"}')


def test_show_with_a_role_finds_only_that_roles_questions(shop, cli):
    (clerks,) = lines(cli("ask", CHEAPEST, "--json", "--role", "clerk").stdout)
    (anyones,) = lines(cli("ask", CHEAPEST, "--json").stdout)
    assert "fig" in cli("show", clerks["id"], "--role", "clerk").stdout
    assert "fig" in cli("show", clerks["id"]).stdout
    for answer, role in [(clerks, "porter"), (anyones, "clerk"), (anyones, "")]:
        hidden = cli("show", answer["id"], "--role", role)
        assert (hidden.exit_code, hidden.stdout) == (2, "")


def test_show_prints_prompts_and_replies(shop, model, cli):
    (answer,) = lines(cli("ask", FOR_THE_MODEL, "--json").stdout)
    shown = cli("show", answer["id"]).stdout
    assert "What the shop sells." in shown
    assert '{"tables": ["fruit"]}' in shown


def test_the_demo_needs_nothing_and_says_that_it_is_invented(on_demo, cli, monkeypatch):
    monkeypatch.setenv("SQLCHORD_DATABASE_URL", "sqlite:///not-for-the-demo.sqlite")
    monkeypatch.setenv("SQLCHORD_BROKER_URL", "redis://127.0.0.1:1/0")
    ran = cli("demo")
    assert ran.exit_code == 0, ran.stderr
    assert "16 answered, 2 needs_clarification, 2 unanswerable" in ran.stdout
    assert "invented" in ran.stdout


def test_a_pin_settles_a_clarification(on_demo, cli):
    ask = ["ask", "Harrowdene Bancorp market cap", "--as-of", "2026-07-01"]
    unsure = cli(*ask, "--json")
    choices = json.loads(unsure.stdout)["choices"]
    assert (unsure.exit_code, len(choices)) == (3, 2)
    assert f"--pin {choices[0]['id']}" in cli(*ask).stdout
    pinned = [json.loads(cli(*ask, "--json", "--pin", one["id"]).stdout) for one in choices]
    assert [answer["status"] for answer in pinned] == ["answered"] * 2
    assert pinned[0]["rows"] != pinned[1]["rows"]
    assert "invented" in str(pinned[0]["readings"])


def test_refresh_finds_a_name_that_was_added_for_every_role(shop, cli, tmp_path):
    (shop / "references.yaml").write_text("entities:\n  fruit: {key: fruit_id, label: name}")

    def linked(*role):
        asked = cli("ask", "price of Zorblat", "--json", "--trace", *role)
        return [link["id"] for link in json.loads(asked.stdout)["trace"]["entities"]["links"]]

    assert linked() == linked("--role", "clerk") == []
    with closing(sqlite3.connect(tmp_path / "shop.sqlite")) as database, database:
        database.execute("INSERT INTO fruit VALUES (44, 'Zorblat', 7)")
    assert cli("refresh").exit_code == 0
    assert linked() == linked("--role", "clerk") == [44]


def test_batch_overwrites_nothing_but_answers(cli, tmp_path):
    questions, precious = tmp_path / "questions.txt", tmp_path / "precious.csv"
    questions.write_text("anything")
    precious.write_text("name,amount\n")
    ran = cli("batch", questions, "--out", precious)
    assert (ran.exit_code, precious.read_text()) == (2, "name,amount\n")
    assert "other than answers" in ran.stderr


@pytest.mark.parametrize(
    ("ids", "said"),
    [
        (["a", 7, "a", "7", "a"], "Ids repeat: 'a' (3 times), '7' (2 times). "),
        (["a", "A", None, None], None),
    ],
)
def test_batch_warns_of_repeated_ids_and_answers_each_record(shop, cli, ids, said):
    records = (json.dumps({"id": each, "question": CHEAPEST}) for each in ids)
    ran = cli("batch", "-", stdin="\n".join(records))
    assert (ran.exit_code, len(lines(ran.stdout))) == (0, len(ids))
    assert said in ran.stderr if said else "repeat" not in ran.stderr
