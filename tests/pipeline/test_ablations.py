"""What each ablation and baseline takes out of the prompts and calls, and what none may."""

import pytest

from sqlchord import Client
from sqlchord.core.errors import SettingsError
from sqlchord.core.models.settings import model_settings
from tests.pipeline.test_model_route import QUESTION, choice, kilos, query
from tests.pipeline.world import BRAMBLE, MIXED, ODELL, PACK, PEAR, QUINCE, TANSY_BUSY, TANSY_IDLE

EXAMPLES = "# Worked examples"
SKETCH = "# A first sketch"
CHECKS = "The query is checked before it runs"
QUINCE_ROW = f"{QUINCE}: Quince"
EVERY_PART = "lookup,retrieval,schema_linking,reflection,proof"
BY_LABEL = (
    "SELECT SUM(kilos) AS kilos FROM harvest JOIN fruit USING (fruit_id) "
    f"WHERE grower_id = {BRAMBLE} AND fruit_name = 'Quince'"
)


@pytest.fixture(autouse=True)
def _usual_replies(model):
    sketch = {"tables": ["harvest"], "columns": ["harvest.kilos"]}
    model.says(rows=choice(), schema=sketch, sql=query(BY_LABEL))


@pytest.fixture
def ask_with(ask, monkeypatch):
    def ask_with(setting, text=QUESTION, **options):
        name, value = setting.split("=")
        with monkeypatch.context() as patch:
            patch.setenv(f"SQLCHORD_{name}", value)
            return ask(text, **{"route": "model", **options})

    return ask_with


def said(answer, kind):
    return [reading.meaning for reading in answer.readings if reading.kind == kind]


@pytest.mark.parametrize(
    ("setting", "calls", "missing"),
    [
        ("WITHOUT=", ["rows", "schema", "sql"], []),
        ("WITHOUT=lookup", ["schema", "sql"], [QUINCE_ROW]),
        ("WITHOUT=retrieval", ["rows", "schema", "sql"], [EXAMPLES]),
        ("WITHOUT=schema_linking", ["rows", "sql"], [SKETCH]),
        ("WITHOUT=reflection", ["rows", "schema", "sql"], []),
        ("WITHOUT=proof", ["rows", "schema", "sql"], [CHECKS]),
        ("WITHOUT=Schema-Linking, lookup", ["sql"], [QUINCE_ROW, SKETCH]),
        ("BASELINE=few_shot", ["sql"], [QUINCE_ROW, SKETCH, CHECKS]),
        ("BASELINE=zero_shot", ["sql"], [QUINCE_ROW, EXAMPLES, SKETCH, CHECKS]),
    ],
)
def test_a_setting_takes_out_its_own_part_and_no_other(ask_with, model, setting, calls, missing):
    answer = ask_with(setting)
    (prompt,) = model.prompts["sql"]
    assert (answer.rows, answer.usage.model_calls) == ([[75.5]], len(calls))
    assert list(model.prompts) == calls
    assert [p for p in (QUINCE_ROW, EXAMPLES, SKETCH, CHECKS) if p not in prompt] == missing
    assert len(said(answer, "ablation")) == (setting != "WITHOUT=")
    assert bool(said(answer, "unproved")) == (CHECKS in missing)


def test_without_lookup_the_packs_standing_rows_are_offered(ask_with, model):
    ask_with("WITHOUT=lookup")
    assert f"{MIXED}: Mixed Crate" in model.prompts["sql"][0]
    assert f"{PEAR}: Pear" in model.prompts["sql"][0]


def test_without_schema_linking_a_schema_over_the_budget_is_shown_whole(
    ask_with, model, monkeypatch
):
    monkeypatch.setenv("SQLCHORD_PROMPT_CHARACTERS", "400")
    ask_with("WITHOUT=lookup,schema_linking")
    assert model.prompts["sql"][0].count("\nTABLE ") == 5


@pytest.mark.parametrize(
    ("setting", "status"),
    [("WITHOUT=", "answered"), ("WITHOUT=reflection", "failed"), ("BASELINE=few_shot", "failed")],
)
def test_without_reflection_the_first_query_is_final(ask_with, model, setting, status):
    model.says(sql=[query("SELECT weight FROM harvest"), query(kilos())])
    assert ask_with(setting).status == status


def test_without_proof_an_ungrounded_query_runs_and_says_so(ask_with, model):
    model.says(sql=query(kilos(grower=ODELL)))
    assert ask_with("WITHOUT=").status == "failed"
    answer = ask_with("WITHOUT=proof")
    assert answer.rows == [[1020.0]]
    assert said(answer, "ablation") == ["the model route without proof (SQLCHORD_WITHOUT)"]
    assert "switched off" in said(answer, "unproved")[0]


def test_the_baseline_gets_the_same_rules_and_hints(ask_with, model):
    ask_with("BASELINE=zero_shot", f"{QUESTION} last year, over 2k")
    (prompt,) = model.prompts["sql"]
    hints = ("Weights are in kilos", "past_tonnes(", "2023-01-01 to 2023-12-31", '"2k": 2000')
    assert all(hint in prompt for hint in (*hints, f"grower.grower_id = {BRAMBLE}"))
    assert "Mixed Crate" not in prompt


def test_the_baseline_has_the_last_word_on_names(ask_with, model):
    model.says(sql=query(kilos(grower=TANSY_IDLE)))
    answer = ask_with("BASELINE=zero_shot", "weight of quince gathered by Tansyfield Farm")
    assert f"grower_id = {TANSY_BUSY}" in model.prompts["sql"][0]
    assert answer.rows == [[None]]

    model.says(sql={"outcome": "unanswerable", "message": "No such farm."})
    answer = ask_with("BASELINE=zero_shot", "weight of quince gathered by Zorblatt Farm")
    assert "matches no name in grower" in model.prompts["sql"][1]
    assert (answer.status, answer.message) == ("unanswerable", "No such farm.")


@pytest.mark.parametrize("setting", [f"WITHOUT={EVERY_PART}", "BASELINE=few_shot"])
def test_the_guard_and_roles_hold_whatever_is_left_out(ask_with, model, setting):
    for sql in ("DELETE FROM harvest", "SELECT SUM(amount) FROM subsidy"):
        model.says(sql=query(sql))
        assert ask_with(setting, role="valley_agent").status == "refused"
    model.says(sql=query("SELECT COUNT(*) FROM grower"))
    assert ask_with(setting, role="valley_agent").rows == [[5]]
    assert not any(name in model.prompts["sql"][0] for name in ("subsidy", "tax_number"))


def test_replies_are_reused_only_under_the_same_settings(orchard_url, tmp_path, monkeypatch):
    monkeypatch.setenv("SQLCHORD_CACHE_SECONDS", "60")
    settings = [("", ""), ("proof", ""), (EVERY_PART, ""), ("", "zero_shot"), ("proof", "")]
    answers = []
    with Client(PACK, database_url=orchard_url, home=tmp_path) as client:
        for without, baseline in settings:
            monkeypatch.setenv("SQLCHORD_WITHOUT", without)
            monkeypatch.setenv("SQLCHORD_BASELINE", baseline)
            answers.append(client.ask(QUESTION, route="model"))
    assert [answer.usage.model_calls for answer in answers] == [3, 3, 1, 1, 0]
    assert said(answers[-1], "unproved")


def test_a_verified_question_is_untouched(ask_with, model):
    text = "How many kilos of quince has O'Dell Orchards picked?"
    answer = ask_with("BASELINE=zero_shot", text, route="auto")
    assert (answer.route, said(answer, "ablation"), model.requests) == ("verified", [], [])


def test_an_unknown_part_is_refused_with_the_choices(monkeypatch):
    monkeypatch.setenv("SQLCHORD_WITHOUT", "lookup,guard")
    with pytest.raises(SettingsError, match=r"SQLCHORD_WITHOUT .* 'schema_linking'"):
        model_settings()
