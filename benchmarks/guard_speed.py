"""What the guard costs, as a multiple of sqlglot's time to parse the same SQL.

    SQLCHORD_SHARED_DIR=DIR python -m benchmarks.guard_speed

The queries are the gold queries of the shipped packs, checked under each pack's example role
with its denials left out, so that none is refused. No warehouse is used.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import sqlglot

from sqlchord.core.entitlements.confine import confine
from sqlchord.core.entitlements.entitlement import Entitlement
from sqlchord.core.entitlements.permitted import Permitted
from sqlchord.core.guard.check import check_query
from sqlchord.core.guard.text import check_text
from sqlchord.core.packs.pack import Pack, load_pack, shipped_packs
from sqlchord.core.packs.policy import Role
from sqlchord.core.sql.labels import with_keys

ROUNDS = 5


def milliseconds(work: Callable[[str], object], queries: list[str]) -> float:
    """A query's mean processor time, in the quickest of several rounds."""

    def one_round() -> float:
        started = time.process_time()
        for sql in queries:
            work(sql)
        return time.process_time() - started

    return 1000 * min(one_round() for _ in range(ROUNDS)) / len(queries)


def guard(pack: Pack, role: Role) -> Callable[[str], None]:
    entitlement = Entitlement.of(pack, None)
    permitted = Permitted(
        pack.schema, role, lambda sql: with_keys(sqlglot.parse_one(sql), lambda *_: 1), "sqlite"
    )
    return lambda sql: check_text(
        confine(check_query(sql, entitlement, "sqlite"), permitted), "sqlite"
    )


def main() -> None:
    if "SQLCHORD_SHARED_DIR" not in os.environ:
        sys.exit("Set SQLCHORD_SHARED_DIR to the folder that holds warehouses/.")
    for pack in map(load_pack, shipped_packs()):
        file = Path(
            os.environ["SQLCHORD_SHARED_DIR"], "warehouses", pack.name, "questions.dev.jsonl"
        )
        records = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        queries = [record["sql"] for record in records if record["sql"]]
        parsing = milliseconds(lambda sql: sqlglot.parse_one(sql, read="sqlite"), queries)
        for name, role in {"no role": Role(), **pack.policy.roles}.items():
            cost = milliseconds(guard(pack, role), queries)
            print(f"{pack.name}, {name}: {cost:.1f} ms, {cost / parsing:.1f} times the parse")


if __name__ == "__main__":
    main()
