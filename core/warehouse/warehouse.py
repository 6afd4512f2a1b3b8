"""One warehouse, and the only way that SQL reaches it."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine
from sqlalchemy.exc import DBAPIError, NoSuchModuleError, SQLAlchemyError
from sqlglot import ErrorLevel, exp
from sqlglot.errors import SqlglotError

from sqlchord.core.errors import QueryError, SettingsError, UnavailableError, missing_extra
from sqlchord.core.sql.portable import portable
from sqlchord.core.sql.portable.spelling import as_written, respell
from sqlchord.core.warehouse.deadline import Deadline
from sqlchord.core.warehouse.driver import Driver, Statement
from sqlchord.core.warehouse.duckdb import DuckDb
from sqlchord.core.warehouse.postgres import Postgres
from sqlchord.core.warehouse.rows import Rows, take_rows, to_cell
from sqlchord.core.warehouse.snowflake import Snowflake
from sqlchord.core.warehouse.sqlite import Sqlite
from sqlchord.core.warehouse.stored_columns import StoredColumns
from sqlchord.core.warehouse.urls import address_of, parse_url, redact

# For the queries that we build ourselves, such as the one that reads every entity's name.
OWN_READ_SECONDS = 300

# A driver would end the SQL at a NUL, and half a surrogate pair has no encoding.
_UNSENDABLE = re.compile(r"[\x00\ud800-\udfff]")

_DRIVERS: dict[str, Callable[[URL], Driver]] = {
    "sqlite": Sqlite,
    "duckdb": DuckDb,
    "postgresql": Postgres,
    "postgres": Postgres,
    "snowflake": Snowflake,
}

Result = TypeVar("Result")
# Makes a result of a query's column names and rows, while its cursor is open.
Reader = Callable[[list[str], Iterable[Sequence[object]]], Result]


class TimeLimitError(QueryError):
    """A query was stopped because its time was up."""


class _DroppedError(UnavailableError):
    """A connection that once worked has been lost."""


class Warehouse:
    """Safe to share between threads, and to inherit by fork. It connects on first use."""

    def __init__(self, url: str, own_read_seconds: float = OWN_READ_SECONDS) -> None:
        self.driver = _driver_for(parse_url(url))
        self._own_read_seconds = own_read_seconds
        # sqlglot's name for the engine's dialect.
        self.dialect: str = self.driver.dialect
        # Where it is, without a credential.
        self.address = address_of(self.driver.url)
        self.fingerprint = hashlib.sha256(self.address.encode()).hexdigest()[:12]
        # By process. An inherited engine is kept, as closing it would end the parent's sessions.
        self._engines = {os.getpid(): self._create_engine()}
        self.stored_columns = StoredColumns(self.driver, self.read_catalog)
        reserved = self._engine().dialect.identifier_preparer.reserved_words
        self._reserved_words = {word.lower() for word in reserved}

    def render(self, query: exp.Expr) -> str:
        """`query` as this engine must be told it."""
        columns = self.stored_columns.of(query)
        try:
            rewritten = portable(query, self.dialect, columns)
            respell(rewritten, self.dialect, columns, self._reserved_words)
            return rewritten.sql(
                self.dialect, copy=False, comments=False, unsupported_level=ErrorLevel.RAISE
            )
        except (SqlglotError, AttributeError, LookupError, TypeError, ValueError) as error:
            # sqlglot parses some malformed calls, and stumbles only when it writes them.
            raise QueryError(f"This cannot be said in {self.dialect}'s SQL: {error}") from None

    def run(
        self,
        query: exp.Expr,
        *,
        max_rows: int,
        max_bytes: int,
        timeout_seconds: float,
        tag: str = "",
    ) -> Rows:
        """The first rows of `query`. `truncated` says that a cap left some behind."""
        sql = self._render_to_run(query)

        def read(columns: list[str], source: Iterable[Sequence[object]]) -> Rows:
            return Rows(
                sql,
                as_written(columns, query, self.dialect),
                *take_rows(source, max_rows, max_bytes),
            )

        return self._read(Statement(sql, timeout_seconds, tag), read)

    def run_text(self, sql: str, *, max_rows: int, max_bytes: int, timeout_seconds: float) -> Rows:
        """As `run`, with no rewrite. Only SQLite itself holds any text to reading its own file."""
        assert isinstance(self.driver, Sqlite)
        return self._read(
            Statement(sql, timeout_seconds),
            lambda columns, source: Rows(sql, columns, *take_rows(source, max_rows, max_bytes)),
        )

    def stream(self, query: exp.Expr) -> Iterator[tuple[Any, ...]]:
        """All rows of a query that we built ourselves, with the same cells as `run` gives."""
        return iter(self._read_all(self._render_to_run(query), self._own_read_seconds))

    def read_catalog(self, sql: str) -> list[tuple[Any, ...]]:
        """The rows of a driver's own query about the warehouse, which no short limit applies to."""
        return self._read_all(sql, OWN_READ_SECONDS)

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A read-only connection, whose failures are raised as our own errors."""
        try:
            connection = self._engine().connect()
        except SQLAlchemyError as error:
            cause = self._cause(error)
            problem = f"Cannot connect to the warehouse at {self.address}: {cause}"
            if re.search(self.driver.wrong_settings, cause):
                raise SettingsError(f"{problem} Check the database URL and its account.") from None
            raise UnavailableError(f"{problem} Check its address, and that it is up.") from None
        try:
            with connection:
                yield connection
        except DBAPIError as error:
            raise self._explain(error) from None

    def close(self) -> None:
        """Close the idle connections. A later query opens a new one."""
        self._engine().dispose()

    def _render_to_run(self, query: exp.Expr) -> str:
        if not self.driver.has_read_only_session and _may_write(query):
            raise QueryError(
                "That statement may write, and the session is read-only. Send a query."
            )
        return self.render(query)

    def _read_all(self, sql: str, seconds: float) -> list[tuple[Any, ...]]:
        statement = Statement(sql, seconds)
        return self._read(statement, lambda _, rows: [tuple(map(to_cell, row)) for row in rows])

    def _read(self, statement: Statement, reader: Reader[Result]) -> Result:
        try:
            return self._read_once(statement, reader)
        except _DroppedError:
            # SQLAlchemy has emptied the pool by now, and a read is safe to repeat.
            return self._read_once(statement, reader)

    def _read_once(self, statement: Statement, reader: Reader[Result]) -> Result:
        if _UNSENDABLE.search(statement.sql):
            raise QueryError(
                "The query has a NUL or a broken character, and cannot be sent. Remove it."
            )
        with self.connect() as connection:
            session = connection.connection.dbapi_connection
            deadline = Deadline(statement.timeout_seconds, lambda: self.driver.cancel(session))
            try:
                with deadline, closing(self.driver.execute(connection, statement)) as result:
                    if not result.returns_rows:
                        raise QueryError("That statement gives no rows. Send a query.")
                    return reader(list(result.keys()), deadline.within(result))
            except (DBAPIError, TimeoutError):
                if not deadline.passed:
                    raise
                raise TimeLimitError(
                    f"The query was stopped at the limit of {statement.timeout_seconds:g} seconds. "
                    "Narrow it, or raise timeout_seconds in the pack's policy.yaml."
                ) from None

    def _engine(self) -> Engine:
        process = os.getpid()
        if process not in self._engines:
            self._engines.setdefault(process, self._create_engine())
        return self._engines[process]

    def _create_engine(self) -> Engine:
        try:
            return self.driver.create_engine()
        except (ImportError, NoSuchModuleError):
            raise missing_extra(self.dialect) from None
        except (SQLAlchemyError, ValueError) as error:
            raise SettingsError(f"The database URL is not usable: {self._cause(error)}") from None

    def _explain(self, error: DBAPIError) -> QueryError | UnavailableError:
        cause = self._cause(error)
        if error.connection_invalidated:
            return _DroppedError(f"The warehouse dropped the connection: {cause} Try again.")
        if self.driver.is_outage(error.orig or error):
            return UnavailableError(f"The warehouse cannot run queries now: {cause} Try again.")
        return QueryError(f"The warehouse rejected the query: {cause}")

    def _cause(self, error: Exception) -> str:
        """The driver's own words, on one line."""
        said = redact(str(getattr(error, "orig", None) or error), self.driver.url)
        return " ".join(said.split()).rstrip(".?") + "."


def _may_write(statement: exp.Expr) -> bool:
    return not isinstance(statement, exp.Query) or bool(statement.find(exp.Into, exp.DML, exp.DDL))


def _driver_for(url: URL) -> Driver:
    engine = url.get_backend_name().lower()
    if engine not in _DRIVERS:
        raise SettingsError(
            f"The database URL names the engine '{engine}'. "
            "Use sqlite, duckdb, postgresql or snowflake."
        )
    return _DRIVERS[engine](url)
