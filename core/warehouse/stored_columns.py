"""How the warehouse spells and types the columns of the tables that a query names."""

from collections.abc import Callable, Iterable
from typing import Any

from sqlglot import exp

from sqlchord.core.sql.portable.kinds import StoredColumn
from sqlchord.core.warehouse.driver import Driver

MAX_CACHED_TABLES = 10_000


class StoredColumns:
    """Asks the catalog about each table once. It holds no rows, so all roles can share it."""

    def __init__(self, driver: Driver, read: Callable[[str], Iterable[tuple[Any, ...]]]) -> None:
        self._driver = driver
        self._read = read
        self._by_table: dict[str, list[StoredColumn]] = {}

    def of(self, query: exp.Expr) -> list[StoredColumn]:
        tables = {table.name.lower() for table in query.find_all(exp.Table)}
        found = {table: self._by_table.get(table) for table in tables}
        if new := sorted(table for table, columns in found.items() if columns is None):
            columns = self._look_up(new)
            found |= {table: [c for c in columns if c.table.lower() == table] for table in new}
            # Callers can make up names without end, so the cache has a ceiling.
            if len(self._by_table) > MAX_CACHED_TABLES:
                self._by_table.clear()
            self._by_table |= {table: found[table] or [] for table in new}
        return [column for columns in found.values() for column in columns or []]

    def _look_up(self, tables: list[str]) -> list[StoredColumn]:
        wanted = exp.Lower(this=exp.column("table_name")).isin(*tables).sql(self._driver.dialect)
        rows = self._read(f"SELECT * FROM ({self._driver.columns_sql}) AS stored WHERE {wanted}")
        return [StoredColumn(*row) for row in rows]
