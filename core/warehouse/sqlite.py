"""SQLite, through the standard library."""

import sqlite3
from functools import partial
from typing import Any

import sqlalchemy
from sqlalchemy import URL, Engine, QueuePool

from sqlchord.core.warehouse.driver import Driver, database_file

MAX_VALUE_BYTES = 100_000_000

_READING = {
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_RECURSIVE,
    sqlite3.SQLITE_SELECT,
}
_CATALOG_PRAGMAS = {
    "database_list",
    "foreign_key_list",
    "index_info",
    "index_list",
    "read_uncommitted",
    "table_info",
    "table_xinfo",
}


class Sqlite(Driver):
    dialect = "sqlite"
    wrong_settings = "not a database|unable to open|malformed"
    columns_sql = (
        "SELECT 'main' AS table_schema, t.name AS table_name, c.name AS column_name, "
        "c.type AS data_type FROM sqlite_master AS t, PRAGMA_TABLE_XINFO(t.name) AS c"
    )

    def __init__(self, url: URL) -> None:
        self._file = database_file(url)
        super().__init__(URL.create("sqlite", database=str(self._file)))

    def create_engine(self) -> Engine:
        return sqlalchemy.create_engine(
            self.url, creator=self._connect, poolclass=QueuePool, pool_size=16, max_overflow=-1
        )

    def cancel(self, session: Any) -> None:
        session.interrupt()

    def is_outage(self, error: BaseException) -> bool:
        return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY

    def _connect(self) -> sqlite3.Connection:
        uri = f"{self._file.as_uri()}?mode=ro"
        session = sqlite3.connect(uri, uri=True, check_same_thread=False, isolation_level=None)
        # SQLite reads nothing until it is asked to, and a bad file is no fault of a query.
        session.execute("PRAGMA schema_version")
        session.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
        # SQLite stores any bytes as text, and one stray byte would fail the whole query.
        session.text_factory = partial(str, encoding="utf-8", errors="replace")
        # A read-only file still allows ATTACH, VACUUM INTO and temporary tables.
        session.set_authorizer(_allow_reading)
        return session


def _allow_reading(action: int, subject: str | None, *_: str | None) -> int:
    allowed = (
        action in _READING
        or (action == sqlite3.SQLITE_PRAGMA and str(subject).lower() in _CATALOG_PRAGMAS)
        # SQLite asks for this when it first sets up a table-valued function.
        or (action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master")
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY
