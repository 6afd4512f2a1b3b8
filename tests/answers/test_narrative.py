"""A model's narrative stands only if the rows bear out each of its numbers."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlchord.core.artifacts import Output
from sqlchord.core.insight.fact_check import unfounded
from sqlchord.core.insight.sentence import sentence_of
from tests.answers.results import COMPANY, YEAR, money, result

MARGIN = Output(column="margin", kind="measure", title="margin", unit="percent")
QUARTER = Output(column="quarter", kind="period", context={"fiscal_quarter": "quarter"})
ENDS = {"start": "start", "end": "end"}
GROWTH = Output(column="growth", kind="change", title="growth", unit="percent", context=ENDS)
OWN_CURRENCY = money("revenue", None, mixed=True, unit_columns=["currency"])
RESULTS = {
    "revenue": result(
        [COMPANY, YEAR, money("revenue")],
        [("Acme", 2022, 4000.0), ("Acme", 2023, 3650.0), ("Acme", 2024, 4212.4)],
    ),
    "margins": result(
        [COMPANY, MARGIN], [("3M", 23.14), ("Acme Holdings", 9.5), ("Acme Labs", -4.2)]
    ),
    "currencies": result(
        [COMPANY, "currency", OWN_CURRENCY], [("Kaze", "Yen", 31922657.0), ("Acme", "USD", 4212.4)]
    ),
    "two figures": result([COMPANY, money("revenue"), money("debt")], [("Acme", 4212.4, 900.0)]),
    "quarters": result(
        [YEAR, QUARTER, money("revenue")], [(2023, 4, 100.0), (2024, 1, 120.0), (2024, 2, 150.0)]
    ),
    "days": result(
        [
            Output(column="date", kind="detail"),
            money("price", unit="price", scale=1, context={"date": "date"}),
        ],
        [("2025-01-02", 10.5), ("2025-01-03", 12.25)],
    ),
    "growth": result(
        [money("start", kind="detail"), money("end", kind="detail"), GROWTH], [(800, 600, -25.0)]
    ),
    "no units": result(["grower", "picked"], [("Odell", 1020.0), ("Bramble", 82.5)]),
}


def read_cases():
    for line in Path(__file__).with_name("narratives.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            name = line.strip("[]")
        elif line.startswith(("+", "-")):
            yield name, line[0] == "+", line[2:]


CASES = list(read_cases())


@pytest.mark.parametrize(("name", "stands", "text"), CASES, ids=[case[2] for case in CASES])
def test_numbers_are_held_against_the_rows(name, stands, text):
    faults = unfounded(text, RESULTS[name])
    assert not faults if stands else faults


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(1, 10**9).map(lambda n: n / 100), min_size=2, max_size=4, unique=True))
def test_the_computed_sentence_passes_and_fails_with_other_figures(values):
    def trend(factor):
        rows = [("Acme", 2020 + at, value * factor) for at, value in enumerate(values)]
        return result([COMPANY, YEAR, money("revenue")], rows)

    sentence = sentence_of(trend(1))
    assert unfounded(sentence, trend(1)) == []
    assert unfounded(sentence, trend(1.2))
