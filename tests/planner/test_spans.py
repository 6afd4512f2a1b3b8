"""Dates and amounts, as the spans resolve them for both routes."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlchord.core.language.cut import cut_question
from tests.planner.asking import question

TODAY = date(2025, 5, 20)
QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def spans(dataset, text):
    return cut_question(question(text, TODAY), dataset)


def days(dataset, words):
    found = spans(dataset, f"deals {words}").dates
    return [f"{each.start or ''}..{each.end or ''}" for each in found]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("in 2024", "2024-01-01..2024-12-31"),
        ("FY24", "2024-01-01..2024-12-31"),
        ("in '99", "1999-01-01..1999-12-31"),
        ("2022-25", "2022-01-01..2025-12-31"),
        ("fy22\u2013fy24", "2022-01-01..2024-12-31"),
        ("between 2010 and 2012", "2010-01-01..2012-12-31"),
        ("3Q24", "2024-07-01..2024-09-30"),
        ("first quarter of 2023", "2023-01-01..2023-03-31"),
        ("q4 last year", "2024-10-01..2024-12-31"),
        ("H2 2012", "2012-07-01..2012-12-31"),
        ("jan to jun 2024", "2024-01-01..2024-06-30"),
        ("Feb 2024", "2024-02-01..2024-02-29"),
        ("on March 14th, 2025", "2025-03-14..2025-03-14"),
        ("6 nov 2024", "2024-11-06..2024-11-06"),
        ("14/3/2025", "2025-03-14..2025-03-14"),
        ("1994/3/3", "1994-03-03..1994-03-03"),
        ("3-14-2025", "2025-03-14..2025-03-14"),
        ("3/14/25", "2025-03-14..2025-03-14"),
        ("the first of March 2025", "2025-03-01..2025-03-01"),
        ("2025/3/1-2025/3/14", "2025-03-01..2025-03-14"),
        ("2025-03", "2025-03-01..2025-03-31"),
        ("since 3/2025", "2025-03-01.."),
        ("2024-11 to 2025-02", "2024-11-01..2025-02-28"),
        ("Mar'25", "2025-03-01..2025-03-31"),
        ("Q1/2025", "2025-01-01..2025-03-31"),
        ("Q1-2025", "2025-01-01..2025-03-31"),
        ("2025/Q1", "2025-01-01..2025-03-31"),
        ("FY2008-09", "2008-01-01..2009-12-31"),
        ("1999-00", "1999-01-01..2000-12-31"),
        ("top 5 March 2025", "2025-03-01..2025-03-31"),
        ("top 30 Feb 2025", "2025-02-01..2025-02-28"),
        ("latest 5 March 2025", "2025-03-01..2025-03-31"),
        ("which 5 March 2025", "2025-03-01..2025-03-31"),
        ("top 3Q24", "2024-07-01..2024-09-30"),
        ("March 03 2025", "2025-03-03..2025-03-03"),
        ("from the end of 2021 to the end of 2023", "2022-01-01..2023-12-31"),
        ("in the previous year", "2024-01-01..2024-12-31"),
        ("in 2021 vs the previous year", "2021-01-01..2021-12-31"),
        ("top  10 in 2024", "2024-01-01..2024-12-31"),
        ("thanksgiving 2024", "2024-11-28..2024-11-28"),
        ("the day before good friday 2024", "2024-03-28..2024-03-28"),
        ("last year", "2024-01-01..2024-12-31"),
        ("last quarter", "2025-01-01..2025-03-31"),
        ("last month", "2025-04-01..2025-04-30"),
        ("this year", "2025-01-01..2025-05-20"),
        ("ytd", "2025-01-01..2025-05-20"),
        ("last 30 days", "2025-04-21..2025-05-20"),
        ("since 2021", "2021-01-01.."),
        ("after 2021", "2022-01-01.."),
        ("since the end of 2021", "2022-01-01.."),
        ("before 2021", "..2020-12-31"),
        ("2009 or later", "2009-01-01.."),
        ("in 2012 on the nasdaq", "2012-01-01..2012-12-31"),
    ],
)
def test_words_about_time(transactions, words, expected):
    assert days(transactions, words) == [expected]


def test_the_pack_says_what_the_last_three_years_are(financials, transactions):
    assert days(financials, "last 3 years") == ["2022-01-01..2024-12-31"]
    assert days(transactions, "last 3 years") == ["2022-05-21..2025-05-20"]


@pytest.mark.parametrize(
    "words",
    [
        *("01/02/2024", "1.2.2024", "3-4-2025", "25/03/14", "2008-09", "2008/09", "2024/25"),
        *("2025-02-30", "31/31/2024", "2025/13/1", "2024-13", "31 April 2025", "29 Feb 2025"),
        *("2025/3/3/3", "2025_03_14", "2025,3,14", "2025-W11", "2025-073", "2025/3-14"),
        *("February 30, 2025", "2025 03 14", "14 3 2025", "2025 03", "Q1 10 largest"),
    ],
)
def test_an_ambiguous_or_impossible_day_is_not_guessed(transactions, words):
    assert days(transactions, words) == []


@QUICK
@given(
    st.integers(0, 20_000).map(lambda count: date(1975, 1, 1) + timedelta(count)),
    st.sampled_from(
        [
            *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%-m-%-d", "%Y/%-m/%-d", "%Y.%-m.%-d"),
            *("%B %d, %Y", "%d %b %Y", "%b %d %Y", "%d/%b/%Y", "%Y-%b-%d", "%Y\u2013%m\u2013%d"),
        ]
    ),
)
def test_any_day_in_a_usual_spelling(transactions, day, spelling):
    assert days(transactions, f"on {day:{spelling}}") == [f"{day}..{day}"]


@QUICK
@given(
    st.dates(date(1975, 1, 1), date(2030, 1, 1)),
    st.sampled_from(["%Y %m %d", "%Y %-m %-d", "%d %m %Y", "%-m %-d %Y", "%y %m %d", "%d %m %y"]),
    st.sampled_from("-/._\\ "),
)
def test_a_day_in_digits_is_that_day_or_is_not_read(transactions, day, order, sign):
    words = f"on {day:{order.replace(' ', sign)}}"
    assert days(transactions, words) in ([], [f"{day}..{day}"])


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("50B", "50e9"),
        ("$1.5bn", "1.5e9"),
        ("50mm", "50e6"),
        ("1,250,000 dollars", "1250000"),
        ("$2 trillion", "2e12"),
        ("half a billion", "5e8"),
        ("25%", "25"),
        ("-3.5%", "-3.5"),
        ("three", "3"),
    ],
)
def test_amounts(transactions, words, value):
    assert [n.value for n in spans(transactions, f"deals over {words}").numbers] == [Decimal(value)]


@QUICK
@given(st.text(max_size=60))
def test_any_text_can_be_cut(financials, text):
    for mention in spans(financials, text).mentions:
        assert mention.text in text
