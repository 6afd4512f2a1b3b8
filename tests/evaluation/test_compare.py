"""What a pack's CI runs: thresholds, and one run against another."""

import json

import pytest

from tests.evaluation.library import COUNT, TITLES, write_lines

QUESTIONS = [{"id": ref, "question": f"Question {ref}", "sql": COUNT} for ref in range(4)]


@pytest.fixture
def run(evaluate, tmp_path):
    """`run(name, *sql)` is the file of verdicts on those predictions."""

    def verdicts(name, *statements):
        predictions = [{"id": ref, "sql": sql} for ref, sql in enumerate(statements)]
        evaluate(QUESTIONS, predictions, "--out", tmp_path / name)
        return tmp_path / name

    return verdicts


def test_thresholds_of_one_run(evaluate):
    predictions = [{"id": ref, "sql": sql} for ref, sql in enumerate([COUNT, COUNT, TITLES, None])]
    flags = {
        ("--min-accuracy", "0.5"): 0,
        ("--min-accuracy", "51%"): 7,
        ("--min-precision", "66%"): 0,
        ("--min-precision", "67%"): 7,
        ("--min-accuracy", "50"): 2,
    }
    assert {flag: evaluate(QUESTIONS, predictions, *flag).exit_code for flag in flags} == flags


def test_changes_are_listed_though_accuracy_stands_still(cli, run):
    files = run("old", COUNT, TITLES, None, COUNT), run("new", TITLES, COUNT, TITLES, COUNT)
    found = json.loads(cli("compare", *files, "--json").stdout)
    changes = {kind: [each["id"] for each in found[kind]] for kind in ("regressions", "fixes")}
    assert changes == {"regressions": [0], "fixes": [1]}
    assert [each["id"] for each in found["newly_wrong"]] == [2]

    assert cli("compare", *files, "--max-drop", "0").exit_code == 0
    result = cli("compare", *files, "--max-regressions", 0)
    assert result.exit_code == 7
    assert "Question 0" in result.stdout
    assert "1 better, 1 worse" in result.stdout


def test_a_question_that_the_later_run_lacks_is_a_regression(cli, run):
    files = run("old", *[COUNT] * 4), run("new", COUNT)
    result = cli("compare", *files, "--max-drop", "50%", "--json")
    assert result.exit_code == 7
    assert "fell by 75.0 points" in result.stderr
    assert json.loads(result.stdout)["p_value"] == 0.25


def test_a_threshold_holds_over_the_questions_that_have_no_line(cli, evaluate, tmp_path):
    questions, file = [*QUESTIONS, {"id": 4, "sql": "SELECT nothing"}], tmp_path / "verdicts"
    evaluate(questions, [{"id": 0, "sql": COUNT}, {"id": 4, "sql": COUNT}], "--out", file)
    result = cli("compare", file, file, "--min-accuracy", "0.9")
    assert result.exit_code == 7
    assert "20.0% (1 of 5)" in result.stderr


def test_two_systems_of_one_report(cli, evaluate, tmp_path):
    predictions = [{"id": 0, "system": name, "sql": sql} for name, sql in ("aX", ("b", COUNT))]
    report = tmp_path / "report.json"
    report.write_text(evaluate(QUESTIONS, predictions, "--json").stdout, encoding="utf-8")
    assert "Choose one with --before-system" in cli("compare", report, report).stderr
    result = cli("compare", report, report, "--before-system", "a", "--after-system", "b")
    assert "1 better, 0 worse" in result.stdout


def test_files_that_cannot_be_compared(cli, run, tmp_path):
    old = run("old", COUNT)
    others = {
        "does not hold verdicts": write_lines(tmp_path / "questions", QUESTIONS),
        "share no id": write_lines(tmp_path / "other", [{"id": "x", "correct": True}]),
        "No such file": tmp_path / "absent",
    }
    for message, other in others.items():
        result = cli("compare", old, other)
        assert result.exit_code == 2
        assert message in result.stderr
