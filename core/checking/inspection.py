"""What the checks of one warehouse share: the way to query it, and what is known to be amiss."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlglot import exp

from sqlchord.core.checking.findings import Finding, Place
from sqlchord.core.checking.places import Places
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.packs.files import parse_sql
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.references import Reference
from sqlchord.core.sql.ctes import tables_read
from sqlchord.core.sql.names import table_node
from sqlchord.core.warehouse.warehouse import TimeLimitError

# Of a table that cannot be read whole in time, this many rows are checked.
SAMPLE_ROWS = 100_000

Findings = Iterator[Finding]


@dataclass
class Inspection:
    dataset: Dataset
    places: Places
    as_of: date
    seconds: float
    # The places whose faults were found in the files alone. Running their SQL would add nothing.
    faulty: set[Place]
    is_demo: bool
    # Tables, and columns as `table.column`, that are missing or not granted. In lower case.
    unreadable: set[str] = field(default_factory=set)
    # Tables that a query could not get through in time. Each costs the limit only once.
    large: set[str] = field(default_factory=set)

    @property
    def pack(self) -> Pack:
        return self.dataset.pack

    def can_read(self, table: str, columns: Iterable[str | None] = ()) -> bool:
        schema = self.pack.schema
        named = [column for column in columns if column]
        if table not in schema.tables or not all(schema.has_column(table, c) for c in named):
            return False
        names = [table, *(f"{table}.{column}" for column in named)]
        return self.unreadable.isdisjoint(map(str.lower, names))

    def can_look_up(self, table: str) -> bool:
        """Whether the columns that name a reference's or an entity's rows can all be read."""
        named = self.pack.references.named_table(table)
        more = [*named.aliases, *named.codes, named.notes] if isinstance(named, Reference) else []
        return named is not None and self.can_read(table, [named.key, named.label, *more])

    def can_run(self, tree: exp.Expr) -> bool:
        """Whether it can read its tables, and those of the pack's CTEs that it uses."""
        ctes = {name.lower(): cte.sql for name, cte in self.pack.semantics.ctes.items()}
        read = set(tables_read(tree))
        known = {*ctes, *map(str.lower, self.pack.schema.tables)}
        while used := read & ctes.keys():
            read.update(name for cte in used for name in tables_read(parse_sql(ctes.pop(cte))))
        # A name that is not known has been reported, or is in a file that cannot be read.
        return read <= known and self.unreadable.isdisjoint(read)

    def rows(self, query: exp.Expr) -> list[tuple[Any, ...]]:
        return list(self.dataset.warehouse.stream(query))

    def scan(self, table: str, query_of: Callable[[exp.Expr], exp.Select]) -> int:
        """The number of rows that a query gives, over all of `table` or else over a sample."""
        if table not in self.large:
            try:
                return self.count(query_of(source(table)))
            except TimeLimitError:
                self.large.add(table)
        return self.count(query_of(source(table, SAMPLE_ROWS)))

    def count(self, query: exp.Select) -> int:
        return int(self.rows(exp.select("COUNT(*)").from_(query.subquery("found")))[0][0])

    def failure(self, place: Place, code: str, error: QueryError | RefusalError) -> Finding:
        if isinstance(error, TimeLimitError):
            problem = f"This was not checked: its query took over {self.seconds:g} seconds."
            return place.warning("unchecked", problem, "Raise --timeout, or add an index.")
        if isinstance(error, RefusalError):
            return place.told(code, error)
        return place.error(code, str(error), "Mend it here, or in the warehouse.")


def source(table: str, limit: int | None = None) -> exp.Expr:
    """`table`, or its first rows, under the name that the pack's conditions call it by."""
    if limit is None:
        return table_node(table)
    return exp.select("*").from_(table_node(table)).limit(limit).subquery(bare(table))


def bare(table: str) -> exp.Identifier:
    return exp.to_identifier(table.rpartition(".")[2])


def without_schemas(condition: exp.Expr) -> exp.Expr:
    for column in condition.find_all(exp.Column):
        column.set("db", None)
        column.set("catalog", None)
    return condition
