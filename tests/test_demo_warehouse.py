"""The demo's data is invented, repeatable and consistent."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlglot import exp

from sqlchord.core.demo.warehouse import NOTICE, demo_url
from sqlchord.core.errors import SettingsError

both_packs = pytest.mark.parametrize("pack", ["financials", "transactions"])


def rows(url, sql):
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database:
        return database.execute(sql).fetchall()


def figure(label):
    return (
        "(SELECT data_item_value FROM financial_data JOIN data_item USING (data_item_id) "
        "WHERE financial_period_id = p.financial_period_id AND standardized_flag = 1 "
        f"AND data_item_name = '{label}')"
    )


def test_callers_at_once_get_one_file_with_the_same_rows_as_any_other(demo_home, home):
    with ThreadPoolExecutor(3) as pool:
        (url,) = set(pool.map(demo_url, ["transactions"] * 3, [home] * 3))
    assert len(list(home.glob("demo/invented-*"))) == 1
    deals = "SELECT * FROM deal JOIN company USING (company_id)"
    assert rows(url, deals) == rows(demo_url("transactions", demo_home), deals)


def test_there_is_no_demo_for_another_pack_or_in_an_unwritable_home(home):
    with pytest.raises(SettingsError, match="SQLCHORD_DATABASE_URL"):
        demo_url("sales", home)
    (home / "file").touch()
    with pytest.raises(SettingsError, match="SQLCHORD_HOME"):
        demo_url("financials", home / "file")


@both_packs
def test_it_says_that_it_is_invented_and_its_foreign_keys_hold(demo_home, pack):
    url = demo_url(pack, demo_home)
    assert rows(url, "SELECT notice FROM about_this_data") == [(NOTICE,)]
    assert rows(url, "PRAGMA foreign_key_check") == []


@both_packs
def test_it_keeps_every_unique_key_that_the_pack_declares(request, pack):
    dataset = request.getfixturevalue(pack)
    for table in dataset.schema.tables.values():
        assert list(dataset.select(exp.select("1").from_(table.name).limit(1))), table.name
        for key in table.unique_keys:
            columns = ", ".join(key.columns)
            repeats = (
                f"SELECT {columns} FROM {table.name} WHERE {key.condition or 'TRUE'} "
                f"GROUP BY {columns} HAVING COUNT(*) > 1"
            )
            assert list(dataset.select(dataset.parse(repeats))) == [], key


@both_packs
def test_it_holds_every_label_that_the_pack_names(request, pack):
    dataset = request.getfixturevalue(pack)
    for table, reference in dataset.pack.references.references.items():
        in_sets = [label for named in reference.sets for label in named.rows]
        for label in [*reference.synonyms, *reference.defaults, *in_sets]:
            assert dataset.key_of(table, label)


@pytest.mark.parametrize(
    "difference",
    [
        f"{figure('Total Assets')} - {figure('Total Liabilities')} - {figure('Total Equity')}",
        f"{figure('Total Revenue')} - {figure('Total Cost of Revenue')} - {figure('Gross Profit')}",
        f"{figure('Net Income')} / {figure('Diluted Weighted Average Shares')}"
        f" - {figure('Diluted EPS')}",
        f"""CASE WHEN fiscal_quarter IS NULL THEN {figure("Total Revenue")} - (
            SELECT SUM({figure("Total Revenue").replace("p.", "q.")}) FROM fin_period q
            WHERE (q.company_id, q.fiscal_year) = (p.company_id, p.fiscal_year) AND q.fiscal_quarter
        ) END""",
    ],
    ids=["balance sheet", "gross profit", "EPS", "quarters make the year"],
)
def test_the_statements_add_up(demo_home, difference):
    sql = f"SELECT COUNT(d), MAX(ABS(d)) FROM (SELECT {difference} AS d FROM fin_period p)"
    ((checked, largest),) = rows(demo_url("financials", demo_home), sql)
    assert checked > 300
    assert largest < 0.0051


def test_a_days_prices_lie_between_its_low_and_high(demo_home):
    sql = """SELECT MIN(0 < price_low AND price_low <= MIN(price_open, price_close)
             AND MAX(price_open, price_close) <= price_high) FROM price_equity"""
    assert rows(demo_url("financials", demo_home), sql) == [(1,)]


def test_every_type_of_deal_occurs_and_every_size_has_a_rate(demo_home):
    sql = """SELECT COUNT(DISTINCT transaction_type_id), COUNT(DISTINCT d.currency_id),
                    COUNT(transaction_size) = COUNT(price_close), COUNT(transaction_size) < COUNT(*)
             FROM deal d LEFT JOIN exchange_rate r ON r.currency_id = d.currency_id AND price_date =
               PRINTF('%04d-%02d-%02d', announced_year, announced_month, announced_day)"""
    assert rows(demo_url("transactions", demo_home), sql) == [(4, 7, 1, 1)]
