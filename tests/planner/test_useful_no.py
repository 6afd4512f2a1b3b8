"""What the asker is told when there are no rows."""

from datetime import date

import pytest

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
