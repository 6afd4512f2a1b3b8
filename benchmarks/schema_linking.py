"""How often schema linking keeps every table that a gold query reads.

python -m benchmarks.schema_linking SHARED_DIR --financials FILE --transactions FILE [--public]
"""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import sqlglot

from benchmarks.proof import WAREHOUSES, open_real, question_of, warehouse_records
from benchmarks.public_schemas import read_questions, read_schemas
from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Lookup
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.cut import cut_question
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.packs.schema import Column, ForeignKey, Schema
from sqlchord.core.schema_linking.describe import describe_schema
from sqlchord.core.schema_linking.link import DEFAULT_BUDGET_CHARACTERS, link_tables
from sqlchord.core.sql.ctes import tables_read
from sqlchord.core.stages.lookup import look_up
from sqlchord.core.stages.retrieval import retrieve
from sqlchord.core.stages.schema import link_schema

BUDGETS = (4_000, 8_000, DEFAULT_BUDGET_CHARACTERS, 60_000)
_MIXED_IN = ("bird", "defog", "ehrsql", "sciencebenchmark", "sm3", "spider")
# Schemas about markets, banks and shops, whose words are nearest to the warehouses' own.
_LOOKALIKES = ("FINANCE__ECONOMICS", "BANK_SALES_TRADING")


class Need(NamedTuple):
    question: str
    anchors: list[str]
    tables: set[str]


def merged(own: Schema, others: list[Schema]) -> Schema:
    """The others' tables go under schema names that say nothing about them."""
    tables, keys = dict(own.tables), list(own.foreign_keys)
    for number, schema in enumerate(others):
        names = {name: f"s{number}.{name.rpartition('.')[2]}" for name in schema.tables}
        tables |= {names[n]: replace(table, name=names[n]) for n, table in schema.tables.items()}
        keys += [
            replace(key, table=names[key.table], target=names[key.target])
            for key in schema.foreign_keys
        ]
    # Shuffled, so that a tie in rank does not favour the warehouse's own tables.
    order = Random(0).sample(sorted(tables), len(tables))
    return Schema({name: tables[name] for name in order}, tuple(keys), own.computed_joins)


def mixed(shared: Path, name: str) -> Schema:
    """A warehouse among the other warehouse and the public benchmarks' databases."""
    folder = shared / "benchmarks"
    snow = read_schemas(folder / "spider2-snow")
    others = [
        *(load_pack(other).schema for other in WAREHOUSES if other != name),
        *(
            schema
            for benchmark in _MIXED_IN
            for schema in read_schemas(folder / benchmark).values()
        ),
        *(snow[database] for database in _LOOKALIKES),
    ]
    return merged(load_pack(name).schema, others)


def tangled(schema: Schema, own: Schema, keys: int = 60) -> Schema:
    """With foreign keys from random other tables into the warehouse, so that it is no island."""
    random = Random(0)
    targets = [table for table in own.tables.values() if len(table.primary_key) == 1]
    tables, added = dict(schema.tables), []
    for name in random.sample([name for name in tables if name not in own.tables], keys):
        target = random.choice(targets)
        column = Column(target.primary_key[0], "INTEGER")
        tables[name] = replace(tables[name], columns=tables[name].columns | {column.name: column})
        added.append(ForeignKey(name, column.name, target.name, column.name))
    return Schema(tables, (*schema.foreign_keys, *added), schema.computed_joins)


def _looked_up(shared: Path, dataset: Dataset) -> Iterator[tuple[Question, Lookup, set[str]]]:
    """Each question, what lookup finds in it with no model, and its gold query's tables."""
    for record in warehouse_records(shared, dataset.pack.name):
        question = question_of(record, dataset)
        lookup = look_up(question, cut_question(question, dataset), dataset, None)
        yield question, lookup, set(tables_read(sqlglot.parse_one(record["sql"], read="sqlite")))


def warehouse_needs(shared: Path, dataset: Dataset) -> list[Need]:
    """With the tables of mentions and of named rows as anchors."""
    return [
        Need(question.text, [found.table for found in (*lookup.mentions, *lookup.picked)], tables)
        for question, lookup, tables in _looked_up(shared, dataset)
    ]


def report_stage(shared: Path, dataset: Dataset, schema: Schema) -> None:
    """The pipeline's own stage, which also anchors on examples and on embeddings."""
    crowded = Dataset(replace(dataset.pack, schema=schema), dataset.warehouse, dataset.home)
    held = []
    for question, lookup, tables in _looked_up(shared, dataset):
        retrieval = retrieve(question, lookup.spans, dataset)
        held.append(tables <= set(link_schema(question, lookup, retrieval, crowded, None).tables))
    print(f"  the whole stage, at the budget in the settings: {sum(held)} of {len(held)}")


def kept(needs: list[Need], schema: Schema, budget: int) -> int:
    """How many questions keep all of their tables."""
    return sum(
        need.tables <= set(link_tables(need.question, need.anchors, schema, budget).tables)
        for need in needs
    )


def _report(title: str, groups: list[tuple[list[Need], Schema]]) -> None:
    total = sum(len(needs) for needs, _ in groups)
    counts = [sum(kept(needs, schema, budget) for needs, schema in groups) for budget in BUDGETS]
    cells = " ".join(f"{count:>4} ({count / total:6.1%})" for count in counts)
    print(f"{title:<58} {total:>4} {cells}")


def _title(name: str, schema: Schema) -> str:
    size = len(describe_schema(schema, schema.tables))
    return f"{name}, {len(schema.tables)} tables, {size:,} characters"


def _public_needs(benchmark: Path, schemas: dict[str, Schema]) -> dict[str, list[Need]]:
    """By database. There is no pack, so there are no anchors; BIRD's evidence is not used."""
    needs: dict[str, list[Need]] = {}
    for record in read_questions(benchmark):
        names = {name.lower(): name for name in schemas[record["db"]].tables}
        read = tables_read(sqlglot.parse_one(record["sql"], read=record["dialect"]))
        paths = (name.split(".") for name in read)
        found = (names.get(".".join(path[-2:])) or names.get(path[-1]) for path in paths)
        need = Need(record["question"], [], {name for name in found if name})
        needs.setdefault(record["db"], []).append(need)
    return needs


def report_public(shared: Path, name: str) -> None:
    schemas = read_schemas(shared / "benchmarks" / name)
    needs = _public_needs(shared / "benchmarks" / name, schemas)
    _report(f"{name}, each database alone", [(needs[db], schemas[db]) for db in needs])
    large = [
        db
        for db in needs
        if len(describe_schema(schemas[db], schemas[db].tables)) > DEFAULT_BUDGET_CHARACTERS
    ]
    if large:
        _report("  those over the default budget", [(needs[db], schemas[db]) for db in large])
    crowd = {
        (benchmark, db): schema
        for benchmark in _MIXED_IN
        for db, schema in read_schemas(shared / "benchmarks" / benchmark).items()
    }
    packs = [load_pack(warehouse).schema for warehouse in WAREHOUSES]
    groups = [
        (needs[db], merged(schemas[db], packs + [s for k, s in crowd.items() if k != (name, db)]))
        for db in needs
    ]
    _report(f"  mixed to {min(len(schema.tables) for _, schema in groups)} tables or more", groups)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    for name in WAREHOUSES:
        parser.add_argument(f"--{name}", type=Path, help="that warehouse as a SQLite file")
    parser.add_argument("--public", action="store_true", help="also bird and spider2-snow")
    args = parser.parse_args()
    print(f"{'':<58} {'of':>4}", *(f"{budget:>13,}" for budget in BUDGETS))
    with tempfile.TemporaryDirectory() as folder:
        for name in WAREHOUSES:
            if database := getattr(args, name):
                dataset = open_real(name, database, Path(folder))
                needs, schema = warehouse_needs(args.shared, dataset), mixed(args.shared, name)
                _report(_title(name, schema), [(needs, schema)])
                _report("  tangled", [(needs, tangled(schema, dataset.schema))])
                _report("  with no anchors", [([n._replace(anchors=[]) for n in needs], schema)])
                report_stage(args.shared, dataset, schema)
    for name in ("bird", "spider2-snow") if args.public else ():
        report_public(args.shared, name)


if __name__ == "__main__":
    main()
