"""Statements on the audit store's database, whose failures become one error with a remedy."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from sqlchord.configs.settings import Settings
from sqlchord.core.audit.connecting import audit_engine, transaction, upgrade
from sqlchord.core.errors import UnavailableError

_COUNTED = {"preserve_rowcount": True}


class Database:
    def __init__(self, settings: Settings) -> None:
        default = f"sqlite:///{settings.home / 'audit.sqlite'}"
        url = settings.audit_url.get_secret_value() if settings.audit_url else default
        self.engine = audit_engine(url)
        self._is_sqlite = self.engine.name == "sqlite"
        # SQLite has one writer, and the others sleep and try again. Threads can queue instead.
        self._turn: AbstractContextManager[object] = (
            threading.Lock() if self._is_sqlite else nullcontext()
        )
        with self._reaching():
            upgrade(self.engine)

    def insert(self, table: sa.Table) -> sa.Insert:
        """An insert that leaves a row with the same key as it is."""
        if self._is_sqlite:
            return sqlite.insert(table).on_conflict_do_nothing()
        return postgresql.insert(table).on_conflict_do_nothing()

    def read(self, statement: sa.Executable, **values: object) -> list[Any]:
        with self._reaching(), self.engine.connect() as connection:
            return list(connection.execute(statement, values))

    def write(self, statement: sa.Executable, **values: object) -> bool:
        """Whether a row was written."""
        with self._writing() as connection:
            return connection.execute(statement, values, execution_options=_COUNTED).rowcount > 0

    def returning(self, statement: sa.Executable, **values: object) -> list[Any]:
        with self._writing() as connection:
            return list(connection.execute(statement, values))

    def write_many(self, statement: sa.Executable, rows: Sequence[Mapping[str, object]]) -> None:
        with self.transaction() as connection:
            connection.execute(statement, rows)

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with self._writing() as connection, transaction(connection):
            yield connection.execution_options(**_COUNTED)

    @contextmanager
    def _writing(self) -> Iterator[sa.Connection]:
        with self._reaching(), self._turn, self.engine.connect() as connection:
            yield connection

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            place = self.engine.url.set(query={}).render_as_string(hide_password=True)
            raise UnavailableError(
                f"The audit store at {place} cannot be used: {cause}. "
                "Check that it is up and writable, or set SQLCHORD_AUDIT_URL."
            ) from error
