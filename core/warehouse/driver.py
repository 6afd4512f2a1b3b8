"""What differs between engines in opening, limiting and stopping a query."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from sqlalchemy import URL, Connection, CursorResult, Engine

from sqlchord.core.errors import SettingsError


@dataclass(frozen=True)
class Statement:
    sql: str
    timeout_seconds: float
    # Shown in the warehouse's own query history, where it has one.
    tag: str = ""


class Driver(ABC):
    # sqlglot's name for the dialect, which is also the name of the extra that installs it.
    dialect: ClassVar[str]
    has_read_only_session: ClassVar[bool] = True
    # Matches a failure to connect that another try would not mend. Repeats can lock an account.
    wrong_settings: ClassVar[str]
    # Gives every column's table_schema, table_name, column_name and data_type.
    columns_sql: ClassVar[str] = (
        "SELECT table_schema, table_name, column_name, data_type FROM information_schema.columns"
    )
    # For engines that have accounts. In turn: the schemas that a bare name is looked for in, a row
    # if the account is a superuser, and the schema and name of each table that it can change.
    search_path_sql: ClassVar[str | None] = None
    superuser_sql: ClassVar[str | None] = None
    writable_sql: ClassVar[str | None] = None

    def __init__(self, url: URL) -> None:
        self.url = url

    def grantee(self) -> str:
        """Whom a GRANT for this account names."""
        return self.url.username or "the_account"

    @abstractmethod
    def create_engine(self) -> Engine:
        """An engine whose sessions cannot write. It opens no connection yet."""

    @abstractmethod
    def cancel(self, session: Any) -> None:
        """Stop what the DB-API connection `session` is running, from another thread."""

    def execute(self, connection: Connection, statement: Statement) -> CursorResult[Any]:
        # With no parameters the driver leaves `%` and `:name` alone.
        return connection.exec_driver_sql(statement.sql, execution_options={"no_parameters": True})

    def is_outage(self, error: BaseException) -> bool:
        """Whether the engine, and not the query, is the cause of `error`."""
        return False


def database_file(url: URL) -> Path:
    """The file that `url` names. Both SQLite and DuckDB would create a missing one."""
    example = f"{url.get_backend_name()}:////full/path/to/file"
    if url.host or not url.database or url.database == ":memory:":
        raise SettingsError(f"The database URL names no file. Write it as {example}")
    file = Path(url.database).expanduser().resolve()
    if not file.is_file():
        raise SettingsError(
            f"There is no database file {file}. Check the path; an absolute one takes four "
            f"slashes, as in {example}"
        )
    return file
