"""One warehouse, and the only way that SQL reaches it."""

import hashlib
from collections.abc import Iterator
from typing import Any

import sqlalchemy
from sqlglot import exp

from sqlchord.core.sql.portable import portable


class Warehouse:
    def __init__(self, url: str) -> None:
        self._engine = sqlalchemy.create_engine(url)
        # sqlglot's name for the engine's dialect.
        self.dialect: str = self._engine.name.replace("postgresql", "postgres")
        # Tells warehouses apart, and holds no credential.
        self.fingerprint = hashlib.sha256(str(self._engine.url).encode()).hexdigest()[:12]

    def render(self, query: exp.Expr) -> str:
        return portable(query, self.dialect).sql(self.dialect)

    def stream(self, query: exp.Expr) -> Iterator[tuple[Any, ...]]:
        """All rows of a query that we built ourselves, with no row limit."""
        with self._engine.connect() as connection:
            yield from map(tuple, connection.exec_driver_sql(self.render(query)))
