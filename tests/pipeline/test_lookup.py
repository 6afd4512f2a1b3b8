"""Lookup and retrieval with no model."""

import json
from collections import Counter
from datetime import date

import pytest

from sqlchord.configs.settings import Settings
from sqlchord.core.datasets import open_dataset
from sqlchord.core.language.cut import cut_question
from sqlchord.core.language.spans import NamedRow, Spans
from sqlchord.core.stages.lookup import look_up
from sqlchord.core.stages.retrieval import retrieve
from tests.pipeline.world import (
    KIWI,
    MEDLAR,
    MIXED,
    ODELL,
    PEAR,
    QUINCE,
    RETIRED,
    UPLANDS,
    VALLEY,
    question,
)


def offered(dataset, text, table="fruit", rows=()):
    lookup = look_up(question(text), Spans(rows=rows), dataset, None)
    return [row.id for row in lookup.candidates if row.table == table]


def retrieved(dataset, text, **fields):
    return retrieve(question(text, **fields), Spans(), dataset)


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("who grows medlars", MEDLAR),
        ("who grows meddlar", MEDLAR),
        ("the one softened by frost", MEDLAR),
        ("tonnes of golden pome", QUINCE),
        ("谁种猕猴桃", KIWI),
    ],
)
def test_a_row_is_found_by_label_typo_note_or_synonym(orchard, text, best):
    assert best in offered(orchard, text)[:2]


def test_a_large_table_is_cut_but_keeps_named_preferred_and_default_rows(orchard):
    named = NamedRow(words="it", table="fruit", column="fruit_id", id=MEDLAR, label="Medlar")
    keys = offered(orchard, "early and late retired plum", rows=[named])
    assert keys[0] == MEDLAR
    assert {PEAR, MIXED} <= set(keys)
    assert RETIRED not in keys
    assert 50 <= len(set(keys)) == len(keys) <= 100


def test_small_tables_and_text_values_come_whole_and_best_first(orchard):
    assert offered(orchard, "farms of the valley", "region") == [VALLEY, UPLANDS]
    assert offered(orchard, "farms near westmere", "grower") == ["Westmere", "Ashwick", "Eastmere"]


def test_a_role_is_offered_only_its_own_rows(open_orchard):
    assert offered(open_orchard("valley_agent"), "farms of the uplands", "region") == [VALLEY]


def test_the_three_nearest_examples_come_with_keys_and_the_date(orchard):
    examples = retrieved(orchard, "kilos of medlar that grower has picked").examples
    assert len(examples) == 3
    assert examples[0].question == "How many kilos of quince has O'Dell Orchards picked?"
    assert f"grower_id = {ODELL} AND fruit_id = {QUINCE}" in examples[0].sql
    assert examples[0].similarity > examples[1].similarity >= examples[2].similarity


def test_only_the_same_question_is_verified(orchard):
    assert retrieved(orchard, " how many HARVESTS were over 100 kilos ").verified
    assert not retrieved(orchard, "How many harvests were over 10.0 kilos?").verified
    assert not retrieved(orchard, "How many harvests were not over 100 kilos?").verified
    assert not retrieved(orchard, "Who grows durian?").verified


def test_a_role_gets_no_example_that_it_could_not_run(open_orchard):
    found = retrieved(open_orchard("valley_agent"), "What subsidy was each farm paid?")
    assert found.verified is None
    assert [each.question for each in found.examples] == ["How many harvests were over 100 kilos?"]


@pytest.mark.parametrize("name", ["financials", "transactions"])
def test_recall_on_real_questions_holds_even_by_spelling_alone(
    name, shared_dir, real_database, demo_home
):
    url = f"sqlite:///{real_database(name)}"
    dataset = open_dataset(Settings(dataset=name, database_url=url, home=demo_home))
    lines = (shared_dir / "warehouses" / name / "questions.dev.jsonl").read_text().splitlines()
    found = []
    for record in map(json.loads, lines[::2]):
        asked = question(record["question"]).model_copy(
            update={"as_of": date.fromisoformat(record["as_of"])}
        )
        candidates = look_up(asked, cut_question(asked, dataset), dataset, None).candidates
        assert max(Counter(row.table for row in candidates).values()) <= 100
        keys = {(row.table, row.id) for row in candidates}
        needs = record.get("lookups", [])
        found += [all((need["table"], key) in keys for key in need["ids"]) for need in needs]
    assert sum(found) >= 0.95 * len(found)
