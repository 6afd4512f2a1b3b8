"""What the database itself holds to, with no guard in front."""

import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from sqlglot import exp

from sqlchord.core.errors import QueryError
from sqlchord.core.warehouse.warehouse import Warehouse
from tests.servers import execute
from tests.warehouses.conftest import run

DIGITS = ", ".join(f"digit AS d{place}" for place in range(13))
ENDLESS = f"SELECT SUM({' * '.join(f'(d{place}.n % 2)' for place in range(13))}) FROM {DIGITS}"


def run_as_written(warehouse, sql):
    tree = exp.Command(this=sql)
    return warehouse.run(tree, max_rows=10, max_bytes=1000, timeout_seconds=30, tag="q1")


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM digit",
        "UPDATE digit SET n = 0 RETURNING n",
        "INSERT INTO digit VALUES (10)",
        "DROP TABLE digit",
        "CREATE TABLE copied AS SELECT * FROM digit",
        "SELECT * INTO copied FROM digit",
        "WITH gone AS (DELETE FROM digit RETURNING n) SELECT * FROM gone",
    ],
)
def test_a_write_is_rejected(shop, sql):
    with pytest.raises(QueryError):
        run(shop, sql)
    assert run(shop, "SELECT COUNT(*), SUM(n) FROM digit").rows == [[10, 45]]
    with pytest.raises(QueryError):
        run(shop, "SELECT * FROM copied")


@pytest.mark.parametrize(
    ("engine", "sql"),
    [
        ("sqlite", "ATTACH '{file}' AS other"),
        ("sqlite", "VACUUM INTO '{file}'"),
        ("sqlite", "CREATE TEMP TABLE digit AS SELECT 1 AS n"),
        ("sqlite", "PRAGMA case_sensitive_like = 1"),
        ("duckdb", "COPY digit TO '{file}'"),
        ("duckdb", "ATTACH '{file}' AS other"),
        ("duckdb", "SELECT * FROM read_text('{here}')"),
        ("duckdb", "SET enable_external_access = true"),
        ("postgres", "SET TRANSACTION READ WRITE"),
        ("postgres", "SELECT n FROM digit FOR UPDATE"),
        ("postgres", "SELECT 1; COMMIT; DELETE FROM digit"),
    ],
)
def test_a_session_cannot_reach_files_or_loosen_itself(shop_url, tmp_path, engine, sql):
    warehouse = Warehouse(shop_url(engine))
    with pytest.raises(QueryError):
        run_as_written(warehouse, sql.format(file=tmp_path / "made", here=__file__))
    assert not list(tmp_path.iterdir())
    assert run(warehouse, "SELECT COUNT(*) FROM digit").rows == [[10]]


def test_a_function_cannot_write_on_postgres(new_database):
    url = new_database("postgres", "CREATE SEQUENCE ticket")
    with pytest.raises(QueryError, match="read-only transaction"):
        run(Warehouse(url), "SELECT nextval('ticket')")


def test_a_slow_query_is_cancelled_and_the_next_one_runs(shop, shop_url):
    with pytest.raises(QueryError, match=r"stopped at the limit of 0\.2 seconds"):
        run(shop, ENDLESS, timeout_seconds=0.2)
    assert run(shop, "SELECT COUNT(*) FROM digit").rows == [[10]]
    if shop.dialect == "postgres":
        busy = "SELECT pid FROM pg_stat_activity WHERE application_name ~ 'q1'"
        assert execute(shop_url("postgres"), busy) == []


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgres"])
def test_endless_rows_end_at_a_cap_or_at_the_time_limit(shop_url, engine):
    warehouse, sql = Warehouse(shop_url(engine)), f"SELECT d0.n FROM {DIGITS}"
    result = run(warehouse, sql, max_rows=5)
    assert (len(result.rows), result.truncated) == (5, True)
    with pytest.raises(QueryError, match="stopped at the limit"):
        run(warehouse, sql, max_rows=10**12, max_bytes=10**12, timeout_seconds=0.2)


@pytest.mark.parametrize(
    ("limits", "count", "truncated"),
    [
        ({"max_rows": 10}, 10, False),
        ({"max_rows": 9}, 9, True),
        ({"max_bytes": 30}, 10, False),
        ({"max_bytes": 29}, 9, True),
    ],
)
def test_a_cut_result_says_so(shop, limits, count, truncated):
    result = run(shop, "SELECT n FROM digit ORDER BY n", **limits)
    assert (result.rows, result.truncated) == ([[n] for n in range(count)], truncated)


def test_a_first_row_over_the_byte_cap_is_not_an_empty_result(shop):
    with pytest.raises(QueryError, match="first row alone"):
        run(shop, "SELECT note FROM sale WHERE id = 1", max_bytes=5)


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "snowflake"])
def test_cells_are_strict_json_and_decimals_are_exact(shop_url, engine):
    cells = {
        "CAST('1234567890123456.123456789' AS DECIMAL(38, 9))": "1234567890123456.123456789",
        "CAST('12345678901234567890' AS DECIMAL(38, 2))": 12345678901234567890,
        "CAST(0.1 AS DECIMAL(4, 2)) + CAST(0.2 AS DECIMAL(4, 2))": 0.3,
        "CAST('NaN' AS DOUBLE PRECISION)": "NaN",
        "CAST('-inf' AS DOUBLE PRECISION)": "-Infinity",
        "sold": "2024-03-31",
        "paid": "2024-03-31T10:30:00",
        "id = 1": True,
    }
    selected = ", ".join(f"{sql} AS c{number}" for number, sql in enumerate(cells))
    result = run(Warehouse(shop_url(engine)), f"SELECT {selected} FROM sale WHERE id = 1")
    assert json.dumps(result.rows, allow_nan=False) == json.dumps([list(cells.values())])


def test_a_decimal_beyond_any_double_stays_text(shop_url):
    [[huge]] = run(Warehouse(shop_url("postgres")), "SELECT CAST('1e5000' AS NUMERIC)").rows
    assert Decimal(huge) == Decimal("1e5000")


def test_bytes_and_nested_values_become_text(shop_url):
    sql = r"SELECT '\x01\xFF'::BLOB, {'at': DATE '2024-01-02', 'sums': [1.50, NULL]}"
    rows = run(Warehouse(shop_url("duckdb")), sql, "duckdb").rows
    assert rows == [["01ff", '{"at": "2024-01-02", "sums": [1.5, null]}']]


def test_threads_share_a_warehouse(shop):
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda n: run(shop, f"SELECT n FROM digit WHERE n = {n}"), range(10))
    assert [result.rows for result in results] == [[[n]] for n in range(10)]
