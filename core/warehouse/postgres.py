"""PostgreSQL, through psycopg 3."""

import math
from typing import Any

import sqlalchemy
from sqlalchemy import URL, Connection, CursorResult, Engine, func

from sqlchord.core.warehouse.driver import Driver, Statement

# The URL's own values win.
_CONNECTION_DEFAULTS = {
    "application_name": "sqlchord",
    "client_encoding": "utf8",
    "connect_timeout": "10",
    # Without these, a network that drops packets silently would hang a worker for hours.
    "keepalives_idle": "30",
    "tcp_user_timeout": "60000",
}


class Postgres(Driver):
    dialect = "postgres"
    wrong_settings = (
        "authentication failed|no password|pg_hba|does not exist|permission denied|invalid"
    )
    # information_schema leaves out materialized views.
    columns_sql = (
        "SELECT n.nspname AS table_schema, t.relname AS table_name, c.attname AS column_name, "
        "FORMAT_TYPE(c.atttypid, c.atttypmod) AS data_type FROM pg_catalog.pg_attribute AS c "
        "JOIN pg_catalog.pg_class AS t ON t.oid = c.attrelid "
        "JOIN pg_catalog.pg_namespace AS n ON n.oid = t.relnamespace "
        "WHERE c.attnum > 0 AND NOT c.attisdropped"
    )
    search_path_sql = "SELECT CAST(UNNEST(CURRENT_SCHEMAS(FALSE)) AS TEXT)"
    superuser_sql = "SELECT 1 FROM pg_catalog.pg_roles WHERE rolname = CURRENT_USER AND rolsuper"
    writable_sql = (
        "SELECT n.nspname, t.relname FROM pg_catalog.pg_class AS t "
        "JOIN pg_catalog.pg_namespace AS n ON n.oid = t.relnamespace "
        "WHERE t.relkind IN ('r', 'p', 'v', 'f') AND n.nspname !~ '^(pg_|information_schema$)' "
        "AND (HAS_TABLE_PRIVILEGE(t.oid, 'DELETE, TRUNCATE') "
        "OR HAS_ANY_COLUMN_PRIVILEGE(t.oid, 'INSERT, UPDATE'))"
    )

    def __init__(self, url: URL) -> None:
        super().__init__(url.set(drivername="postgresql+psycopg"))

    def create_engine(self) -> Engine:
        return sqlalchemy.create_engine(
            self.url.set(query=_CONNECTION_DEFAULTS | dict(self.url.query)),
            # Prepared statements would not survive a transaction pooler.
            connect_args={"prepare_threshold": None},
            execution_options={"postgresql_readonly": True},
            max_overflow=-1,
        )

    def cancel(self, session: Any) -> None:
        session.cancel_safe(timeout=5)

    def is_outage(self, error: BaseException) -> bool:
        # A failed connection, a conflict with recovery on a replica, or a shutdown.
        return str(getattr(error, "sqlstate", "")).startswith(("08", "40", "57P"))

    def execute(self, connection: Connection, statement: Statement) -> CursorResult[Any]:
        settings = {
            # The server stops the query even if this process dies.
            "statement_timeout": str(math.ceil(statement.timeout_seconds * 1000)),
            "application_name": f"sqlchord {statement.tag}".strip(),
            # Plan for all of a cursor's rows, as for a plain query.
            "cursor_tuple_fraction": "1",
            # sqlglot writes a backslash in a string as itself.
            "standard_conforming_strings": "on",
        }
        for_this_transaction = (func.set_config(*setting, True) for setting in settings.items())
        connection.execute(sqlalchemy.select(*for_this_transaction))
        # A cursor keeps rows past the caps on the server, and takes nothing but a query.
        options = {"no_parameters": True, "stream_results": True}
        return connection.exec_driver_sql(statement.sql, execution_options=options)
