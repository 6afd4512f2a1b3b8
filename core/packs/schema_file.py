"""Reading `schema.csv`."""

import csv
import io
from pathlib import Path

from sqlchord.core.packs.files import read_text
from sqlchord.core.packs.schema import Column, ComputedJoin, ForeignKey, Schema, Table, UniqueKey


def read_schema(file: Path) -> Schema:
    rows = list(csv.DictReader(io.StringIO(read_text(file))))
    names = dict.fromkeys(row["table"] for row in rows)
    return Schema(
        tables={name: _table(name, [r for r in rows if r["table"] == name]) for name in names},
        foreign_keys=tuple(
            ForeignKey(row["table"], row["column"], *row["references"].rsplit(".", 1))
            for row in rows
            if row["column"] and row["references"]
        ),
        computed_joins=tuple(
            ComputedJoin(row["table"], row["references"], row["condition"], row["description"])
            for row in rows
            if not row["column"] and row["references"]
        ),
    )


def _table(name: str, rows: list[dict[str, str]]) -> Table:
    primary = tuple(row["column"] for row in rows if row["key"] == "primary")
    unique = [
        UniqueKey(tuple(row["column"].split("+")), row["condition"] or None)
        for row in rows
        if row["key"] == "unique"
    ]
    about = [row["description"] for row in rows if not row["column"] and not row["references"]]
    return Table(
        name=name,
        description=" ".join(about),
        columns={
            row["column"]: Column(row["column"], row["type"], row["description"])
            for row in rows
            if row["type"]
        },
        primary_key=primary,
        unique_keys=(UniqueKey(primary), *unique) if primary else tuple(unique),
    )
