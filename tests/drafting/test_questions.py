"""Plain questions, on packs that were drafted and never edited."""

import random

import pytest
import yaml

from tests.drafting.conftest import HERE
from tests.planner.asking import ask, assert_holds
from tests.servers import execute


def cases():
    """In each file, questions stand as comments above the SQLite query that answers them."""
    for file in sorted((HERE / "questions").glob("*.sql")):
        questions = []
        for line in file.read_text("utf-8").splitlines():
            if line.startswith("-- "):
                questions.append(line.removeprefix("-- "))
            else:
                yield from (pytest.param(file.stem, q, line, id=q) for q in questions)
                questions = []


DECLINED = [
    (name, question)
    for name, causes in yaml.safe_load((HERE / "declined.yaml").read_text("utf-8")).items()
    for questions in causes.values()
    for question in questions
]
ENGINES = ["sqlite", *(pytest.param(e, marks=pytest.mark.slow) for e in ("duckdb", "postgres"))]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("name", "question", "sql"), list(cases()))
def test_a_plain_question_is_answered(drafted, database, name, question, sql, engine):
    if name == "school" and engine != "sqlite":
        pytest.skip("Only SQLite lets two tables be created that refer to each other.")
    assert_holds(ask(drafted(name, engine), question), execute(database(name), sql))


@pytest.mark.parametrize(("name", "question"), DECLINED)
def test_a_doubtful_question_is_not(drafted, monkeypatch, name, question):
    monkeypatch.setattr("sqlchord.core.planner.route.near_questions", lambda *_: [])
    answer = ask(drafted(name), question)
    assert answer.status in ("needs_model", "needs_clarification", "unanswerable"), answer.sql
    assert "failed its proof" not in answer.message


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("products sorted by price", ["Whisk", "Trowel", "Kite"]),
        ("list products by weight descending", ["Hedge Shears", "Copper Kettle", "100% Wool Bear"]),
        ("product names in reverse alphabetical order", ["Whisk", "Trowel", "Kite"]),
        ("products from the heaviest to the lightest", ["Hedge Shears", "Copper Kettle"]),
    ],
)
def test_rows_come_in_the_order_asked_for(drafted, question, names):
    answer = ask(drafted("shop"), question)
    assert [row[answer.columns.index("name")] for row in answer.rows][: len(names)] == names


@pytest.mark.parametrize(
    ("question", "column", "values"),
    [
        ("names and prices of tools, highest first", "price_cents", [45000, 16000, 9000]),
        ("for each kind, the number of tools in descending order", "count", [2, 1]),
        ("list tools, cheapest first", "price_cents", [9000, 16000, 45000]),
        ("list rentals, newest first", "id", [4, 3, 2, 1]),
    ],
)
def test_an_order_with_no_column_goes_by_the_figure_or_date(drafted, question, column, values):
    answer = ask(drafted("hire"), question)
    assert [row[answer.columns.index(column)] for row in answer.rows] == values


def test_an_empty_table_has_a_count_of_zero(drafted):
    assert ask(drafted("shop"), "how many refunds are there").rows == [[0]]


def test_the_readings_say_what_was_taken_for_granted(drafted):
    answer = ask(drafted("shop"), "number of orders per customer in 2025")
    assert [reading.meaning for reading in answer.readings][:4] == [
        "orders, grouped by customer's id, customer's name",
        "order date: 2025-01-01 to 2025-12-31",
        "the count",
        "Any customer that has no order is left out.",
    ]


def test_a_declined_question_names_its_words_and_offers_others(drafted):
    answer = ask(drafted("shop"), "how many loyal customers")
    assert answer.unread == ["loyal"]
    assert answer.suggestions[0] == "how many customers are there"
    assert all(ask(drafted("shop"), near).status == "answered" for near in answer.suggestions)


def test_typed_text_stays_text(drafted):
    answer = ask(drafted("shop"), """customers whose email contains "x' OR 1=1 --" """)
    assert (answer.status, answer.rows) == ("answered", [])


@pytest.mark.slow
def test_no_jumble_of_known_words_fails(drafted, monkeypatch):
    monkeypatch.setattr("sqlchord.core.planner.route.near_questions", lambda *_: [])
    chance = random.Random(7)
    asked = [case.values[1].split() for case in cases() if case.values[0] == "shop"]
    for _ in range(600):
        one, other = chance.sample(asked, 2)
        words = one[: chance.randint(1, len(one))] + other[chance.randrange(len(other)) :]
        answer = ask(drafted("shop"), " ".join(words))
        assert answer.status != "failed", (words, answer.message)


def test_a_tie_for_the_one_that_is_asked_of_is_said(drafted):
    school = drafted("school")
    answer = ask(school, "which course has the most credits")
    assert answer.status == "needs_clarification"
    assert "2 tie: 2, Rome, 4; 3, AI, 4." in answer.message
    assert ask(school, "average score of the course with the most credits").status == answer.status
    assert len(ask(school, "which courses have the most credits").rows) == 2


def test_namesakes_in_a_list_can_be_told_apart(drafted):
    rows = ask(drafted("clinic"), "names of female patients").rows
    assert rows[:2] == [["Ada Pike", 3], ["Ada Pike", 4]]


def test_the_manuals_examples_are_among_those_tested():
    manual = (HERE.parents[1] / "docs" / "onboarding.md").read_text("utf-8")
    rows = manual.partition("| Kind | Examples |")[2].partition("\n\n")[0].splitlines()
    answered = {case.values[1] for case in cases()} | {"products sorted by price"}
    for row in rows[2:]:
        tested = {text for _, text in DECLINED} if "Declined" in row else answered
        assert set(row.split("`")[1::2]) <= tested


def test_a_question_is_declined_on_tables_with_no_key(drafted):
    answer = ask(drafted("travel"), "Will it rain?")
    assert (answer.status, len(answer.suggestions)) == ("needs_model", 3)
