import pickle
import subprocess
import sys
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.proof import WAREHOUSES, open_real
from benchmarks.schema_linking import kept, mixed, warehouse_needs
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.packs.schema import Column, ComputedJoin, ForeignKey, Schema, Table
from sqlchord.core.schema_linking.describe import describe_schema
from sqlchord.core.schema_linking.link import DEFAULT_BUDGET_CHARACTERS, link_tables

SCHOOL = {
    "pupil": "id surname mentor>pupil born>town lives>town",
    "course": "id title",
    "x_link": "a>pupil b>y_slot",
    "y_slot": "id c>course",
    "town": "id name",
    "fee": "id amount payer>pupil",
    "tariff": "starts factor",
    "图书": "id 书名",
    "ParkingPermits": "id plateNumber",
}


@cache
def school():
    specs = {**{f"other_{n}": "id note" for n in range(200)}, **SCHOOL}
    columns = {name: [c.partition(">") for c in spec.split()] for name, spec in specs.items()}
    return Schema(
        {n: Table(n, columns={c: Column(c, "INT") for c, *_ in cs}) for n, cs in columns.items()},
        tuple(ForeignKey(n, c, to, "id") for n, cs in columns.items() for c, _, to in cs if to),
        (ComputedJoin("fee", "tariff", "tariff.starts = fee.id"),),
    )


def size_of(*tables):
    return len(describe_schema(school(), tables)) + 40


@pytest.mark.parametrize("name", WAREHOUSES)
def test_a_schema_that_fits_is_kept_whole_and_one_character_less_prunes_it(name):
    schema = load_pack(name).schema
    size = len(describe_schema(schema, schema.tables))

    assert size <= DEFAULT_BUDGET_CHARACTERS
    assert link_tables("anything", [], schema, size).tables == list(schema.tables)
    assert len(link_tables("anything", [], schema, size - 1).tables) < len(schema.tables)


def test_bridges_that_the_question_never_names_are_kept():
    needed = ["pupil", "course", "x_link", "y_slot"]
    links = link_tables("Which pupils take which courses?", [], school(), size_of(*needed))

    assert links.tables == needed
    assert "x_link.b = y_slot.id" in links.joins


def test_a_self_join_and_both_keys_to_one_table_are_offered():
    links = link_tables("towns of pupils", [], school(), size_of("pupil", "town"))

    assert links.joins == [
        "pupil.mentor = pupil.id",
        "pupil.born = town.id",
        "pupil.lives = town.id",
    ]


def test_the_target_of_a_computed_join_comes_with_its_table():
    links = link_tables("amounts", [], school(), size_of("fee", "tariff") - 20)

    assert (links.tables, links.joins) == (["fee", "tariff"], ["tariff.starts = fee.id"])


def test_an_anchor_outranks_words_and_unknown_anchors_are_ignored():
    assert link_tables("courses", ["gone", "town"], school(), 40).tables == ["town"]


@pytest.mark.parametrize(
    ("question", "table"), [("有多少本图书", "图书"), ("plate numbers", "ParkingPermits")]
)
def test_names_match_in_any_script_and_case(question, table):
    assert table in link_tables(question, [], school(), 60).tables


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    question=st.lists(st.sampled_from([*SCHOOL, "note"]) | st.text(max_size=5)).map(" ".join),
    anchors=st.lists(st.sampled_from(list(SCHOOL))),
    budget=st.integers(0, 1_500),
)
def test_the_text_never_passes_the_budget_and_names_no_missing_table(question, anchors, budget):
    schema = school()
    links = link_tables(question, anchors, schema, budget)
    text = describe_schema(schema, links.tables)

    assert len(text) <= budget
    assert not any(f"-> {name}." in text for name in SCHOOL if name not in links.tables)


def test_every_process_keeps_the_same_tables():
    arguments = ("note", ["town", "course"], school(), 500)
    script = (
        "import pickle, sys\n"
        "from sqlchord.core.schema_linking.link import link_tables\n"
        "print(link_tables(*pickle.load(sys.stdin.buffer)).tables)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(arguments))

    assert printed.decode().strip() == str(link_tables(*arguments).tables)


def test_a_description_names_rows_by_label_without_inviting_a_call_to_key():
    text = describe_schema(load_pack("financials").schema, ["fin_period", "exchange_rate"])

    assert "UNIQUE (company_id, fiscal_year) WHERE period_type_id = '<key of Annual>'" in text
    assert "JOIN exchange_rate ON" in text
    assert "KEY('" not in text


@pytest.mark.parametrize("name", WAREHOUSES)
def test_gold_tables_are_kept_among_hundreds(name, shared_dir, real_database, demo_home):
    schema = mixed(shared_dir, name)
    needs = warehouse_needs(shared_dir, open_real(name, real_database(name), demo_home))

    assert len(schema.tables) >= 250
    assert len(describe_schema(schema, schema.tables)) > 5 * DEFAULT_BUDGET_CHARACTERS
    assert kept(needs, schema, DEFAULT_BUDGET_CHARACTERS) >= 0.97 * len(needs)
