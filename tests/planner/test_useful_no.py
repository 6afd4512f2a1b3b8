"""What the asker is told when there are no rows."""

import shutil
import sqlite3
from contextlib import closing
from datetime import date

import pytest

from sqlchord.core.dataset import Dataset
from sqlchord.core.warehouse.warehouse import Warehouse
from tests.planner.asking import ask


def test_the_words_not_understood_are_named_and_near_questions_offered(financials):
    answer = ask(financials, "Tessaly revenue per employee 2024")
    assert answer.status == "needs_model"
    assert '"employee"' in answer.message
    assert answer.suggestions[0] == "Tessaly revenue 2024"
    assert 1 < len(answer.suggestions) <= 3


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("financials", "top 5 banks by headcount"),
        ("financials", "who is the ceo of Brindlewick"),
        ("transactions", "which banks advised Nimbrel on its acquisitions"),
        ("transactions", "median size of texas rounds in 2022"),
    ],
)
def test_every_suggestion_is_answered(name, text, request):
    dataset = request.getfixturevalue(name)
    suggestions = ask(dataset, text).suggestions
    assert suggestions
    for suggestion in suggestions:
        assert ask(dataset, suggestion).rows, suggestion


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("financials", "Zanzibar Rocket Works revenue", 'no company named "Zanzibar Rocket Works"'),
        ("financials", "Larkmoor Industries revenue", 'no company named "Larkmoor Industries"'),
        (
            "financials",
            "Larkmoor Hospitality Trust revenue",
            "no Total Revenue for Larkmoor Hospitality",
        ),
        ("financials", "tessaly revenue 2001", "for that period: fiscal 2001"),
        ("financials", "tessaly close on 2020-03-02", "for that period"),
        ("financials", "tessaly price at the end of 2026", "for that period"),
        ("financials", "sum of tessaly revenue since 2010", "where that period begins"),
        ("financials", "sum of tessaly revenue 2023-2028", "where that period ends"),
        ("financials", "how many companies added to the dow in 2024", "no date added for Dow"),
        ("financials", "jadecrane revenue 2024", "no exchange rate"),
        ("financials", "tessaly average price in 2023", "held only from 2023-12-29"),
        (
            "financials",
            "combined revenue of tessaly and jadecrane 2024",
            "lacks the figure for Jade",
        ),
        ("transactions", "what did snapwicket buy", "no acquisitions with Snapwicket as buyer"),
        ("transactions", "how many acquisitions in 1990", "do not reach that period"),
        ("transactions", "how many acquisitions in 2031 or 2030", "that period: 2030"),
        ("transactions", "investments by nimbrel", "with Nimbrel as investor"),
        ("transactions", "how many bank failures in japan", "at all whose country is Japan"),
        ("transactions", "what did glimmerdock sell for", "not disclosed"),
    ],
)
def test_an_empty_result_says_what_is_missing(name, text, cause, request):
    answer = ask(request.getfixturevalue(name), text)
    assert (answer.status, answer.rows) == ("unanswerable", [])
    assert cause in answer.message


def test_a_screen_that_nothing_passes_is_an_answer(financials):
    answer = ask(financials, "companies with revenue over $90 trillion in 2024")
    assert (answer.status, answer.rows) == ("answered", [])


def test_a_comparison_says_who_is_left_out(financials):
    answer = ask(financials, "tessaly vs jadecrane revenue 2024")
    assert [row[0] for row in answer.rows] == ["Tessaly Software Corp"]
    assert any("Jadecrane" in r.meaning for r in answer.readings if r.kind == "left out")


def test_a_period_that_runs_past_the_data_is_flagged(transactions):
    def kinds(as_of):
        answer = ask(transactions, "number of rounds this year", as_of=as_of)
        return [reading.kind for reading in answer.readings]

    assert "coverage" in kinds(date(2026, 12, 1))
    assert "coverage" not in kinds(date(2026, 6, 1))


def test_an_old_figure_for_today_and_a_mended_word_are_flagged(financials):
    answer = ask(financials, "tessaly perfomance ytd", as_of=date(2026, 12, 1))
    assert {"coverage", "spelling"} <= {reading.kind for reading in answer.readings}


def test_a_stale_price_is_not_given_for_a_later_day(financials):
    answer = ask(financials, "tessaly close yesterday", as_of=date(2026, 12, 1))
    assert answer.status == "unanswerable"


def test_a_tie_for_the_last_place_is_shown(transactions):
    counts = [row[-1] for row in ask(transactions, "number of rounds per company").rows]
    most = ask(transactions, "which company raised the most rounds")
    assert len(most.rows) == counts.count(max(counts)) > 1


def test_a_request_to_write_is_refused(transactions):
    assert ask(transactions, "please delete all acquisitions in 2022").status == "refused"


@pytest.mark.parametrize("years", ["2021 vs 2026", "2026 vs 2021"])
def test_a_period_that_outruns_the_events_is_said_to(years, transactions):
    answer = ask(transactions, f"how many acquisitions in {years}", as_of=date(2027, 3, 1))
    assert any("may be incomplete" in reading.meaning for reading in answer.readings)


@pytest.mark.parametrize(
    ("name", "text", "absent"),
    [
        ("transactions", "how many acquisitions in 1990 vs 2021", "1990-01-01 to 1990-12-31"),
        ("transactions", "how many bank failures in the US vs japan", "Japan"),
        ("transactions", "how many acquisitions by nimbrel vs snapwicket", "Snapwicket"),
        ("financials", "tessaly revenue 2001 vs 2024", "fiscal 2001"),
        ("transactions", "how many acquisitions in 2021 vs 2022", None),
        ("financials", "tessaly revenue and net income by year", None),
    ],
)
def test_a_side_with_no_row_is_named(name, text, absent, request):
    answer = ask(request.getfixturevalue(name), text)
    warnings = [reading.meaning for reading in answer.readings if reading.kind == "left out"]
    assert answer.rows
    assert warnings == (
        [f"The warehouse holds nothing of the kind for {absent}."] if absent else []
    )


def test_a_side_that_a_role_cannot_see_is_not_said_to_be_absent(transactions):
    dataset = Dataset(transactions.pack, transactions.warehouse, transactions.home, "us_analyst")
    answer = ask(dataset, "how many acquisitions in 1990 vs 2021")
    assert [reading.meaning for reading in answer.readings if reading.kind == "left out"] == [
        "The role us_analyst sees nothing of the kind for 1990-01-01 to 1990-12-31."
    ]


def without(dataset, rows, folder):
    """A copy of a demo warehouse that lacks some rows."""
    copy = shutil.copyfile(dataset.warehouse.driver.url.database, folder / "gaps.sqlite")
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute(f"DELETE FROM {rows}")
    return Dataset(dataset.pack, Warehouse(f"sqlite:///{copy}"), folder)


def test_periods_that_one_figure_lacks_are_said_to_be_left_out(financials, tmp_path):
    rows = """financial_data WHERE data_item_id IN
        (SELECT data_item_id FROM data_item WHERE data_item_name = 'Net Income')
        AND financial_period_id IN
        (SELECT financial_period_id FROM fin_period WHERE fiscal_year = 2023)"""
    answer = ask(without(financials, rows, tmp_path), "tessaly revenue and net income 2022-2024")
    assert [row[1] for row in answer.rows] == [2022, 2024]
    assert any("Periods that lack" in r.meaning for r in answer.readings if r.kind == "left out")


def test_a_total_is_not_given_in_a_currency_whose_rates_start_later(transactions, tmp_path):
    rows = """exchange_rate WHERE price_date < '2022-01-01'
        AND currency_id IN (SELECT currency_id FROM currency WHERE iso_code = 'EUR')"""
    dataset = without(transactions, rows, tmp_path)
    assert ask(dataset, "total value in euros of acquisitions since 2022").status == "answered"
    answer = ask(dataset, "total value in euros of acquisitions since 2020")
    assert answer.status == "unanswerable"
    assert "no exchange rate into Euro" in answer.message


def test_an_event_with_no_known_party_is_counted_beside_the_parties(transactions, tmp_path):
    dataset = without(transactions, "transaction_company_rel WHERE transaction_id % 2", tmp_path)
    (events,), (parties,) = (
        ask(dataset, f"number of {n}").rows for n in ("acquisitions", "buyers")
    )
    assert ask(dataset, "number of acquisitions and number of buyers").rows == [events + parties]
