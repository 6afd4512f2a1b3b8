"""One tree gives the same values on every engine."""

import random
from datetime import date, timedelta

import pytest
from dateutil.relativedelta import relativedelta
from sqlglot import exp

from sqlchord.core.errors import QueryError
from sqlchord.core.warehouse.warehouse import Warehouse
from tests.warehouses.conftest import run

# Each expression's values for the three sales.
BY_ROW = {
    "units / 2": [3, -3, 0],
    "(units + 2) / 3": [3, -1, 1],
    "units / 2.0": [3.5, -3.5, 0.5],
    "100.0 * units / 3": [700 / 3, -700 / 3, 100 / 3],
    "units / 3000000.0": [7 / 3e6, -7 / 3e6, 1 / 3e6],
    "units::numeric / 3": [7 / 3, -7 / 3, 1 / 3],
    "price / 2": [2.5, 9.995, None],
    "units / weight": [2.8, None, None],
    "units / 0": [None, None, None],
    "units / (id - 1)": [None, -7, 0],
    "units % (id - 1)": [None, 0, 1],
    "COALESCE(weight, 1) / 2": [1.25, 0, 0.5],
    "ROUND(weight)": [3, 0, None],
    "ROUND(weight / 3, 2)": [0.83, 0, None],
    "LOG(100.0 * id / id)": [2, 2, 2],
    "MAKE_DATE(2020 + id, id, views)": ["2021-01-07", "2022-02-02", "2023-03-01"],
    "MAKE_DATE(EXTRACT(YEAR FROM sold), 1, 1)": ["2024-01-01", "2024-01-01", None],
    "EXTRACT(QUARTER FROM sold) * 10": [10, 10, None],
    "EXTRACT(MONTH FROM sold) / 2": [1.5, 1, None],
    "EXTRACT(DOW FROM sold)": [0, 4, None],
    "EXTRACT(YEAR FROM '2025-01-01')": [2025, 2025, 2025],
    "DATE_TRUNC('month', sold)": ["2024-03-01", "2024-02-01", None],
    "DATE_TRUNC('quarter', sold)": ["2024-01-01", "2024-01-01", None],
    "DATE_TRUNC('week', sold)": ["2024-03-25", "2024-02-26", None],
    "sold - INTERVAL '1 month'": ["2024-02-29", "2024-01-29", None],
    "sold + INTERVAL '1 year'": ["2025-03-31", "2025-02-28", None],
    "'2026-07-01' - INTERVAL '2 weeks'": ["2026-06-17"] * 3,
    "sold - 1": ["2024-03-30", "2024-02-28", None],
    "sold - DATE '2024-01-01'": [90, 59, None],
    "CASE WHEN sold >= '2024-03-01' THEN 1 ELSE 0 END": [1, 0, 0],
    "CASE WHEN paid - INTERVAL '1 month' = '2024-02-29 10:30:00' THEN 1 ELSE 0 END": [1, 0, 0],
    "EXTRACT(MONTH FROM CAST(sold AS TIMESTAMP))": [3, 2, None],
    "CASE WHEN sold >= TIMESTAMP '2024-03-31' THEN 1 ELSE 0 END": [1, 0, 0],
    "CASE WHEN paid::timestamp > TIMESTAMP '2024-03-31 10:00' THEN 1 ELSE 0 END": [1, 0, 0],
    "note": ["50% off :today", "北京 O'Neil", None],
    "CASE WHEN note LIKE '%0% off :t%' THEN 1 ELSE 0 END": [1, 0, 0],
    r"LENGTH('a\b%s%(x)s?')": [11, 11, 11],
}


def to_12_digits(values):
    return [float(f"{value:.12g}") if isinstance(value, float) else value for value in values]


@pytest.mark.parametrize("expression", BY_ROW)
def test_an_expression_has_one_meaning(shop, expression):
    rows = run(shop, f"SELECT {expression} AS result FROM sale ORDER BY id").rows
    assert to_12_digits(value for (value,) in rows) == to_12_digits(BY_ROW[expression])


@pytest.mark.parametrize(
    ("sql", "dialect", "expected"),
    [
        ("SELECT AVG(units) FROM sale", "postgres", [1 / 3]),
        ("SELECT COUNT(price) / COUNT(*) FROM sale", "postgres", [0]),
        ("SELECT SUM(views) / COUNT(*) FROM sale", "postgres", [10 / 3]),
        ("WITH t AS (SELECT COUNT(*) AS n FROM sale) SELECT n / 2 FROM t", "postgres", [1]),
        (
            "SELECT x / 2 FROM (SELECT 4 AS x UNION SELECT 4.5) AS t ORDER BY 1",
            "postgres",
            [2, 2.25],
        ),
        ("SELECT units / 2 FROM sale WHERE id = 1", "sqlite", [3]),
        ("SELECT CAST(16777217 AS REAL)", "sqlite", [16777217]),
        ("SELECT units / 2 FROM sale WHERE id = 1", "duckdb", [3.5]),
        ("SELECT units / 3 FROM sale WHERE id = 1", "snowflake", [7 / 3]),
        ("SELECT id FROM sale ORDER BY weight", "postgres", [2, 1, 3]),
        ("SELECT id FROM sale ORDER BY weight DESC", "postgres", [3, 1, 2]),
        ("SELECT id FROM sale ORDER BY weight DESC NULLS LAST", "postgres", [1, 2, 3]),
        ("SELECT id FROM sale ORDER BY weight", "sqlite", [3, 2, 1]),
        ("SELECT RANK() OVER (ORDER BY weight DESC) FROM sale ORDER BY id", "sqlite", [1, 2, 3]),
    ],
)
def test_a_query_keeps_the_meaning_of_its_dialect(shop, sql, dialect, expected):
    rows = run(shop, sql, dialect).rows
    assert to_12_digits(value for (value,) in rows) == to_12_digits(expected)


# fakesnow cannot run AVG(DISTINCT).
@pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgres"])
def test_an_average_of_distinct_values_is_a_double(shop_url, engine):
    rows = run(Warehouse(shop_url(engine)), "SELECT AVG(DISTINCT views) FROM sale").rows
    assert to_12_digits(rows[0]) == to_12_digits([10 / 3])


def test_a_built_tree_divides_truly_and_sorts_nulls_last(shop):
    query = exp.select(exp.column("units") / 2).from_("sale").order_by(exp.column("weight"))
    before = query.copy()
    assert list(shop.stream(query)) == [(-3.5,), (3.5,), (0.5,)]
    assert query == before


def test_months_are_added_as_the_calendar_has_them(shop):
    chance = random.Random(1)
    firsts = [date(chance.randint(1999, 2030), chance.randint(1, 12), 1) for _ in range(40)]
    cases = [(day - timedelta(chance.randrange(4)), chance.randint(-30, 30)) for day in firsts]
    sums = ", ".join(
        f"DATE '{day}' + INTERVAL '{n} months' AS c{i}" for i, (day, n) in enumerate(cases)
    )
    expected = [str(day + relativedelta(months=n)) for day, n in cases]
    assert run(shop, f"SELECT {sums}").rows == [expected]


@pytest.mark.parametrize(
    "sql",
    [
        'SELECT "LineId", "order", "unit price" FROM "OrderLine"',
        'SELECT o.LineId, o."order", O."unit price" FROM OrderLine AS o',
        'SELECT "lineid", "ORDER", "Unit Price" FROM orderline',
    ],
)
def test_names_are_found_in_any_case(shop, sql):
    assert run(shop, sql).rows == [[1, 20, 300]]


def test_a_reserved_word_is_quoted(shop):
    query = exp.select(exp.column("order").as_("group")).from_(exp.table_("OrderLine"))
    assert list(shop.stream(query)) == [(20,)]


def test_columns_are_named_as_the_query_wrote_them(shop):
    sql = 'SELECT "s"."id", units AS "Units Sold", views AS Seen FROM "sale" AS s ORDER BY seen'
    assert run(shop, sql).columns == ["id", "Units Sold", "Seen"]
    rendered = run(shop, 'SELECT id AS "sale", note AS "note" FROM sale ORDER BY "sale"').sql
    assert run(shop, rendered, shop.dialect).columns == ["sale", "note"]
    assert run(shop, "SELECT * FROM heavy_sale").columns == ["id"]


@pytest.mark.parametrize(
    "expression",
    ["sold + INTERVAL '1 year 2 days'", "EXTRACT(CENTURY FROM sold)", "DATE_TRUNC('decade', sold)"],
)
def test_what_sqlite_cannot_say_is_an_error_and_not_a_wrong_value(shop_url, expression):
    with pytest.raises(QueryError, match="SQLite"):
        run(Warehouse(shop_url("sqlite")), f"SELECT {expression} FROM sale")
