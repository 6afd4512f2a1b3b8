"""Reading a database's tables, views, keys and comments as a pack's schema."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import sqlalchemy
from sqlalchemy import Connection
from sqlalchemy.engine.interfaces import ReflectedColumn, ReflectedIndex
from sqlalchemy.engine.reflection import ObjectKind
from sqlalchemy.exc import CompileError, DBAPIError, SAWarning
from sqlalchemy.types import TypeEngine
from sqlglot import exp

from sqlchord.core.errors import SettingsError
from sqlchord.core.packs.files import PACK_DIALECT
from sqlchord.core.packs.schema import Column, ComputedJoin, ForeignKey, Schema, Table, UniqueKey
from sqlchord.core.sql.names import table_node
from sqlchord.core.warehouse.warehouse import Warehouse

_SYSTEM_SCHEMAS = ("information_schema", "pg_catalog")

Found = TypeVar("Found")


@dataclass(frozen=True)
class Reflection:
    schema: Schema
    # What was left out, and why.
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Link:
    """A declared foreign key, whose target may not be among the tables that were read."""

    table: str
    columns: list[str]
    target: str
    target_columns: list[str]


def reflect(warehouse: Warehouse, only_schemas: Sequence[str] = ()) -> Reflection:
    """All that the account may read. A table outside the default schema is `schema.table`."""
    with warehouse.connect() as connection, warnings.catch_warnings():
        # SQLAlchemy warns of each type and index that it does not know.
        warnings.simplefilter("ignore", SAWarning)
        reader = _Reader(connection)
        for schema in reader.schemas(only_schemas):
            reader.read(schema)
    if not reader.tables:
        raise SettingsError(
            f"This account can read no table or view in {warehouse.address}. "
            "Check the database in the URL, and grant the account USAGE and SELECT."
        )
    return Reflection(_with_joins(reader.tables, reader.links, reader.notes), reader.notes)


class _Reader:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._inspector = sqlalchemy.inspect(connection)
        self._default = self._inspector.default_schema_name or "main"
        # By lower-case name.
        self.tables: dict[str, Table] = {}
        self.links: list[_Link] = []
        self.notes: list[str] = []

    def schemas(self, wanted: Sequence[str]) -> list[str]:
        # DuckDB puts the database before each schema, and lists its own databases too.
        listed = [
            name
            for name in self._inspector.get_schema_names()
            if not name.startswith(("system.", "temp."))
        ]
        names = {_bare(name).lower(): name for name in listed if _bare(name) not in _SYSTEM_SCHEMAS}
        for name in wanted:
            if name.lower() not in names:
                raise SettingsError(f"There is no schema '{name}'. Use one of: {', '.join(names)}.")
        return [names[name.lower()] for name in dict.fromkeys(wanted or sorted(names))]

    def read(self, schema: str) -> None:
        inspector = self._inspector
        names = [name for name in self._names_in(schema) if self._is_usable(schema, name)]
        if not names:
            return

        def of_each(get: Callable[..., dict[tuple[Any, str], Found]]) -> dict[str, Found]:
            try:
                found = get(schema=schema, filter_names=names, kind=ObjectKind.ANY)
            except NotImplementedError:
                return {}
            return {name: value for (_, name), value in found.items()}

        columns = of_each(inspector.get_multi_columns)
        comments = of_each(inspector.get_multi_table_comment)
        primary_keys = of_each(inspector.get_multi_pk_constraint)
        foreign_keys = of_each(inspector.get_multi_foreign_keys)
        unique_keys = of_each(inspector.get_multi_unique_constraints)
        # Snowflake has indexes on hybrid tables alone.
        has_indexes = self._connection.dialect.name != "snowflake"
        # The option makes SQLite list the index behind a column declared UNIQUE.
        get_indexes = partial(inspector.get_multi_indexes, include_auto_indexes=True)
        indexes = of_each(get_indexes) if has_indexes else {}
        for name in names:
            keys: list[Sequence[str | None]] = [
                *(key["column_names"] for key in unique_keys.get(name, [])),
                *(index["column_names"] for index in indexes.get(name, []) if _is_key(index)),
            ]
            self._add_table(
                self._pack_name(schema, name),
                _one_line(comments[name]["text"] if name in comments else ""),
                columns.get(name, []),
                primary_keys[name]["constrained_columns"] if name in primary_keys else [],
                keys,
            )
            self.links += [
                _Link(
                    self._pack_name(schema, name),
                    key["constrained_columns"],
                    self._pack_name(key["referred_schema"], key["referred_table"]),
                    key["referred_columns"],
                )
                for key in foreign_keys.get(name, [])
            ]

    def _names_in(self, schema: str) -> list[str]:
        names = self._inspector.get_table_names(schema) + self._inspector.get_view_names(schema)
        if self._connection.dialect.name == "postgresql":
            names += self._inspector.get_materialized_view_names(schema)
            names += self._inspector.get_foreign_table_names(schema)  # type: ignore[attr-defined]
        return sorted(set(names))

    def _is_usable(self, schema: str, name: str) -> bool:
        if not _can_be_named(name):
            self.notes.append(f"Left out the table '{name}': a pack cannot spell its name.")
            return False
        table = sqlalchemy.table(name, schema=schema)
        no_rows = (
            sqlalchemy.select(sqlalchemy.text("*")).select_from(table).where(sqlalchemy.false())
        )
        try:
            self._connection.execute(no_rows).close()
        except DBAPIError as error:
            if error.connection_invalidated:
                raise
            self._connection.rollback()
            reason = str(error.orig).splitlines()[0]
            self.notes.append(f"Left out {self._pack_name(schema, name)}: {reason}.")
            return False
        return True

    def _add_table(
        self,
        name: str,
        description: str,
        reflected: Sequence[ReflectedColumn],
        primary_key: Sequence[str],
        unique_keys: Sequence[Sequence[str | None]],
    ) -> None:
        columns: dict[str, Column] = {}
        for column in reflected:
            title = str(column["name"])
            if _can_be_named(title) and title.lower() not in map(str.lower, columns):
                about = _one_line(column.get("comment"))
                columns[title] = Column(title, self._type_name(column["type"]), about)
            else:
                self.notes.append(
                    f"Left out the column '{title}' of {name}: a pack cannot spell its name."
                )
        if name.lower() in self.tables or not columns:
            self.notes.append(f"Left out {name}: it has no columns, or a namesake in another case.")
            return
        # Part of a key is no key, so one that has lost a column is dropped whole.
        primary = tuple(primary_key) if set(primary_key) <= set(columns) else ()
        whole = [key for key in [primary, *unique_keys] if key and set(key) <= set(columns)]
        keys = tuple(dict.fromkeys(UniqueKey(tuple(map(str, key))) for key in whole))
        self.tables[name.lower()] = Table(name, description, columns, primary, keys)

    def _type_name(self, column_type: TypeEngine[Any]) -> str:
        if isinstance(column_type, sqlalchemy.String):
            return "TEXT"
        try:
            return column_type.compile(self._connection.dialect).upper()
        except CompileError:
            return "UNKNOWN"

    def _pack_name(self, schema: str | None, table: str) -> str:
        in_default = schema is None or _bare(schema).lower() == _bare(self._default).lower()
        return str(table) if in_default else f"{_bare(str(schema))}.{table}"


def _with_joins(tables: dict[str, Table], links: list[_Link], notes: list[str]) -> Schema:
    foreign_keys, joins = [], []
    for link in links:
        table, target = tables.get(link.table.lower()), tables.get(link.target.lower())
        # A key to itself, or to a table with no name, says nothing.
        says_nothing = table is target and link.columns == link.target_columns
        if table is None or says_nothing or not link.target.strip("."):
            continue
        pairs = list(_column_pairs(link, table, target)) if target else []
        if target is None or len(pairs) != len(link.columns):
            notes.append(f"Left out the join from {table.name} to {link.target}.")
            continue
        # A role's cascade follows each column's key. The join says that they belong together.
        foreign_keys += [ForeignKey(table.name, own, target.name, theirs) for own, theirs in pairs]
        if len(pairs) > 1 and target is not table:
            matches = (_column(target, theirs).eq(_column(table, own)) for own, theirs in pairs)
            condition = exp.and_(*matches).sql(PACK_DIALECT)
            joins.append(ComputedJoin(table.name, target.name, condition))
    by_name = {table.name: table for table in tables.values()}
    return Schema(by_name, tuple(dict.fromkeys(foreign_keys)), tuple(joins))


def _column_pairs(link: _Link, table: Table, target: Table) -> Iterator[tuple[str, str]]:
    # SQLite gives these names as the constraint was typed, and none for an implied primary key.
    own, theirs = ({name.lower(): name for name in each.columns} for each in (table, target))
    for column, other in zip(link.columns, link.target_columns or target.primary_key, strict=False):
        if column.lower() in own and other.lower() in theirs:
            yield own[column.lower()], theirs[other.lower()]


def _column(table: Table, name: str) -> exp.Column:
    node = table_node(table.name)
    return exp.column(name, table=node.name, db=node.db or None, quoted=True)


def _is_key(index: ReflectedIndex) -> bool:
    options = index.get("dialect_options", {})
    conditional = any(name.endswith(("_where", "_invalid")) for name in options)
    return bool(index["unique"]) and not conditional


def _can_be_named(name: str) -> bool:
    return bool(name) and name == name.strip() and "." not in name


def _bare(schema: str) -> str:
    return schema.rpartition(".")[2].strip('"')


def _one_line(comment: str | None) -> str:
    return " ".join((comment or "").split())
