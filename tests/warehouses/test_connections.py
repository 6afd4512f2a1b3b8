"""Opening, losing and describing connections."""

import base64
import json
import logging
import multiprocessing
import socket
import sys
import traceback

import httpx
import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from sqlalchemy import make_url
from sqlglot import exp

from sqlchord.core.errors import QueryError, SettingsError, UnavailableError
from sqlchord.core.warehouse.warehouse import Warehouse
from tests.servers import execute
from tests.warehouses.conftest import run

COUNT = "SELECT COUNT(*) FROM digit"


def stand_in(url, method, path):
    address = f"http://127.0.0.1:{make_url(url).port}/stand-in/{path}"
    return httpx.request(method, address, trust_env=False).json()


@pytest.mark.parametrize("engine", ["sqlite", "duckdb"])
def test_a_missing_file_is_named_and_not_created(tmp_path, engine):
    with pytest.raises(SettingsError, match=r"There is no database file .*sales\.db"):
        Warehouse(f"{engine}:///{tmp_path}/sales.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("engine", ["sqlite", "duckdb"])
def test_a_file_of_another_kind_is_named_and_left_alone(tmp_path, engine):
    file = tmp_path / "notes.db"
    file.write_text("These are my notes.\n" * 500)
    with pytest.raises(SettingsError, match=r"notes\.db.* not a (valid DuckDB )?database"):
        run(Warehouse(f"{engine}:///{file}"), "SELECT 1")
    assert file.read_text() == "These are my notes.\n" * 500


@pytest.mark.parametrize(
    ("url", "problem"),
    [
        ("sales.sqlite", "cannot be read"),
        ("postgresql://me:hunter2@127.0.0.1:port/sales", "cannot be read"),
        ("postgresql://me:hunter2", "cannot be read"),
        ("postgresql://me:p@hunter2@127.0.0.1/sales", "write it as %40"),
        ("mysql://me:hunter2@127.0.0.1/sales", "Use sqlite, duckdb, postgresql or snowflake"),
        ("sqlite://", "names no file"),
        ("duckdb:///:memory:", "names no file"),
        ("snowflake://me:hunter2@account/sales?protocol=http", "may use http"),
        ("snowflake://me:hunter2@127.0.0.1:1", "names no database"),
        ("snowflake://me@127.0.0.1:1/sales?private_key_file=hunter2", "is not a file"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(url, problem):
    with pytest.raises(SettingsError, match=problem) as caught:
        Warehouse(url)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_a_missing_extra_gives_the_line_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(SettingsError, match=r"pip install '\.\[postgres\]'"):
        Warehouse("postgresql://127.0.0.1/sales")


def test_spellings_of_one_warehouse_share_a_fingerprint(shop_url, monkeypatch):
    folder, _, name = shop_url("sqlite").removeprefix("sqlite:///").rpartition("/")
    monkeypatch.chdir(folder)
    assert Warehouse(f"sqlite:///{name}").fingerprint == Warehouse(shop_url("sqlite")).fingerprint
    sales, same, other = (
        Warehouse(url).fingerprint
        for url in (
            "postgresql+psycopg://a:b@127.0.0.1:5432/sales?sslmode=require",
            "postgres://c:d@127.0.0.1/sales",
            "postgres://c:d@127.0.0.1/staff",
        )
    )
    assert sales == same != other


@pytest.mark.parametrize("engine", ["postgres", "snowflake"])
def test_no_password_reaches_an_error_or_a_log(shop_url, engine, caplog):
    caplog.set_level(logging.DEBUG)
    url = make_url(shop_url(engine))
    assert run(Warehouse(url.render_as_string(False)), COUNT).rows == [[10]]
    warehouse = Warehouse(url.set(password="hunter2/@%").render_as_string(False))
    with pytest.raises(SettingsError, match=r"Cannot connect.*password") as caught:
        run(warehouse, COUNT)
    said = "".join([*traceback.format_exception(caught.value), caplog.text, warehouse.address])
    assert "hunter2" not in said
    assert url.password not in said


def test_a_password_that_the_driver_repeats_is_masked(postgres_url):
    url = make_url(postgres_url).set(username="hunter2", password="hunter2")
    with pytest.raises(SettingsError, match=r'for user "\*\*\*"'):
        run(Warehouse(url.render_as_string(False)), "SELECT 1")


def test_a_server_that_is_down_is_not_the_querys_fault():
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        warehouse = Warehouse(f"postgresql://me@127.0.0.1:{unserved.getsockname()[1]}/sales")
        with pytest.raises(UnavailableError, match="Cannot connect"):
            run(warehouse, "SELECT 1")


def test_a_rejected_query_gives_the_engines_reason(shop):
    with pytest.raises(QueryError, match=r"rejected the query.*(?i:colour)"):
        run(shop, "SELECT colour FROM sale")


def test_a_malformed_call_is_the_querys_fault(shop):
    with pytest.raises(QueryError):
        run(shop, "SELECT J_S_O_N_OBJECT('a')")


def test_postgres_reconnects_after_losing_its_session(shop_url):
    warehouse = Warehouse(shop_url("postgres"))
    [[first]] = run(warehouse, "SELECT pg_backend_pid()").rows
    execute(shop_url("postgres"), f"SELECT pg_terminate_backend({first}, 5000)")
    assert run(warehouse, "SELECT pg_backend_pid()").rows != [[first]]


def test_a_conflict_on_a_replica_is_not_the_querys_fault(new_database):
    body = "BEGIN RAISE 'conflict with recovery' USING ERRCODE = '40001'; END"
    url = new_database(
        "postgres", f"CREATE FUNCTION clash() RETURNS INT AS $${body}$$ LANGUAGE plpgsql"
    )
    with pytest.raises(UnavailableError, match="conflict with recovery"):
        run(Warehouse(url), "SELECT clash()")


@pytest.mark.parametrize("text", ["a\0b", "\ud800"], ids=["NUL", "surrogate"])
def test_text_that_a_driver_cannot_take_is_an_error(shop_url, text):
    with pytest.raises(QueryError, match="cannot be sent"):
        Warehouse(shop_url("postgres")).stream(exp.select(exp.convert(text)))


def test_postgres_shows_the_tag(shop_url):
    sql = "SELECT current_setting('application_name')"
    assert run(Warehouse(shop_url("postgres")), sql, tag="it's 7").rows == [["sqlchord it's 7"]]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_opens_its_own_connection(shop_url):
    warehouse, sql = Warehouse(shop_url("postgres")), "SELECT pg_backend_pid()"
    parents = run(warehouse, sql).rows

    def in_child():
        childs = run(warehouse, sql).rows
        warehouse.close()
        sys.exit(childs == parents)

    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join()
    assert child.exitcode == 0
    assert run(warehouse, sql).rows == parents


def test_the_documented_grants_are_enough_on_postgres(new_database):
    url = new_database(
        "postgres",
        "CREATE TABLE granted AS SELECT 1 AS n",
        "CREATE TABLE withheld AS SELECT 2 AS n",
        "CREATE ROLE reader LOGIN PASSWORD 'reader-password'",
        "GRANT SELECT ON granted TO reader",
    )
    warehouse = Warehouse(url.replace("owner", "reader"))
    assert run(warehouse, "SELECT n FROM granted").rows == [[1]]
    with pytest.raises(QueryError, match="permission denied for table withheld"):
        run(warehouse, "SELECT n FROM withheld")


def test_snowflake_logs_in_again_after_losing_its_session(shop_url):
    warehouse = Warehouse(shop_url("snowflake"))
    assert run(warehouse, COUNT).rows == [[10]]
    stand_in(shop_url("snowflake"), "POST", "end-sessions")
    assert run(warehouse, COUNT).rows == [[10]]


def test_snowflake_gets_a_signed_login_and_tagged_timed_statements(shop_url, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    key = rsa.generate_private_key(65537, 2048)
    pem = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"hunter2"),
    )
    (tmp_path / "key.p8").write_bytes(pem)
    (tmp_path / "key.p8").chmod(0o600)
    url = shop_url("snowflake").replace(":stand-in-password", "")
    url += f"&role=READER&warehouse=SMALL&private_key_file={tmp_path}/key.p8"
    already = len(stand_in(url, "GET", "received"))

    warehouse = Warehouse(f"{url}&private_key_password=hunter2")
    assert len(stand_in(url, "GET", "received")) == already
    assert run(warehouse, COUNT, tag="question-7", timeout_seconds=12).rows == [[10]]

    login, *statements = stand_in(url, "GET", "received")[already:]
    assert (login["query"]["roleName"], login["query"]["warehouse"]) == ("READER", "SMALL")
    assert login["data"]["SESSION_PARAMETERS"]["AUTOCOMMIT"] in (False, "false")
    signed, _, signature = login["data"]["TOKEN"].rpartition(".")
    signature = base64.urlsafe_b64decode(signature + "==")
    key.public_key().verify(signature, signed.encode(), padding.PKCS1v15(), hashes.SHA256())
    assert json.loads(base64.urlsafe_b64decode(signed.split(".")[1] + "=="))["sub"] == "LOCAL.OWNER"
    (sent,) = (each["parameters"] for each in statements if each["sqlText"] == COUNT)
    assert sent["QUERY_TAG"] == "sqlchord question-7"
    assert int(sent["STATEMENT_TIMEOUT_IN_SECONDS"]) == 12

    with pytest.raises(SettingsError, match="private key") as caught:
        run(Warehouse(f"{url}&private_key_password=hunter3"), COUNT)
    said = str(caught.value) + caplog.text
    assert "hunter" not in said
    assert pem.decode().splitlines()[2] not in said
