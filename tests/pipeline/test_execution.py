"""Execution and the outcome, on generations written here."""

import pytest

from sqlchord.core.artifacts import (
    Entities,
    Generation,
    GroundedRow,
    Grounding,
    Linked,
    Lookup,
    Retrieval,
    SchemaLinks,
)
from sqlchord.core.language.spans import Spans
from sqlchord.core.stages.execution import execute
from sqlchord.core.stages.outcome import Step, make_answer, next_step
from tests.pipeline.world import ODELL, QUINCE, question

NO_ROWS = "SELECT kilos FROM harvest WHERE kilos < 0"
LINKED = Linked(
    question=question(),
    lookup=Lookup(spans=Spans()),
    retrieval=Retrieval(),
    entities=Entities(),
    schema_links=SchemaLinks(),
)


@pytest.fixture
def run(orchard):
    def run_(sql, route="model", **fields):
        generation = Generation(route=route, sql=sql, **fields)
        return make_answer(question(), LINKED, generation, execute(LINKED, generation, orchard), [])

    return run_


def test_only_the_ctes_in_use_are_added_with_the_date_bound(run):
    odell = Grounding(entities=[GroundedRow(table="grower", id=ODELL, label="O'Dell Orchards")])
    answer = run(f"SELECT SUM(tonnes) FROM PAST_TONNES WHERE grower_id = {ODELL}", grounding=odell)
    assert answer.rows == [[0.12]]
    assert "paid_out" not in answer.sql


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("WITH mine AS (SELECT kilos FROM past_harvest) SELECT MAX(kilos) FROM mine", [[120.0]]),
        ("WITH past_harvest AS (SELECT 5 AS kilos) SELECT kilos FROM past_harvest", [[5]]),
        (
            "SELECT MAX(kilos) FROM past_harvest UNION SELECT MIN(kilos) FROM past_harvest",
            [[7.0], [120.0]],
        ),
    ],
)
def test_pack_ctes_go_with_the_query_s_own(run, sql, rows):
    assert sorted(run(sql).rows) == rows


@pytest.mark.parametrize("name", ["harvest", "past_harvest"])
def test_a_query_cannot_change_what_a_pack_cte_reads(run, name):
    own = "SELECT 1 AS harvest_id, 1 AS grower_id, 1 AS fruit_id, 5 AS kilos, '' AS picked_on"
    answer = run(f"WITH {name} AS ({own}) SELECT tonnes FROM past_tonnes")
    assert answer.status == "failed"
    assert "Rename" in answer.message


@pytest.mark.parametrize("select", ["kilos", "SUM(kilos)"])
def test_a_result_with_no_value_gets_the_cause_that_was_foreseen(run, select):
    answer = run(NO_ROWS.replace("kilos", select, 1), empty_cause="None is negative.")
    assert (answer.status, answer.message, answer.rows) == ("unanswerable", "None is negative.", [])


def test_with_no_known_cause_an_empty_result_is_an_answer(run):
    answer = run(NO_ROWS)
    assert (answer.status, answer.rows, answer.columns) == ("answered", [], ["kilos"])
    assert "Nothing matched" in answer.message


def test_a_measured_zero_is_a_value(run):
    answer = run("SELECT MAX(kilos) - MAX(kilos) AS change FROM harvest", empty_cause="None.")
    assert (answer.status, answer.rows, answer.message) == ("answered", [[0.0]], None)


@pytest.mark.parametrize(
    ("sql", "status"),
    [
        (f"SELECT kilos FROM harvest WHERE fruit_id = {QUINCE}", "needs_model"),
        ("SELECT pounds FROM harvest", "failed"),
    ],
)
def test_a_bad_planner_query_is_not_shown_and_goes_to_the_model(run, orchard, sql, status):
    answer = run(sql, "planner")
    assert (answer.status, answer.sql, answer.rows) == (status, None, [])
    generation = Generation(route="planner", sql=sql)
    attempt = question(), generation, execute(LINKED, generation, orchard)
    steps = [next_step(*attempt, with_model=False, attempt=0, has_model=has) for has in (0, 1)]
    assert steps == [Step.ANSWER, Step.SECOND_PASS]


@pytest.mark.parametrize(
    ("sql", "summary"),
    [
        ("SELECT 2024 AS fiscal_year, 391035.0 AS sales", "Fiscal year: 2024; sales: 391,035."),
        ("SELECT 0.00123 AS rate", "Rate: 0.00123."),
        ("SELECT region_name FROM region ORDER BY 1", "2 rows; region name: Uplands and Valley."),
        (
            "SELECT picked_on, kilos FROM harvest",
            "Of these 8 rows, the highest kilos were 900 on 1 October 2024, "
            "and the lowest 7 on 1 September 2023.",
        ),
    ],
)
def test_the_summary_is_computed_from_the_rows(run, sql, summary):
    assert run(sql).summary == summary


def test_what_is_odd_about_a_result_is_said(run):
    answer = run("SELECT about FROM fruit")
    assert answer.truncated
    assert answer.summary.startswith("The first 50 rows")
    assert [reading.meaning for reading in answer.readings] == [
        "The result was cut at the limit, after 50 rows.",
        "about has no value in 49 of 50 rows.",
        "48 of 50 rows repeat an earlier one.",
    ]


def test_a_claim_that_cannot_be_decided_is_said(run):
    answer = run("SELECT h.kilos FROM harvest h JOIN subsidy s ON s.amount > h.kilos")
    assert answer.status == "answered"
    assert "unproved" in [reading.kind for reading in answer.readings]
