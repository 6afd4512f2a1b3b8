"""The sentence, the warnings and the chart."""

import re
import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlchord.configs.settings import Settings
from sqlchord.core.artifacts import Output
from sqlchord.core.datasets import open_dataset
from sqlchord.core.insight.chart import chart_of
from sqlchord.core.insight.sentence import sentence_of
from sqlchord.core.insight.units import amount
from sqlchord.core.insight.warnings import warnings_of
from tests.answers.results import COMPANY, YEAR, described, money, result
from tests.planner.asking import ask

SIZES = {"": 1, "million": 10**6, "billion": 10**9, "trillion": 10**12}
REVENUE = money("revenue")


def worth(words):
    digits, size = re.search(r"([\d,.]*\d) ?(\w+illion|)", words).groups()
    return Decimal(digits.replace(",", "")) * SIZES[size] * (-1 if words[0] == "-" else 1)


def warned(*terms, **outline):
    return [reading.meaning for reading in warnings_of(result(*terms, **outline))]


@pytest.mark.parametrize(
    ("number", "output", "said"),
    [
        (4212.4, REVENUE, "$4.21 billion"),
        (999.96, REVENUE, "$1 billion"),
        (-0.5, REVENUE, "-$500,000"),
        (31922657, money("x", "JPY"), "JPY 31.9 trillion"),
        (12.5, money("x", "Florin"), "12.5 million Florin"),
        (12.5, money("x", None), "12.5 million"),
        (4.3, money("x", "EUR", unit="price", scale=1), "€4.30"),
        (0.00012345, money("x", unit="price", scale=1), "$0.00012345"),
        (23.14, Output(column="x", kind="measure", unit="percent"), "23.1%"),
        (-1.5, Output(column="x", kind="change", unit="points"), "-1.5 percentage points"),
        (1234567, Output(column="x", kind="total", unit="count"), "1,234,567"),
        (0.004321, Output(column="x", kind="number"), "0.004321"),
    ],
)
def test_a_figure_is_written_with_its_unit(number, output, said):
    assert amount(number, output) == said


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(1e-6, 1e12), st.sampled_from([1, -1]), st.sampled_from([1, 1000, 10**6]))
def test_money_reads_back_within_its_rounding(size, sign, scale):
    said = amount(sign * size, money("x", scale=scale))
    assert float(worth(said)) == pytest.approx(sign * size * scale, rel=0.005)


@pytest.mark.parametrize(
    ("question", "pattern", "scale"),
    [
        ("Quillfeather revenue 2024", r"revenue in fiscal 2024 was \$(.+)\.$", 10**6),
        ("kazehana revenue 2024 in yen", r"was JPY (.+)\.$", 10**6),
        ("kazehana revenue 2024 in reporting currency", r"was JPY (.+)\.$", 10**6),
        ("kazehana revenue 2024 in EUR", r"was €(.+)\.$", 10**6),
        ("tessaly share price on July 4th 2025", r"on 3 July 2025 was \$(.+)\.$", 1),
        ("jadecrane net margin 2024", r"was (.+)%\.$", 1),
        ("kazehana revenue growth 2024", r"rose (.+)%, from JPY .* to JPY", 1),
        ("top 5 companies by market cap", r"highest market cap on .*?, \$(.+?), followed", 10**6),
        ("how many days did tessaly close above $700 last year", r"number of days is (\d+)", 1),
        ("how many years did ironquay lose money", r"number of fiscal years is (\d+)", 1),
        ("how many companies had losses over $10m in 2024", r"number of companies is (\d+)", 1),
    ],
)
def test_the_planners_sentence_has_the_first_rows_figure(financials, question, pattern, scale):
    answer = ask(financials, question)
    said = re.search(pattern, answer.summary)
    assert said, answer.summary
    assert float(worth(said[1])) == pytest.approx(answer.rows[0][-1] * scale, rel=0.005)


def test_an_event_has_its_own_currency_and_noun(transactions):
    price = ask(transactions, "kettlequick takeover price in the original currency")
    assert price.rows[0][-1] == 340_000_000
    assert price.summary.endswith("the size was £340 million.")
    assert "number of bank failures went" in ask(transactions, "bank failures by year").summary


def test_a_drafted_packs_columns_are_figures_and_years(cli, tmp_path):
    with closing(sqlite3.connect(tmp_path / "ships.sqlite")) as database:
        database.executescript("""
            CREATE TABLE ship (ship_id INTEGER PRIMARY KEY, name TEXT, year INT, tonnage REAL);
            INSERT INTO ship VALUES
                (1, 'Wren', 2020, 12000), (2, 'Tern', 2020, 30000), (3, 'Skua', 2021, 15000);
        """)
    url = f"sqlite:///{tmp_path / 'ships.sqlite'}"
    cli("init", url, "--out", tmp_path / "ships")
    ships = open_dataset(Settings(dataset=str(tmp_path / "ships"), database_url=url))
    assert ask(ships, "top 2 ships by tonnage").summary == (
        "Of these 2 ships, Tern had the highest tonnage, 30,000, followed by Skua with 15,000."
    )
    assert ask(ships, "average tonnage by year").summary == (
        "The average tonnage went from 21,000 in 2020 to 15,000 in 2021."
    )


def test_figures_in_different_currencies_are_not_compared(financials):
    answer = ask(financials, "kazehana vs tessaly revenue 2024 in reporting currency")
    assert answer.summary.endswith("so they are not compared.")
    assert answer.chart is None


ITEM = """
    SELECT {} FROM financial_data d JOIN fin_period p USING (financial_period_id)
    JOIN company c ON c.company_id = p.company_id JOIN currency u ON u.currency_id = p.currency_id
    JOIN exchange_rate r ON r.currency_id = p.currency_id AND r.price_date = p.period_end_date
    WHERE d.data_item_id = KEY('data_item', 'Total Revenue') AND p.fiscal_year = 2024
    AND p.period_type_id = KEY('period_type', 'Annual') AND c.company_name = 'Kazehana Motor Corp'
"""


@pytest.mark.parametrize(
    ("columns", "said"),
    [
        ("d.data_item_value / r.price_close AS v", "V: $243 billion."),
        ("u.currency_name AS ccy, d.data_item_value AS v", "Ccy: Yen; v: JPY 31.9 trillion."),
        ("d.data_item_value", "Revenue: 31.9 trillion."),
        ("SUM(d.data_item_value / r.price_close)", "Value: $243 billion."),
        ("COUNT(*)", "Count: 1."),
        ("d.data_item_value + d.data_item_value AS v", "V: 63.8 trillion."),
        ("d.data_item_value - d.data_item_value / r.price_close AS v", "V: 31,679,826.73."),
        # A name proves nothing, and arithmetic may change the unit.
        ("d.data_item_value AS revenue_usd", "Revenue usd: 31.9 trillion."),
        ("d.data_item_value / 1000000 AS usd_millions", "Usd millions: 31.92."),
        ("ROUND(d.data_item_value * r.price_close / 1e9) AS v", "V: 4."),
    ],
)
def test_other_sql_has_only_the_units_that_its_columns_lead_back_to(financials, columns, said):
    assert described(financials, ITEM.format(columns)).summary == said


@pytest.mark.parametrize(
    ("order", "said"),
    [
        ("n DESC", "the highest n was 92 in fiscal 2019, followed by 2"),
        ("2", "the lowest n was 2 in fiscal 2027, followed by 92"),
        ("COUNT(*)", "the lowest n was 2 in fiscal 2027, followed by 92"),
        ("fiscal_year DESC", "The n went from 92 in fiscal 2019 to 2 in fiscal 2027"),
    ],
)
def test_the_order_of_other_sql_says_what_matters(financials, order, said):
    sql = f"""SELECT fiscal_year, COUNT(*) AS n FROM fin_period WHERE fiscal_year IN (2019, 2027)
        GROUP BY 1 ORDER BY {order}"""
    assert said in described(financials, sql).summary


def test_money_in_a_currency_that_is_not_shown_is_warned_of(financials):
    (warning,) = described(financials, ITEM.format("SUM(d.data_item_value) AS usd")).readings
    assert warning.meaning.startswith("usd is not converted")
    converted = ITEM.format("SUM(d.data_item_value / r.price_close) AS usd")
    assert described(financials, converted).readings == []


@pytest.mark.parametrize(
    ("columns", "rows", "said"),
    [
        (["n"], [], "Nothing matched."),
        (["total"], [[None]], "Nothing matched."),
        (
            [COMPANY, YEAR, REVENUE],
            [("Acme", 2024, 300), ("Acme", 2023, 500), ("Acme", 2022, 400)],
            "Acme's revenue fell 25%, from $400 million in fiscal 2022 to $300 million in fiscal "
            "2024, with a high of $500 million in fiscal 2023.",
        ),
        (
            [COMPANY, YEAR, REVENUE],
            [("Acme", 2023, -5), ("Acme", 2024, 10)],
            "Acme's revenue rose from -$5 million in fiscal 2023 to $10 million in fiscal 2024.",
        ),
        (
            [COMPANY, REVENUE],
            [("A", 1000.1), ("B", 1000.2), ("C", None)],
            "Of the 2 of 3 rows with a figure, B had the highest revenue, $1.0002 billion, and A "
            "the lowest, $1.0001 billion.",
        ),
        (
            ["town", "people"],
            [("A", 5), ("B", 5), ("C", 1)],
            "Of these 3 rows, A and B had the highest people, 5, and C the lowest, 1.",
        ),
        (["name", "year_founded"], [("A", 1996), ("B", 1885)], "2 rows; name: A and B."),
        (["name", "customer_id"], [("A", 12345), ("B", 7)], "2 rows; name: A and B."),
    ],
)
def test_the_sentence_suits_the_rows(columns, rows, said):
    assert sentence_of(result(columns, rows)) == said


def test_a_cut_result_has_no_highest_and_no_chart():
    cut = result([COMPANY, REVENUE], [("A", 1), ("B", 2)], truncated=True)
    assert sentence_of(cut) == "The first 2 rows of more; company: A and B."
    assert chart_of(cut) is None
    assert warnings_of(cut)[0].meaning == "The result was cut at the limit, after 2 rows."


def test_warnings():
    sizes = [(name, 10 + at) for at, name in enumerate("ABCDEF")]
    assert warned([COMPANY, REVENUE], sizes) == []
    assert warned([COMPANY, REVENUE], [*sizes, ("G", 9000)]) == [
        "The revenue of $9 billion (G) is far above the rest, of which the nearest is $15 million."
    ]
    assert warned([COMPANY, REVENUE], [(f"C{n}", 2**n) for n in range(12)]) == []
    assert warned([COMPANY, REVENUE], [*sizes, ("G", None)]) == [
        "revenue has no value in 1 of 7 rows."
    ]
    assert warned(["name", "note"], [("A", None), ("B", None), ("C", None), ("D", "x")]) == [
        "note has no value in 3 of 4 rows."
    ]
    assert warned(["name", "note"], [("A", None)]) == []
    assert warned(["name"], [("A",), ("A",)]) == ["1 of 2 rows repeat an earlier one."]
    assert warned(["name"], []) == ["The query found no rows."]


def test_the_chart_suits_the_shape():
    years = [(name, year, 1500.0) for name in "AB" for year in (2021, 2022, 2024)]
    lines = chart_of(result([COMPANY, YEAR, REVENUE], years))
    assert lines["mark"]["type"] == "line"
    assert lines["encoding"]["y"]["title"] == "Revenue (USD billions)"
    assert lines["data"]["values"][0] == {"period": "FY2021", "value": 1.5, "series": "A"}
    assert "FY2023" in lines["encoding"]["x"]["scale"]["domain"]
    assert chart_of(result([COMPANY, YEAR, REVENUE], years[:3]))["mark"]["type"] == "bar"
    bars = chart_of(result(["name", "n"], [(f"N{n}", n) for n in range(30)]))
    assert [each["value"] for each in bars["data"]["values"]] == list(range(29, 9, -1))
    assert bars["title"]["text"] == "The 20 highest of 30"
    assert chart_of(result(["name", "n"], [("A", 1)])) is None
    assert chart_of(result(["name"], [("A",), ("B",)])) is None


def test_a_long_line_keeps_its_extremes():
    days = [f"{y}-{m:02}-{d:02}" for y in (2023, 2024) for m in range(1, 13) for d in range(1, 29)]
    rows = [(day, {301: 99.0, 302: -7.0}.get(at, at % 5)) for at, day in enumerate(days)]
    values = [each["value"] for each in chart_of(result(["day", "x"], rows))["data"]["values"]]
    assert len(values) <= 240
    assert (min(values), max(values)) == (-7, 99)


CELLS = st.sampled_from(
    [
        st.none() | st.integers(-(10**400), 10**400),
        st.none() | st.floats(allow_nan=False, allow_infinity=False),
        st.integers(1990, 2030),
        st.integers(-1, 13),
        st.none() | st.dates().map(str),
        st.none() | st.booleans() | st.text(max_size=3) | st.integers(),
    ]
)
NAMES = st.sampled_from(["year", "month", "quarter", "date", "a.b[0]", "", "currency", "rank", "n"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data(), st.lists(st.tuples(NAMES, CELLS), min_size=1, max_size=4))
@pytest.mark.slow
def test_no_result_breaks_insight(data, columns):
    rows = data.draw(st.lists(st.tuples(*(cells for _, cells in columns)), max_size=8))
    understood = result([name for name, _ in columns], rows)
    assert sentence_of(understood).endswith(".")
    assert all(each.meaning.endswith(".") for each in warnings_of(understood))
    chart = chart_of(understood)
    assert chart is None or 2 <= len(chart["data"]["values"]) <= len(rows) * len(columns)
