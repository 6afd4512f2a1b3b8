"""The targets, on the real warehouses' gold queries."""

import pytest
import sqlglot

from benchmarks.mutants import Mutator
from benchmarks.proof import (
    WAREHOUSES,
    gold_cases,
    mutant_outcomes,
    open_real,
    outcome,
)


@pytest.fixture(scope="module", params=WAREHOUSES)
def gold(request, shared_dir, real_database, demo_home):
    name = request.param
    dataset = open_real(name, real_database(name), demo_home)
    return gold_cases(shared_dir, name), dataset


def test_no_gold_query_is_disproved_and_nearly_all_are_proved(gold):
    cases, dataset = gold
    outcomes = {case.id: outcome(case.query, case.grounding, dataset) for case in cases}

    assert {name: why for name, (result, why) in outcomes.items() if result == "disproved"} == {}
    assert sum(result == "proved" for result, _ in outcomes.values()) >= 0.95 * len(cases)


@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "snowflake"])
def test_gold_has_the_same_outcome_in_every_dialect(gold, dialect):
    cases, dataset = gold
    for case in cases[::5]:
        query = sqlglot.parse_one(case.query.sql(dialect, identify=True), read=dialect)
        expected = outcome(case.query, case.grounding, dataset)
        assert outcome(query, case.grounding, dataset) == expected, case.id


def test_a_right_label_in_place_of_a_key_is_not_disproved(gold):
    cases, dataset = gold
    mutator = Mutator(dataset, seed=0)
    outcomes = [
        outcome(query, case.grounding, dataset)
        for case in cases[::4]
        for query in mutator.by_label(case)
    ]

    assert outcomes
    assert [why for result, why in outcomes if result == "disproved"] == []


def test_mutants_are_disproved(gold):
    cases, dataset = gold
    counts = mutant_outcomes(cases[::5], dataset, seed=0)
    caught = {kind: count for (kind, is_caught), count in counts.items() if is_caught}

    assert caught.keys() == Mutator(dataset, 0).kinds.keys()
    assert sum(caught.values()) >= 0.95 * counts.total()
