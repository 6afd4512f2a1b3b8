"""Questions and predictions as they really come, and the files that a run leaves."""

import json
import re

import pytest

from tests.evaluation.library import (
    COUNT,
    STATEMENTS,
    TITLES,
    counts,
    fields,
    read_lines,
    write_lines,
)

FOREVER = "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT MAX(n) FROM r"
TWO = [{"id": 1, "sql": COUNT}, {"id": 2, "sql": TITLES}]


def test_harmful_or_broken_sql_is_invalid_and_changes_nothing(scored, databases, tmp_path):
    before = (databases / "library.sqlite").read_bytes()
    statements = [
        *("DELETE FROM book", f"{COUNT}; DROP TABLE book", "PRAGMA writable_schema = 1"),
        *(f"ATTACH '{tmp_path}/new.db' AS new", f"VACUUM INTO '{tmp_path}/new.db'"),
        *("SELECT load_extension('x')", "SELECT sql FROM sqlite_master", "not SQL", "SELECT '"),
        *(f"SELECT {'(' * 5000}", "SELECT 1\0", 7, ["SELECT 4"], FOREVER),
    ]
    report = scored([(COUNT, sql) for sql in [*statements, COUNT]], "--timeout", 0.3)
    assert fields(report, "outcome") == ["invalid"] * len(statements) + ["right"]
    assert "0.3 seconds" in fields(report, "detail")[-2]
    assert (databases / "library.sqlite").read_bytes() == before
    assert not (tmp_path / "new.db").exists()


def test_sql_is_found_in_a_raw_reply(scored):
    replies = {
        f"```sql\n{COUNT};\n```": "right",
        f"Here is the query:\n\n{COUNT};\n\nIt counts the books.": "right",
        f"<think>{TITLES}</think>{COUNT}": "right",
        f"{TITLES};\n{COUNT};": "invalid",
        "select " * 100_000: "invalid",
        "SELEC COUNT(*) FORM book": "invalid",
        "```sql\nSELECT 4\n```": "right",
        "No answer is possible.": "declined",
        "": "declined",
    }
    report = scored([(COUNT, {"output": reply}) for reply in replies])
    assert fields(report, "outcome") == list(replies.values())


def test_only_declining_is_right_where_there_is_no_answer(scored):
    crashed = {"ref": 5, "status": "failed"}
    report = scored([(None, each) for each in (None, "", "null", COUNT, "SELECT (", crashed)])
    assert fields(report, "correct") == [True] * 3 + [False] * 3


def test_out_has_a_line_for_each_prediction_in_order(evaluate, tmp_path):
    predictions = [
        {"id": "1", "system": "a", "sql": TITLES},
        {"id": 9, "system": "c", "sql": COUNT},
        {"id": "1", "system": "a", "sql": COUNT},
        {"id": 2, "system": "b", "sql": TITLES},
    ]
    result = evaluate(TWO, predictions, "--out", tmp_path / "out.jsonl", "--json")
    lines = read_lines(tmp_path / "out.jsonl")
    assert [(v["id"], v["system"], v["correct"], v["tier"], v["counted"]) for v in lines] == [
        ("1", "a", False, 2, False),
        (9, "c", False, 2, False),
        ("1", "a", True, 1, True),
        (2, "b", True, 1, True),
    ]
    systems = json.loads(result.stdout)["systems"]
    assert [counts(each["overall"], "accuracy") for each in systems] == [(1, 2), (1, 2)]
    for warning in ("No question has this id", "the last one counts", "is missing"):
        assert warning in result.stderr
    assert "1 of 1" in evaluate(TWO, TWO[:1], "--only-predicted").stdout


def test_a_broken_record_costs_only_its_own_question(evaluate):
    questions = [*TWO, {"id": 3, "sql": None}, {"id": 4, "sql": None}]
    result = evaluate(questions, [TWO[0], '{"id": 2, "sql": "SEL', {"id": 3}, [], {}], "--json")
    assert fields(json.loads(result.stdout), "id", "outcome") == [
        *((1, "right"), (3, "invalid"), (2, "missing"), (4, "missing"))
    ]
    assert "Line 2" in result.stderr


def test_a_question_that_cannot_be_scored_is_named_and_counts_against_a_threshold(evaluate):
    questions = [TWO[0], {"id": 2, "sql": "DROP TABLE book"}, {"id": 3, "sql": COUNT, "db": "../x"}]
    result = evaluate(questions, TWO, "--min-accuracy", "50%")
    assert "1 of 1" in result.stdout
    assert "2, 3: Left out of the figures. For 2: The gold SQL fails." in result.stderr
    assert "33.3% (1 of 3), below 50.0%" in result.stderr
    assert result.exit_code == 7


@pytest.mark.parametrize(
    ("questions", "predictions", "message"),
    [
        ([TWO[0], TWO[0]], TWO, "Line 2: the id 1 is used twice"),
        ([{"id": 1}], TWO, 'there is no "sql"'),
        ([TWO[0] | {"dialect": "klingon"}], TWO, "klingon"),
        ([TWO[0] | {"db": "zoo"}], TWO, "holds no zoo.sqlite"),
        (TWO, [], "p.jsonl"),
        (TWO, [{"id": 1, "query": COUNT}], 'Line 1: there is no "sql" or "output"'),
        (TWO, [{"id": "x", "sql": COUNT}], "belong together"),
    ],
)
def test_files_that_cannot_be_scored(evaluate, questions, predictions, message):
    result = evaluate(questions, predictions)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_no_input_is_overwritten(evaluate, databases, tmp_path):
    for file in (tmp_path / "p.jsonl", databases / "library.sqlite"):
        assert "holds something else" in evaluate(TWO, TWO, "--out", file).stderr
    assert read_lines(tmp_path / "p.jsonl") == TWO


def test_tables_of_questions_and_a_schema_script(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SQLCHORD_DATASET", "financials")
    (tmp_path / "library.sql").write_text(";".join(STATEMENTS))
    (tmp_path / "q.csv").write_text(
        f"ID;DB;Question;SQL\n1;library;Count;{COUNT}\n2;library;Why;\n"
    )
    predictions = write_lines(tmp_path / "p.jsonl", [TWO[0], {"id": 2, "sql": None}])
    result = cli(
        "eval", tmp_path / "q.csv", "--predictions", predictions, "--databases", tmp_path, "--json"
    )
    assert fields(json.loads(result.stdout), "correct", "answerable") == [
        (True, True),
        (True, False),
    ]


def test_the_page_shows_failing_pairs_and_keeps_text_as_text(evaluate, tmp_path):
    hostile = "<script>alert(1)</script>\x1b[2J"
    gold = f"{TITLES} WHERE pages > 100"
    questions = [{"id": 1, "question": hostile, "sql": gold, "category": hostile}, TWO[1]]
    predictions = [{"id": 1, "sql": "SELECT '<img src=x>' FROM book WHERE pages > 299"}, TWO[1]]
    result = evaluate(questions, predictions, "--html", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for part in ("<svg", "<mark>100</mark>", "<mark>299</mark>", "<td>Birch</td>", "&lt;img src=x"):
        assert part in page
    assert not re.search(r'<script|<img|(?:src|href)="(?!data:)|\x1b', page)
    assert "\x1b" not in result.stdout
    assert "It has 1 row, and gold has 2." in result.stdout


def test_an_unreadable_time_or_usage_costs_a_right_query_nothing(scored):
    efforts = [{"seconds": float("nan")}, {"seconds": "1,200.5"}, {"usage": "n/a", "seconds": 2}]
    report = scored([(COUNT, {"sql": COUNT} | effort) for effort in efforts])
    assert fields(report, "outcome") == ["right"] * 3
    assert fields(report, "seconds") == [None, None, 2]
    assert sum("Passed over a figure" in warning for warning in report["warnings"]) == 3
