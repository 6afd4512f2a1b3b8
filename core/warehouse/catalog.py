"""What a warehouse says of its own tables, and of the account."""

import warnings
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

import sqlalchemy
from sqlalchemy.exc import SAWarning

from sqlchord.core.sql.names import table_node
from sqlchord.core.sql.portable.kinds import StoredColumn
from sqlchord.core.warehouse.warehouse import Warehouse


class Catalog:
    """The schemas that hold `tables`, which are named as a pack names them."""

    def __init__(self, warehouse: Warehouse, tables: Collection[str]) -> None:
        self._warehouse = warehouse
        self._driver = warehouse.driver
        self._tables = tables
        with warehouse.connect() as connection:
            self._default = _bare(sqlalchemy.inspect(connection).default_schema_name or "main")
        self.account = self._driver.grantee()

    def full_name(self, table: str) -> tuple[str, str]:
        node = table_node(table)
        return (node.db or self._default).lower(), node.name.lower()

    def tables(self) -> list[str]:
        """Every table and view in those schemas, granted or not."""
        wanted = {self.full_name(table)[0] for table in self._tables}
        with (
            self._warehouse.connect() as connection,
            warnings.catch_warnings(action="ignore", category=SAWarning),
        ):
            inspector = sqlalchemy.inspect(connection)
            return sorted(
                {
                    self._pack_name(schema, name)
                    for schema in inspector.get_schema_names()
                    # DuckDB lists the schemas of its own databases too.
                    if _bare(schema) in wanted and not schema.startswith(("system.", "temp."))
                    for name in inspector.get_table_names(schema) + inspector.get_view_names(schema)
                }
            )

    def columns(self, table: str) -> dict[str, str]:
        """Types by column; none for a table that is not there."""
        schema, name = self.full_name(table)
        by_schema: dict[str, dict[str, str]] = defaultdict(dict)
        for column in self._stored(name):
            by_schema[column.schema.lower()][column.name] = column.type or ""
        schemas = [schema] if "." in table else [schema, *self._search_path]
        return next((by_schema[each] for each in schemas if each in by_schema), {})

    def namesakes(self, table: str) -> list[str]:
        columns = self._stored(self.full_name(table)[1])
        return sorted({self._pack_name(column.schema, column.table) for column in columns})

    def is_superuser(self) -> bool:
        sql = self._driver.superuser_sql
        return bool(sql and self._warehouse.read_catalog(sql))

    def writable(self) -> list[str]:
        sql = self._driver.writable_sql
        rows = self._warehouse.read_catalog(sql) if sql else []
        return sorted({self._pack_name(schema, table) for schema, table in rows})

    @cached_property
    def _search_path(self) -> list[str]:
        sql = self._driver.search_path_sql
        return [name.lower() for (name,) in self._warehouse.read_catalog(sql)] if sql else []

    def _stored(self, table: str) -> list[StoredColumn]:
        return self._warehouse.stored_columns.of(table_node(table))

    def _pack_name(self, schema: str, table: str) -> str:
        return table if _bare(schema) == self._default else f"{_bare(schema)}.{table}"


def _bare(schema: str) -> str:
    """DuckDB puts the database before each schema."""
    return schema.rpartition(".")[2].strip('"').lower()
