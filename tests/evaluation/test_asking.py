"""`eval` with no predictions: the questions go through the queue."""

import json

from tests.evaluation.library import COUNT, TITLES, counts, fields, write_lines
from tests.pipeline.scripted import ScriptedModel, serving

BANK = f"""
examples:
  - question: How many books are there?
    sql: {COUNT}
  - question: List the long books.
    sql: {TITLES} WHERE pages > 200
"""
QUESTIONS = [
    {"id": "same", "question": "How many books are there?", "sql": COUNT},
    {"id": "reworded", "question": "Which are hefty?", "sql": f"{TITLES} b WHERE 200 < b.pages"},
    {"id": "new", "question": "Who wrote anything?", "sql": "SELECT name FROM author"},
    {"id": "none", "question": "Will it rain?", "sql": None},
]


def test_a_pack_is_asked_and_its_bank_is_held_against_the_questions(cli, databases, tmp_path):
    pack, url = tmp_path / "pack", f"sqlite:///{databases / 'library.sqlite'}"
    assert cli("init", url, "--out", pack).exit_code == 0
    (pack / "bank.yaml").write_text(BANK)
    given = [write_lines(tmp_path / "q.jsonl", QUESTIONS), "--dataset", pack, "--database", url]
    result = cli("eval", *given, "--json")
    report = json.loads(result.stdout)
    outcomes = [("right", 1), ("declined", 2), ("declined", 2), ("right", 2)]
    assert fields(report, "outcome", "tier") == outcomes
    assert counts(report["systems"][0]["by"]["route"]["verified"], "accuracy") == (1, 1)
    overall = report["systems"][0]["overall"]
    assert counts(overall, "unanswerable_declined") == (1, 1)
    assert counts(overall, "unanswerable_detection") == (0, 1)
    assert min(fields(report, "seconds")) > 0
    assert [near["id"] for near in report["near_duplicates"]] == ["same", "reworded"]
    assert "same, reworded: A bank example is a near duplicate" in result.stderr

    cli("batch", *given, "--out", tmp_path / "answers.jsonl")
    again = json.loads(
        cli("eval", *given, "--predictions", tmp_path / "answers.jsonl", "--json").stdout
    )
    assert sorted(fields(again, "id", "outcome")) == sorted(fields(report, "id", "outcome"))


def test_a_database_needs_no_pack_and_the_model_never_sees_gold(
    cli, databases, tmp_path, monkeypatch
):
    model = ScriptedModel()
    model.says(sql={"outcome": "query", "sql": "SELECT name FROM author"}, tables={"tables": []})
    gold = {"db": "library", "sql": "SELECT name AS secret FROM author", "evidence": "All did."}
    questions = write_lines(tmp_path / "q.jsonl", [QUESTIONS[2] | gold])
    with serving(model) as url:
        monkeypatch.setenv("SQLCHORD_MODEL", "scripted")
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        monkeypatch.setenv("OPENAI_API_KEY", model.KEY)
        result = cli("eval", questions, "--databases", databases, "--evidence", "--json")
    report = json.loads(result.stdout)
    assert fields(report, "route", "correct") == [("model", True)]
    assert report["systems"][0]["overall"]["tokens_per_question"] == 1100 * len(model.requests)
    assert "All did." in model.prompts["sql"][0]
    assert "secret" not in json.dumps(model.requests)


def test_a_drafted_pack_answers_without_a_model(cli, databases, tmp_path):
    questions = write_lines(tmp_path / "q.jsonl", [QUESTIONS[0] | {"db": "library"}])
    result = cli("eval", questions, "--databases", databases, "--json")
    assert fields(json.loads(result.stdout), "route", "correct") == [("planner", True)]
