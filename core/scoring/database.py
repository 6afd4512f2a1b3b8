"""A database on which gold and predicted SQL is checked by the guard, and run."""

import itertools
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sqlglot import exp

from sqlchord.core.answers import Cell, Key
from sqlchord.core.entitlements.confine import confine
from sqlchord.core.entitlements.permitted import Permitted
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.guard.allowed import check_allowed
from sqlchord.core.guard.parse import parse_query, too_deep
from sqlchord.core.guard.text import check_text
from sqlchord.core.packs.policy import Role
from sqlchord.core.packs.schema import Schema
from sqlchord.core.reflect import reflect
from sqlchord.core.scoring.equivalence import Form, form_of
from sqlchord.core.scoring.matching import Result
from sqlchord.core.sql.clauses import supply_clauses
from sqlchord.core.sql.names import table_node
from sqlchord.core.sql.resolve import resolve
from sqlchord.core.sql.scopes import Resolved
from sqlchord.core.sql.visible import Visible
from sqlchord.core.warehouse.rows import Rows
from sqlchord.core.warehouse.warehouse import Warehouse

MAX_ROWS = 200_000
MAX_BYTES = 50_000_000


@dataclass(frozen=True, eq=False)
class Query:
    """SQL that the guard has found to be a harmless read of known tables."""

    sql: str
    dialect: str
    resolved: Resolved
    collated: bool

    @cached_property
    def form(self) -> Form:
        return form_of(self.sql, self.resolved, self.dialect, collated=self.collated)

    @property
    def is_sorted(self) -> bool:
        return bool(self.resolved.query.unnest().args.get("order"))

    @property
    def tables(self) -> set[str]:
        return {source.table.name for source in self.resolved.sources() if source.table}

    @property
    def expressions(self) -> list[object]:
        bindings = self.resolved.bindings

        def outline(node: exp.Expr) -> str:
            return bindings[id(node)].field.name if id(node) in bindings else node.key

        def parts(value: exp.Expr | None) -> list[str]:
            nodes = value.walk() if value else ()
            return [outline(node) for node in nodes if not isinstance(node, exp.Identifier)]

        return [parts(field.value) for field in self.resolved.arms(self.resolved.query)[0].fields]


class Database:
    """Queries see the tables of `schema`, or else all that the account may read.

    The guard's rules on cost are left out, as a clumsy query may be right. The time limit holds.
    """

    def __init__(self, url: str, timeout_seconds: float, schema: Schema | None = None) -> None:
        self.warehouse = Warehouse(url)
        self.schema = schema or reflect(self.warehouse).schema
        self._visible = Visible(self.schema)
        self._seconds = timeout_seconds
        # Text can reach what a pack leaves out, as a star does.
        self._takes_text = schema is None and self.warehouse.dialect == "sqlite"
        self.check = lru_cache(maxsize=64)(self._check)
        self.is_empty = lru_cache(maxsize=None)(self._is_empty)

    def run(self, query: Query, *, with_ties: bool = False) -> Result:
        """Raises `QueryError` or `RefusalError`. `with_ties` also finds which rows tie."""
        rows = self._rows(query.sql, query.dialect)
        ranks = self._ranks(query, rows) if with_ties and len(rows.rows) > 1 else []
        top = query.resolved.query
        is_distinct = isinstance(top, exp.Select) and bool(top.args.get("distinct"))
        return Result(rows.columns, rows.rows, query.expressions, ranks, is_distinct)

    def row(self, table: str, key: Key) -> list[Cell]:
        """The row with this primary key, or nothing."""
        known = self.schema.tables.get(table)
        if known is None or len(known.primary_key) != 1:
            return []
        match = exp.column(known.primary_key[0]).eq(exp.convert(key))
        query = exp.select(*map(exp.column, known.columns)).from_(table_node(table)).where(match)
        with suppress(QueryError):
            return list(next(self.warehouse.stream(query), ()))
        return []

    def close(self) -> None:
        self.warehouse.close()

    def _check(self, sql: str, dialect: str) -> Query:
        return Query(sql, dialect, self._resolve(sql, dialect), self._is_collated)

    def _is_empty(self, table: str) -> bool:
        return not list(self.warehouse.stream(exp.select("1").from_(table_node(table)).limit(1)))

    def _resolve(self, sql: str, dialect: str) -> Resolved:
        tree = parse_query(sql, dialect)
        try:
            check_allowed(tree)
            if self._takes_text and dialect != "sqlite":
                _drop_schemas(tree)
            return resolve(tree, self._visible, dialect)
        except RecursionError:
            raise too_deep() from None

    def _rows(self, sql: str, dialect: str) -> Rows:
        if self._takes_text and dialect == "sqlite":
            return self._limited(sql)
        return self._limited(self._runnable(self._resolve(sql, dialect)))

    def _runnable(self, resolved: Resolved) -> exp.Expr:
        dialect = self.warehouse.dialect
        tree = confine(resolved, Permitted(self.schema, Role(), exp.maybe_parse, dialect))
        supply_clauses(tree, dialect)
        check_text(tree, dialect, self.warehouse.render)
        return tree

    def _limited(self, query: str | exp.Expr) -> Rows:
        warehouse, seconds, started = self.warehouse, self._seconds, time.monotonic()
        try:
            if isinstance(query, str):
                rows = warehouse.run_text(
                    query, max_rows=MAX_ROWS, max_bytes=MAX_BYTES, timeout_seconds=seconds
                )
            else:
                rows = warehouse.run(
                    query, max_rows=MAX_ROWS, max_bytes=MAX_BYTES, timeout_seconds=seconds
                )
        except RecursionError:
            raise too_deep() from None
        except QueryError:
            if time.monotonic() - started < seconds:
                raise
            raise QueryError(
                f"It was stopped at the limit of {seconds:g} seconds, which --timeout sets."
            ) from None
        if rows.truncated:
            raise QueryError(f"It gives more than {MAX_ROWS:,} rows or {MAX_BYTES:,} bytes.")
        return rows

    def _ranks(self, query: Query, shown: Rows) -> list[int]:
        """Runs `query` again with its sort keys as further columns."""
        resolved = self._resolve(query.sql, query.dialect)
        select = resolved.query
        if not isinstance(select, exp.Select) or not select.args.get("order"):
            return []
        names = [field.name for field in resolved.blocks[id(select)].fields]
        places = []
        for key in (term.this for term in select.args["order"].expressions):
            if isinstance(key, exp.Column) and id(key) not in resolved.bindings:
                places.append(names.index(key.name))
            elif key.is_int:
                places.append(key.to_py() - 1)
            else:
                places.append(len(names))
                select.append("expressions", key.copy())
                names.append("")
        width = len(shown.columns)
        with suppress(QueryError, RefusalError):
            rows = self._limited(self._runnable(resolved)).rows if names[width:] else shown.rows
            if [row[:width] for row in rows] == shown.rows:
                runs = itertools.groupby(rows, lambda row: [row[at] for at in places])
                return [rank for rank, (_, run) in enumerate(runs) for _ in run]
        return []

    @cached_property
    def _is_collated(self) -> bool:
        if self.warehouse.dialect != "sqlite":
            return False
        query = exp.select("1").from_("sqlite_master").where(exp.column("sql").like("%collate%"))
        return bool(list(self.warehouse.stream(query)))


def _drop_schemas(query: exp.Expr) -> None:
    """A SQLite copy of another engine's database has its tables under their bare names."""
    for node in query.find_all(exp.Table, exp.Column):
        node.set("db", None)
        node.set("catalog", None)
