"""A warehouse's tables, columns, keys and join paths."""

from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str = ""


@dataclass(frozen=True)
class UniqueKey:
    """Columns that single out one row, among the rows that meet `condition` if there is one."""

    columns: tuple[str, ...]
    condition: str | None = None


@dataclass(frozen=True)
class Table:
    name: str
    description: str = ""
    columns: dict[str, Column] = field(default_factory=dict)
    primary_key: tuple[str, ...] = ()
    # The primary key included.
    unique_keys: tuple[UniqueKey, ...] = ()


@dataclass(frozen=True)
class ForeignKey:
    table: str
    column: str
    target: str
    target_column: str


@dataclass(frozen=True)
class ComputedJoin:
    """A join that gives each row of `table` at most one row of `target`, such as a rate by date."""

    table: str
    target: str
    condition: str
    description: str = ""


@dataclass(frozen=True)
class Schema:
    tables: dict[str, Table]
    foreign_keys: tuple[ForeignKey, ...] = ()
    computed_joins: tuple[ComputedJoin, ...] = ()

    def has_column(self, table: str, column: str) -> bool:
        return table in self.tables and column in self.tables[table].columns

    def foreign_key(self, table: str, column: str) -> ForeignKey | None:
        return self._foreign_key_of.get((table, column))

    @cached_property
    def _foreign_key_of(self) -> dict[tuple[str, str], ForeignKey]:
        return {(key.table, key.column): key for key in reversed(self.foreign_keys)}
