"""A follow-up gives the rows of the same question asked whole, or none."""

from functools import cache
from pathlib import Path

import pytest

from sqlchord.core.follow_ups.wholeness import is_fragment
from tests.follow_ups.cases import answer_of, play, read_cases
from tests.planner.asking import question

CASES = [case for file in sorted(Path(__file__).parent.glob("*.txt")) for case in read_cases(file)]
# The rest are left to the slow run.
QUICK_EVERY = 4
asked = cache(answer_of)


def _param(place, case):
    marks = [pytest.mark.slow] if place % QUICK_EVERY else []
    return pytest.param(case, id=" | ".join([case.first, *case.follow_ups]), marks=marks)


@pytest.mark.parametrize("case", [_param(*each) for each in enumerate(CASES)])
def test_follow_up(case, request):
    dataset = request.getfixturevalue(case.pack)
    outcome, answer = play(dataset, case, asked)
    if case.whole is None:
        first = asked(dataset, case.first, ())
        assert first.status == "answered" or first.choices, first.message
        assert answer is None or answer.status != "answered", outcome.text
        return
    whole = asked(dataset, case.whole, ())
    assert whole.rows, whole.message
    assert answer, outcome.verdict
    is_ranked = any(reading.kind == "ranking" for reading in whole.readings)
    assert _named_cells(answer, is_ranked) == _named_cells(whole, is_ranked), outcome.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [("and for 2020?", True), ("list their titles", True), ("just count books", False)],
)
def test_only_a_fragment_is_taken_for_one(library, text, expected):
    assert is_fragment(question(text), library) is expected


def _named_cells(answer, in_order):
    rows = [sorted(zip(answer.columns, map(repr, row), strict=True)) for row in answer.rows]
    return rows if in_order else sorted(rows)
