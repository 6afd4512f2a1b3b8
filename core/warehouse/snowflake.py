"""Snowflake, through snowflake-connector-python."""

import atexit
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy import URL, Connection, CursorResult, Engine, event

from sqlchord.core.errors import SettingsError
from sqlchord.core.warehouse.driver import Driver, Statement

# The URL's own values win.
_CONNECTION_DEFAULTS = {
    "login_timeout": "20",
    # Otherwise the session also has the privileges of the user's other roles.
    "secondary_roles": "NONE",
}
# The SQLAlchemy dialect takes these only as arguments, since it distrusts URLs. Ours is a setting.
_ARGUMENTS = ("private_key_file", "protocol")
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class Snowflake(Driver):
    dialect = "snowflake"
    has_read_only_session = False
    wrong_settings = (
        "Incorrect username|JWT|private key|not authorized|not granted|locked|[Mm]issing"
    )
    columns_sql = (
        "SELECT table_schema, table_name, column_name, "
        "IFF(data_type = 'NUMBER' AND numeric_scale = 0, 'BIGINT', data_type) AS data_type "
        "FROM information_schema.columns"
    )
    writable_sql = (
        "SELECT table_schema, table_name FROM information_schema.table_privileges "
        "WHERE privilege_type IN ('OWNERSHIP', 'INSERT', 'UPDATE', 'DELETE', 'TRUNCATE') "
        "AND grantee IN (SELECT role_name FROM information_schema.enabled_roles)"
    )

    def __init__(self, url: URL) -> None:
        super().__init__(url.set(drivername="snowflake"))
        if url.query.get("protocol", "https") != "https" and url.host not in _LOOPBACK:
            raise SettingsError("Only a stand-in on this machine may use http. Remove protocol.")
        if not url.database and "connection_name" not in url.query:
            raise SettingsError("The database URL names no database. End it in /database/schema.")

    def grantee(self) -> str:
        return f"ROLE {self.url.query.get('role', 'the_role')}"

    def create_engine(self) -> Engine:
        # Otherwise each login probes the metadata addresses of the cloud providers.
        os.environ.setdefault("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
        options = _CONNECTION_DEFAULTS | dict(self.url.query)
        arguments: dict[str, Any] = {key: options.pop(key) for key in _ARGUMENTS if key in options}
        if "private_key_file" in arguments:
            arguments["private_key_file"] = _key_file(arguments["private_key_file"])
            options.setdefault("authenticator", "SNOWFLAKE_JWT")
        arguments["session_parameters"] = {"CLIENT_TELEMETRY_ENABLED": False}
        arguments["client_out_of_band_telemetry_enabled"] = False
        engine = sqlalchemy.create_engine(
            self.url.set(query=options), connect_args=arguments, max_overflow=-1
        )
        event.listen(engine, "do_execute_no_params", _execute_with_limits)
        event.listen(engine, "connect", partial(_log_out_at_exit, engine.dispose))
        return engine

    def cancel(self, session: Any) -> None:
        """The server does it, as each statement carries its timeout."""

    def execute(self, connection: Connection, statement: Statement) -> CursorResult[Any]:
        options = {"no_parameters": True, "sqlchord_statement": statement}
        return connection.exec_driver_sql(statement.sql, execution_options=options)

    def is_outage(self, error: BaseException) -> bool:
        from snowflake.connector.errors import OperationalError

        return isinstance(error, OperationalError)


def _execute_with_limits(cursor: Any, sql: str, context: Any) -> bool:
    """Run a statement of ours in SQLAlchemy's place, which cannot pass these arguments."""
    statement: Statement | None = context.execution_options.get("sqlchord_statement")
    if statement is None:
        return False
    tag = {"QUERY_TAG": f"sqlchord {statement.tag}".strip()}
    cursor.execute(
        sql, timeout=statement.timeout_seconds, num_statements=1, statement_parameters=tag
    )
    return True


def _log_out_at_exit(dispose: Callable[[], None], *_: object) -> None:
    # The last to register runs first, and the connector warns of any session still open.
    atexit.unregister(dispose)
    atexit.register(dispose)


def _key_file(path: str) -> str:
    file = Path(path).expanduser()
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        # The value is not shown: someone may have pasted the key itself there.
        raise SettingsError("The private_key_file of the database URL is not a file. Check it.")
    return str(file)
