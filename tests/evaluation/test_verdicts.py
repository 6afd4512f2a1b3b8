"""What passes, at which tier, and the cause of what does not."""

import json
import random

import pytest
from apted import APTED, Config

from sqlchord.core.scoring.trees import distance, tree
from tests.evaluation.library import COUNT, STATEMENTS, TITLES, build, counts, fields, write_lines
from tests.pipeline.scripted import ScriptedModel, error, serving

BY_PAGES = f"{TITLES} ORDER BY pages"
# Gold, a prediction, whether it passes, and whether it passes with --strict.
ROWS = {
    "another query": (COUNT, "SELECT COUNT(DISTINCT title) FROM book", True, True),
    "columns swapped": ("SELECT id, title FROM book", "SELECT title, id FROM book", True, True),
    "names that mislead": (
        "SELECT id, pages FROM book",
        "SELECT pages AS id, id AS pages FROM book",
        *(True, True),
    ),
    "an extra column": (TITLES, "SELECT * FROM book", True, False),
    "a lacking column": ("SELECT id, title FROM book", TITLES, False, False),
    "one column for two": ("SELECT id, id FROM book", "SELECT id, title FROM book", False, False),
    "values in other rows": ("SELECT id, title FROM book", "SELECT 5 - id, title FROM book", 0, 0),
    "repeats dropped": ("SELECT pages FROM book", "SELECT DISTINCT pages FROM book", True, False),
    "a join that fans out": ("SELECT 4", f"SELECT ({COUNT}) FROM book", False, False),
    "a row too few": (TITLES, f"{TITLES} WHERE id > 1", False, False),
    "order not asked for": (TITLES, f"{TITLES} ORDER BY title DESC", True, True),
    "order asked for": (BY_PAGES, f"{BY_PAGES} DESC", False, False),
    "order waived": ({"sql": BY_PAGES, "ordered": False}, f"{BY_PAGES} DESC", True, True),
    "ties in another order": (BY_PAGES, f"{BY_PAGES}, title DESC", True, True),
    "within the tolerance": ("SELECT 2.5", "SELECT 2.500002", True, True),
    "past the tolerance": ("SELECT 2.5", "SELECT 2.500003", False, False),
    "small numbers": ("SELECT 0.00000001", "SELECT 0.00000002", False, False),
    "neighbouring keys": ("SELECT 70000001", "SELECT 70000002", False, False),
    "integer division": ("SELECT 7 / 2.0", "SELECT 7 / 2", False, False),
    "NULL and zero": ("SELECT price FROM book", "SELECT COALESCE(price, 0) FROM book", 0, 0),
    "a number as text": ("SELECT 2020", "SELECT '2020'", True, False),
    "a code with zeros": ("SELECT '007'", "SELECT 7", False, False),
    "letter case": (TITLES, "SELECT UPPER(title) FROM book", False, False),
    "midnight": ("SELECT '2020-01-02'", "SELECT '2020-01-02 00:00:00'", True, True),
    "a schema": ({"sql": "SELECT title FROM shop.book", "dialect": "postgres"}, BY_PAGES, 1, 1),
    "an alternative": ({"sql": TITLES, "alternatives": ["SELECT 4"]}, COUNT, True, True),
}


@pytest.mark.parametrize("strict", [False, True])
def test_rows(scored, strict):
    report = scored(ROWS.values(), *["--strict"] * strict)
    wanted = {name: (case[2 + strict], 2) for name, case in ROWS.items()}
    assert dict(zip(ROWS, fields(report, "correct", "tier"), strict=True)) == wanted


def test_only_equal_trees_pass_tier_1_and_the_distance_is_reported(scored):
    gold = f"{TITLES} WHERE pages > 100"
    others = ["SELECT b.title FROM book b WHERE 100 < b.pages", f"{TITLES} WHERE pages > 101"]
    report = scored([(gold, other) for other in others])
    assert fields(report, "correct", "tier", "distance") == [(True, 1, 0), (True, 2, 0.111)]


def test_the_distance_is_that_of_the_whole_trees():
    class Labels(Config):
        def rename(self, one, other):
            return int(one[0] != other[0])

        def children(self, node):
            return node[1]

    def grown(depth):
        children = [grown(depth - 1) for _ in range(draw.randrange(depth + 1))]
        return tree(draw.choice("aaab"), *children)

    def listed(node):
        return [node.label, list(map(listed, node.children))]

    draw = random.Random(0)
    for one, other in ((grown(3), grown(3)) for _ in range(150)):
        edits = APTED(listed(one), listed(other), Labels()).compute_edit_distance()
        size = max(len(list(each.labels())) for each in (one, other))
        assert distance(one, other) == round(min(edits / size, 1), 3)


def test_empty_tables_pass_only_equal_trees(scored):
    gold = "SELECT days FROM loan WHERE days > 1"
    report = scored([(gold, "SELECT days FROM loan WHERE 1 < days"), (gold, f"{gold}0")])
    assert fields(report, "outcome") == ["right", "unproven"]
    joined = f"{COUNT} JOIN loan ON loan.book_id = book.id"
    assert fields(scored([(joined, f"{COUNT} WHERE id < 0")]), "outcome") == ["unproven"]
    assert "lower bound" in report["warnings"][0]
    assert fields(scored([(COUNT, "SELECT 4")], "--schema-only"), "outcome") == ["unproven"]


def test_a_failure_gets_the_first_cause_that_applies(scored):
    def query(author=12, genre=22, column="title"):
        return f"SELECT {column} FROM book WHERE author_id = {author} AND genre_id = {genre}"

    gold = {
        "sql": query(),
        "entities": [{"table": "author", "id": 12}],
        "lookups": [{"table": "genre", "ids": [22]}],
    }
    by_name = query(author="(SELECT id FROM author WHERE name = 'South')")
    pairs = {
        "entity": (gold, query(author=11, genre=21)),
        "lookup": (gold, query(genre=21)),
        "tables": (TITLES, "SELECT name FROM author"),
        "columns": (gold, query(column="pages")),
        "other": (gold, f"{by_name} LIMIT 1"),
    }
    report = scored(pairs.values())
    assert fields(report, "cause") == list(pairs)
    overall = report["systems"][0]["overall"]
    found = [counts(overall, f"{part}_accuracy") for part in ("key", "table", "column")]
    assert found == [(2, 4), (4, 5), (3, 5)]


def test_a_misspelt_label_is_a_fault_of_lookup(scored):
    gold = "SELECT COUNT(id) FROM genre WHERE label = 'Poetry'"
    report = scored([(gold, "SELECT COUNT(*) FROM genre WHERE label = 'poetry'")])
    assert fields(report, "cause", "columns_right") == [("lookup", True)]


def test_the_figures(scored):
    spent = {"sql": COUNT, "seconds": 2, "usage": {"input_tokens": 90, "output_tokens": 10}}
    with_cte = f"WITH n AS ({COUNT}) SELECT * FROM n"
    pairs = [
        *[({"sql": COUNT, "category": "counts"}, spent)] * 3,
        *[
            (with_cte, TITLES),
            (COUNT, "SELECT nothing"),
            (COUNT, None),
            (None, None),
            (None, COUNT),
        ],
    ]
    scores = scored(pairs)["systems"][0]
    overall = scores["overall"]
    names = ("accuracy", "precision", "coverage", "valid_sql", "unanswerable_detection")
    assert [counts(overall, name) for name in names] == [(3, 6), (3, 6), (5, 6), (5, 6), (1, 2)]
    assert (overall["accuracy"]["low"], overall["accuracy"]["high"]) == (0.1876, 0.8124)
    assert (overall["seconds"]["median"], overall["tokens_per_question"]) == (2, 100)
    assert counts(scores["by"]["category"]["counts"], "accuracy") == (3, 3)
    assert counts(scores["by"]["difficulty"]["complex"], "accuracy") == (0, 1)


def test_a_coincidence_fails_on_a_copy(scored, tmp_path):
    copy = build(tmp_path / "copy.sqlite", "UPDATE book SET pages = 101 WHERE id = 1")
    gold = f"{TITLES} WHERE pages > 100"
    pairs = [(gold, f"{TITLES} WHERE pages >= 101"), (gold, f"{TITLES} WHERE pages > 200")]
    overall = scored(pairs, "--copy", copy)["systems"][0]["overall"]
    assert [counts(overall, name) for name in ("accuracy", "test_suite_accuracy")] == [
        (2, 2),
        (1, 2),
    ]


def test_a_copy_that_gold_cannot_run_on_gives_no_figure(scored, tmp_path):
    report = scored([(COUNT, COUNT)], "--copy", build(tmp_path / "copy.sqlite", "DROP TABLE book"))
    assert report["systems"][0]["overall"]["test_suite_accuracy"] is None
    assert "fails on a copy" in report["warnings"][0]


@pytest.mark.parametrize("engine", ["duckdb", pytest.param("postgres", marks=pytest.mark.slow)])
def test_each_side_keeps_its_dialect_on_another_engine(cli, new_database, tmp_path, engine):
    gold = {"question": "?", "sql": "SELECT SUM(pages) / 4 FROM book", "dialect": "sqlite"}
    predictions = [
        {"id": 1, "system": "a", "sql": "SELECT 187"},
        {"id": 1, "system": "b", "sql": gold["sql"], "dialect": "snowflake"},
        {"id": 1, "system": "c", "sql": "DELETE FROM book"},
    ]
    result = cli(
        *("eval", write_lines(tmp_path / "q.jsonl", [gold | {"question": "A quarter?"}]), "--json"),
        *("--predictions", write_lines(tmp_path / "p.jsonl", predictions)),
        *("--database", new_database(engine, *STATEMENTS)),
    )
    assert fields(json.loads(result.stdout), "outcome") == ["right", "wrong", "invalid"]


@pytest.fixture
def judge(monkeypatch):
    model = ScriptedModel()
    with serving(model) as url:
        monkeypatch.setenv("SQLCHORD_MODEL", "judge")
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        monkeypatch.setenv("OPENAI_API_KEY", model.KEY)
        yield model


def test_the_judge_hears_only_what_differs_and_is_counted_apart(scored, judge):
    judge.says(other=[{"reason": "A percentage.", "same": True}, {"same": False}])
    pairs = [("SELECT 0.5", "SELECT 50"), (COUNT, TITLES), (COUNT, COUNT), (COUNT, "DROP TABLE t")]
    report = scored(pairs)
    assert fields(report, "correct", "tier") == [(True, 3), (False, 3), (True, 1), (False, 2)]
    overall = report["systems"][0]["overall"]
    assert (counts(overall, "accuracy"), counts(overall, "accuracy_with_judge")) == ((1, 4), (2, 4))
    assert overall["judge_usage"]["model_calls"] == len(judge.requests) == 2

    assert fields(scored(pairs[:1], "--no-judge"), "correct", "tier") == [(False, 2)]
    assert len(judge.requests) == 2


def test_the_judge_sees_a_difference_that_lies_deep_in_a_result(scored, judge):
    judge.says(other={"same": False})
    rows = "SELECT {} FROM book a, book b, book c ORDER BY 1"
    number = "a.id * 100 + b.id * 10 + c.id"
    scored([(rows.format(number), rows.format(f"{number} + 555 * ({number} = 444)"))])
    shown = json.loads(judge.requests[0]["messages"][1]["content"])
    assert (shown["gold"]["rows"][0], shown["predicted"]["rows"][0]) == ([444], [999])


@pytest.mark.parametrize("reply", [error(401, "No such key."), "Yes, I think so."])
def test_a_judge_that_fails_passes_nothing(scored, judge, reply):
    judge.says(other=reply)
    assert fields(scored([(COUNT, TITLES)]), "correct", "tier") == [(False, 2)]
