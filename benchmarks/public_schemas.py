"""The public benchmarks' schemas and questions, as this project's types."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlchord.core.packs.schema import Column, ForeignKey, Schema, Table, UniqueKey


def read_lines(*files: Path) -> list[dict[str, Any]]:
    """The questions in `files` that have gold SQL."""
    records = (json.loads(line) for file in files for line in file.read_text("utf-8").splitlines())
    return [record for record in records if record["sql"]]


def read_questions(benchmark: Path) -> list[dict[str, Any]]:
    return read_lines(*sorted(benchmark.glob("questions.*.jsonl")))


def read_schemas(benchmark: Path) -> dict[str, Schema]:
    return {file.stem: _schema(file) for file in sorted(benchmark.glob("schemas/*.json"))}


def _schema(file: Path) -> Schema:
    raw = json.loads(file.read_text("utf-8"))
    is_qualified = len({table.get("schema") for table in raw["tables"]}) > 1
    tables = {table.name: table for table in (_table(t, is_qualified) for t in raw["tables"])}
    schema = Schema(tables)
    keys = [ForeignKey(*one, *other) for one, other in _pairs(raw)]
    return Schema(
        tables,
        tuple(
            key
            for key in keys
            if schema.has_column(key.table, key.column)
            and schema.has_column(key.target, key.target_column)
        ),
    )


def _pairs(raw: dict[str, Any]) -> Iterator[tuple[list[str], list[str]]]:
    yield from ((key["from"], key["to"]) for key in raw["foreign_keys"])
    yield from raw.get("joins", ())


def _table(raw: dict[str, Any], is_qualified: bool) -> Table:
    primary = tuple(raw["primary_key"])
    return Table(
        name=f"{raw['schema']}.{raw['name']}" if is_qualified else raw["name"],
        description=raw.get("description") or "",
        columns={
            column["name"]: Column(column["name"], column["type"], column.get("description") or "")
            for column in raw["columns"]
        },
        primary_key=primary,
        unique_keys=(UniqueKey(primary),) if primary else (),
    )
