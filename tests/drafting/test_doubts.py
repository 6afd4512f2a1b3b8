"""A likely reading that could mislead is declined with its cause, or answered with a caveat."""

import pytest

from tests.planner.asking import ask

WHICH_DATE = "booked at or starts at. Name it, or set `age` for checkups"


@pytest.fixture
def asked(drafted, monkeypatch):
    monkeypatch.setattr("sqlchord.core.planner.route.near_questions", lambda *_: [])
    return lambda question: ask(drafted("surgery"), question)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("how many checkups in 2025", WHICH_DATE),
        ("number of checkups per nurse per year", WHICH_DATE),
        ("how many checkups per branch in 2025", WHICH_DATE),
        ("which branch had the most checkups in 2025", WHICH_DATE),
        ("number of charges per bill in 2025", "charged on or voided on"),
        ("how many nurses in 2025", "hired on or left on"),
        ("number of branches per year", "opened on"),
        ("bills not paid in 2025", "about paid on or about issued on"),
        ("number of nurses per branch", "linked more than once"),
        ("average deposit of checkups", "each checkup's own average"),
        ("how many rabbits", '"Rabbit" is one species.'),
        ("list the ferrets", '"Ferret" is one species.'),
        ("how many checkups for Max", "keeper's first name is Max"),
        ("total price of bill 1", "unit price of charges does not add up"),
        ("how many bills with total cents over $500", "total cents is in cents"),
        ("how many bills with deposit over $5", "deposit goes by currency"),
        ("which nurses does Emil Sarr report to", "do not fit together"),
        ("which nurses are supervisor of Emil Sarr", "do not fit together"),
        ("average number of animals per keeper", 'around "number of"'),
        ("total of bills in 2025", 'around "in"'),
    ],
)
def test_a_decline_names_its_cause_and_blames_no_word(asked, question, cause):
    answer = asked(question)
    assert (answer.status, answer.unread) == ("needs_model", [])
    assert cause in answer.message


def test_only_words_with_content_are_unread(asked):
    assert asked("how many llamas did we have in 2025 if any").unread == ["llamas"]


@pytest.mark.parametrize(
    ("question", "kind", "count"),
    [
        ("branches not in Leeds", "left out", 1),
        ("branches in Leeds", "left out", 0),
        ("bills with total cents over 500", "unit", 1),
        ("total cents by branch", "warning", 1),
        ("average unit price of charges", "warning", 1),
        ("total cents by currency", "warning", 0),
        ("total cents of bills whose currency is USD", "warning", 0),
        ("total quantity of charges", "warning", 0),
    ],
)
def test_a_caveat_is_given_where_it_applies(asked, question, kind, count):
    answer = asked(question)
    assert answer.status == "answered"
    assert [reading.kind for reading in answer.readings].count(kind) == count
