"""Database servers on loopback, and copies of a warehouse on every engine."""

import csv
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
import sqlalchemy

ENGINES = ("sqlite", "duckdb", "postgres", "snowflake")

# The Snowflake connector would otherwise probe the metadata addresses of the cloud providers.
os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"


def missing(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")


@pytest.fixture(scope="session")
def postgres_url():
    """The URL of a superuser on a PostgreSQL server of this run's own."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (installed and installed[-1])
    if not initdb:
        missing("PostgreSQL")
    # PostgreSQL will not run as root, and another user cannot enter pytest's folders.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        if user:
            shutil.chown(folder, user)
        password = Path(folder, "password")
        password.write_text("owner-password")
        run_as = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        options = ["-U", "owner", "-A", "password", "--pwfile", password, "-E", "UTF8", "-N"]
        subprocess.run([initdb, "-D", "data", "--locale=C", *options], check=True, **run_as)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        options = ["-h", "127.0.0.1", "-p", str(port), "-k", "", "-F", "-c", "jit=off"]
        command = [Path(initdb).resolve().with_name("postgres"), "-D", "data", *options]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, **run_as) as server:
            url = f"postgresql+psycopg://owner:owner-password@127.0.0.1:{port}/postgres"
            try:
                _wait_for(url)
                yield url
            finally:
                server.send_signal(signal.SIGINT)


@pytest.fixture(scope="session")
def snowflake_url():
    """A URL for the real Snowflake connector that leads to fakesnow."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, handle = listener.getsockname()[1], listener.fileno()
        command = [sys.executable, "-m", "tests.snowflake_stand_in", str(handle)]
        server = subprocess.Popen(command, pass_fds=[handle], cwd=Path(__file__).parents[1])
    with server:
        try:
            yield (
                f"snowflake://owner:stand-in-password@127.0.0.1:{port}/main/public"
                "?account=local&protocol=http&login_timeout=20"
            )
        finally:
            server.kill()


@pytest.fixture(scope="session")
def new_database(request, tmp_path_factory):
    """`new_database(engine, *statements)` is the URL of a database that those have set up."""

    def create(engine, *statements):
        name = f"test_{uuid.uuid4().hex[:8]}"
        if engine == "postgres":
            server = request.getfixturevalue("postgres_url")
            execute(server, f"CREATE DATABASE {name}")
            url = f"{server.rpartition('/')[0]}/{name}"
        elif engine == "snowflake":
            url = request.getfixturevalue("snowflake_url").replace("/main/", f"/{name}/")
        else:
            url = f"{engine}:///{tmp_path_factory.mktemp(engine)}/{name}.{engine}"
        execute(url, *statements)
        return url

    return create


@contextmanager
def as_owner(url):
    """A connection that may write."""
    url, arguments = sqlalchemy.make_url(url), {}
    if url.get_backend_name() == "snowflake":
        url = url.difference_update_query(["protocol"])
        telemetry = {"CLIENT_TELEMETRY_ENABLED": False}
        arguments = {"protocol": "http", "session_parameters": telemetry}
    options = {} if arguments else {"isolation_level": "AUTOCOMMIT"}
    engine = sqlalchemy.create_engine(
        url, connect_args=arguments, poolclass=sqlalchemy.NullPool, **options
    )
    with engine.connect() as connection:
        yield connection.execution_options(no_parameters=True)
        connection.commit()


def execute(url, *statements):
    """Run `statements` as the owner, and give the rows of the last."""
    rows = None
    with as_owner(url) as connection:
        for statement in statements:
            result = connection.exec_driver_sql(statement)
            rows = [tuple(row) for row in result] if result.returns_rows else None
    return rows


def copy_warehouse(sqlite_file, *urls):
    """Copy a SQLite file's tables and rows, but no constraints, to each database of `urls`."""
    with ExitStack() as stack:
        source = stack.enter_context(closing(sqlite3.connect(sqlite_file)))
        targets = [stack.enter_context(as_owner(url)) for url in urls]
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        for (table,) in source.execute(tables).fetchall():
            columns = list(
                source.execute("SELECT name, type, pk FROM pragma_table_info(?)", [table])
            )
            types = {"DOUBLE": "DOUBLE PRECISION", "": "TEXT"}
            declared = ", ".join(f"{name} {types.get(kind, kind)}" for name, kind, _ in columns)
            file = Path(folder, f"{table}.csv")
            with file.open("w", newline="", encoding="utf-8") as out:
                csv.writer(out).writerows(source.execute(f"SELECT * FROM {table}"))
            for target in targets:
                target.exec_driver_sql(f"CREATE TABLE {table} ({declared})")
                _load(target, table, file, [name for name, _, in_key in columns if in_key])


def _load(target, table, file, key):
    if target.dialect.name != "postgresql":
        # fakesnow hands this to the DuckDB behind it.
        options = "header = false, all_varchar = true, delim = ',', quote = '\"', escape = '\"'"
        target.exec_driver_sql(f"INSERT INTO {table} SELECT * FROM read_csv('{file}', {options})")
        return
    with target.connection.cursor().copy(f"COPY {table} FROM STDIN (FORMAT csv)") as copy:
        copy.write(file.read_bytes())
    if key:
        target.exec_driver_sql(f"CREATE INDEX ON {table} ({', '.join(key)})")
    target.exec_driver_sql(f"ANALYZE {table}")


def _wait_for(url):
    give_up = time.monotonic() + 60
    while True:
        try:
            return execute(url, "SELECT 1")
        except sqlalchemy.exc.OperationalError:
            if time.monotonic() > give_up:
                raise
            time.sleep(0.05)
