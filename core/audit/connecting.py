"""Opening the audit store's database, and bringing its tables up to date."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from sqlchord.core.audit.tables import REVISION, version
from sqlchord.core.errors import SettingsError, missing_extra

# Any number that no other application locks in PostgreSQL: "sqlchord" in ASCII.
_UPGRADE_LOCK = 0x73716C63686F7264
# Alembic keeps the running migration in module globals.
_upgrading = threading.Lock()


def audit_engine(url: str) -> sa.Engine:
    """An engine that commits each statement. Few writes take more, so locks are brief."""
    try:
        address = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        address = sa.URL.create("unreadable")
    backend = address.get_backend_name()
    if backend in ("postgresql", "postgres"):
        return _postgres_engine(address)
    if backend == "sqlite" and address.database not in (None, "", ":memory:"):
        return _sqlite_engine(Path(str(address.database)).expanduser().absolute())
    raise SettingsError(
        "The audit store is a SQLite file or a PostgreSQL database. Set SQLCHORD_AUDIT_URL to "
        "sqlite:///path/audit.sqlite or postgresql://user@host/name, or unset it."
    )


def _postgres_engine(address: sa.URL) -> sa.Engine:
    try:
        return sa.create_engine(
            address.set(drivername="postgresql+psycopg"),
            isolation_level="AUTOCOMMIT",
            pool_pre_ping=True,
            # A connection past the pool's size would be opened and closed for each statement.
            pool_size=8,
            max_overflow=0,
            connect_args={"connect_timeout": 10},
        )
    except ImportError:
        raise missing_extra("postgres") from None


def _sqlite_engine(file: Path) -> sa.Engine:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        # It holds every role's questions and rows.
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise SettingsError(
            f"The audit store cannot be kept at {file}: {error.strerror}. "
            "Set SQLCHORD_HOME to a folder that you can write to."
        ) from None
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(file)),
        isolation_level="AUTOCOMMIT",
        connect_args={"timeout": 30},
        pool_size=32,
    )
    sa.event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: Any, _: object) -> None:
    connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")


def upgrade(engine: sa.Engine) -> None:
    """Apply the missing revisions, all or none, however many processes start at once."""
    with engine.connect() as connection:
        if _revision(connection) == REVISION:
            return
        with _upgrading, _alone(connection):
            found = _revision(connection)
            if found and found > REVISION:
                raise SettingsError(
                    f"The audit store is at revision {found}, written by a newer sqlchord than "
                    f"this one ({REVISION}). Upgrade sqlchord."
                )
            _run_revisions(connection)


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(version.name):
        return None
    found: str | None = connection.scalar(sa.select(version))
    return found


@contextmanager
def _alone(connection: sa.Connection) -> Iterator[None]:
    """A transaction that no other upgrade runs beside."""
    if connection.dialect.name == "sqlite":
        with FileLock(f"{connection.engine.url.database}.lock"):
            # Write-ahead logging lets readers and a writer work at once.
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            with transaction(connection):
                yield
    else:
        with transaction(connection):
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_UPGRADE_LOCK)))
            yield


@contextmanager
def transaction(connection: sa.Connection) -> Iterator[None]:
    # A SQLite transaction that began by reading could not wait for its turn to write.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.dialect.name == "sqlite" else "BEGIN"
    )
    try:
        yield
    except BaseException:
        if not connection.invalidated:
            connection.exec_driver_sql("ROLLBACK")
        raise
    connection.exec_driver_sql("COMMIT")


def _run_revisions(connection: sa.Connection) -> None:
    # Alembic is slow to import, and nearly every start finds nothing to do.
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "sqlchord.core.audit:migrations")
    command.upgrade(settings, "head")
