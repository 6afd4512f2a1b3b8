"""How many gold queries of the public benchmarks pass the guard, and why the rest do not.

    SQLCHORD_SHARED_DIR=DIR python -m benchmarks.guard_gold

Each database's pack is its published schema, under a policy with no limits and no role.
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from sqlchord.core.entitlements.entitlement import Entitlement
from sqlchord.core.errors import RefusalError
from sqlchord.core.guard.check import check_query
from sqlchord.core.guard.text import check_text
from sqlchord.core.packs.policy import Policy
from sqlchord.core.packs.schema import Column, Schema, Table, UniqueKey


class Gold(NamedTuple):
    id: str
    sql: str
    dialect: str
    schema_file: Path


def gold_queries(benchmarks: Path) -> Iterator[Gold]:
    for file in sorted(benchmarks.glob("*/questions*.jsonl")):
        for record in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            if record["sql"]:
                schema_file = file.parent / "schemas" / f"{record['db']}.json"
                yield Gold(record["id"], record["sql"], record["dialect"], schema_file)


def refusal_of(gold: Gold) -> RefusalError | None:
    try:
        resolved = check_query(gold.sql, entitlement_of(gold.schema_file), gold.dialect)
        check_text(resolved.query, gold.dialect)
    except RefusalError as refusal:
        return refusal
    return None


@cache
def entitlement_of(schema_file: Path) -> Entitlement:
    described = json.loads(schema_file.read_text(encoding="utf-8"))
    # Only these queries name their tables with the database.
    database = described["db"] if schema_file.parent.parent.name == "spider2-snow" else None
    tables = [_table(table, database) for table in described["tables"]]
    return Entitlement(Schema({table.name: table for table in tables}), Policy())


def _table(described: dict[str, Any], database: str | None) -> Table:
    name = ".".join(filter(None, (database, described.get("schema"), described["name"])))
    columns = {each["name"]: Column(each["name"], each["type"]) for each in described["columns"]}
    key = tuple(described["primary_key"])
    return Table(name, "", columns, key, (UniqueKey(key),) if key else ())


def main() -> None:
    if "SQLCHORD_SHARED_DIR" not in os.environ:
        sys.exit("Set SQLCHORD_SHARED_DIR to the folder that holds benchmarks/.")
    queries = list(gold_queries(Path(os.environ["SQLCHORD_SHARED_DIR"]) / "benchmarks"))
    rules: Counter[str] = Counter()
    for gold in queries:
        if refusal := refusal_of(gold):
            rules[refusal.rule] += 1
            print(f"{gold.id}: {refusal}")
    passed = len(queries) - rules.total()
    print(f"{passed:,} of {len(queries):,} pass ({passed / len(queries):.2%}): {dict(rules)}")


if __name__ == "__main__":
    main()
