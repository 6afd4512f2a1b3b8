"""DuckDB, on a local file."""

from typing import Any

import sqlalchemy
from sqlalchemy import URL, Engine, QueuePool

from sqlchord.core.warehouse.driver import Driver, database_file

# A read-only database would still let SQL read and write other files, and fetch extensions.
_LOCKED_DOWN = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "lock_configuration": True,
}


class DuckDb(Driver):
    dialect = "duckdb"
    wrong_settings = "not a valid DuckDB database|Permission denied"

    def __init__(self, url: URL) -> None:
        super().__init__(url.set(drivername="duckdb", database=str(database_file(url))))

    def create_engine(self) -> Engine:
        return sqlalchemy.create_engine(
            self.url,
            connect_args={"read_only": True, "config": dict(_LOCKED_DOWN)},
            poolclass=QueuePool,
            max_overflow=-1,
        )

    def cancel(self, session: Any) -> None:
        session.interrupt()
