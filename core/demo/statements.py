"""Financial statements that add up: quarters to years, and liabilities and equity to assets."""

import calendar
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from sqlchord.core.demo.listed import Listed
from sqlchord.core.demo.tables import LABELS, Tables
from sqlchord.core.demo.world import usual_rate

FIRST_YEAR = 2019
FIRST_QUARTERLY_YEAR = 2022
LAST_PERIOD_END = date(2026, 5, 31)

_SHARES = "Diluted Weighted Average Shares"
_UNITS = {
    _SHARES: "Millions of Shares",
    "Diluted EPS": "Per Share",
    "Dividends per Share": "Per Share",
    "EarningsPerShareBasic": "Per Share",
}
STANDARDIZED_ITEMS = (
    *("Total Revenue", "Total Cost of Revenue", "Gross Profit", "R&D Expense"),
    *("Operating Income", "Net Income", "Diluted EPS", _SHARES, "Dividends per Share"),
    *("Cash from Operations", "Capital Expenditure", "Dividends Paid"),
    *("Repurchase of Common Stock", "Cash and Equivalents", "Total Assets"),
    *("Total Liabilities", "Long-Term Debt", "Total Equity"),
)
SOURCE = "Invented for the demo"

# By item, in millions of the reporting currency.
Figures = dict[str, float]


@dataclass(frozen=True)
class Period:
    year: int
    quarter: int | None
    end: date
    flows: Figures
    balances: Figures
    shares: float


def simulate_quarters(company: Listed, chance: random.Random) -> list[Period]:
    revenue = company.revenue * usual_rate(company.currency) / 4
    equity = revenue * chance.uniform(2, 3.5)
    shares = company.revenue / chance.uniform(15, 45)
    leverage = 9 if "Banks" in company.industry else chance.uniform(0.7, 1.8)
    gross_margin = min(0.85, max(company.margin, 0.05) + chance.uniform(0.2, 0.35))
    payout = 0 if company.growth > 0.28 or company.margin < 0.02 else chance.uniform(0.15, 0.4)
    quarters, growth, margin = [], company.growth, company.margin
    for year, quarter, end in _fiscal_quarters(company.year_end_month):
        if quarter == 1:
            growth = company.growth + chance.gauss(0, 0.05)
            margin = company.margin + chance.gauss(0, 0.025)
        revenue *= (1 + growth) ** 0.25
        sales = revenue * chance.uniform(0.96, 1.04)
        flows = _flows(company, sales, gross_margin, margin + chance.gauss(0, 0.01), payout)
        equity += flows["Net Income"] + flows["ShareBasedCompensation"]
        equity -= flows["Dividends Paid"] + flows["Repurchase of Common Stock"]
        shares *= 0.997 if flows["Repurchase of Common Stock"] else 1.002
        balances = _balances(sales, equity, leverage * chance.uniform(0.95, 1.05))
        quarters.append(Period(year, quarter, end, flows, balances, round(shares, 1)))
    return quarters


def add_statements(tables: Tables, company: Listed, key: int, quarters: list[Period]) -> None:
    recent = [quarter for quarter in quarters if quarter.year >= FIRST_QUARTERLY_YEAR]
    for period_type, periods in (("Annual", list(_years(quarters))), ("Quarterly", recent)):
        for period in periods:
            period_key = tables.add(
                "fin_period",
                company_id=key,
                period_type_id=tables.key("period_type", period_type),
                currency_id=tables.key("currency", company.currency),
                fiscal_year=period.year,
                fiscal_quarter=period.quarter,
                period_end_date=period.end.isoformat(),
                latest_period_flag=int(period is periods[-1]),
            )
            for item, value in _published(company, period).items():
                tables.append(
                    "financial_data",
                    financial_period_id=period_key,
                    data_item_id=tables.key("data_item", item),
                    data_item_value=round(value, 2),
                    unit_type_id=tables.key("unit_type", _UNITS.get(item, "Millions")),
                    data_source_id=tables.key("data_source", SOURCE),
                )


def _fiscal_quarters(year_end_month: int) -> Iterator[tuple[int, int, date]]:
    for fiscal_year in range(FIRST_YEAR, LAST_PERIOD_END.year + 2):
        for quarter in (1, 2, 3, 4):
            year, month = divmod(fiscal_year * 12 + year_end_month - 1 - 3 * (4 - quarter), 12)
            end = date(year, month + 1, calendar.monthrange(year, month + 1)[1])
            if end <= LAST_PERIOD_END:
                yield fiscal_year, quarter, end


def _flows(company: Listed, sales: float, gross: float, margin: float, payout: float) -> Figures:
    revenue, gross_profit, operating = (round(sales * share) for share in (1, gross, margin))
    expenses = gross_profit - operating
    researches = company.sector in ("Information Technology", "Health Care")
    research = round(expenses * 0.45) if researches else 0
    tax = round(max(operating, 0) * 0.19)
    net_income = operating - tax
    return {
        "Total Revenue": revenue,
        "Revenues": revenue,
        "Total Cost of Revenue": revenue - gross_profit,
        "Gross Profit": gross_profit,
        "GrossProfit": gross_profit,
        "OperatingExpenses": expenses,
        "R&D Expense": research,
        "SellingGeneralAndAdministrativeExpense": expenses - research,
        "GeneralAndAdministrativeExpense": round((expenses - research) * 0.35),
        "Operating Income": operating,
        "IncomeTaxExpenseBenefit": tax,
        "Net Income": net_income,
        "ShareBasedCompensation": round(expenses * 0.08),
        "Cash from Operations": net_income + round(expenses * 0.08 + sales * 0.05),
        "Capital Expenditure": round(sales * gross * 0.14),
        "Dividends Paid": round(max(net_income, 0) * payout),
        "Repurchase of Common Stock": round(max(net_income, 0) * (0.7 - payout)),
    }


def _balances(sales: float, equity: float, leverage: float) -> Figures:
    liabilities = round(equity * leverage)
    assets = liabilities + round(equity)
    return {
        "Total Assets": assets,
        "Total Liabilities": liabilities,
        "Total Equity": round(equity),
        "Cash and Equivalents": round(assets * 0.12),
        "AccountsReceivableNetCurrent": round(min(sales * 0.5, assets * 0.12)),
        "InventoryNet": round(min(sales * 0.35, assets * 0.1)),
        "AssetsCurrent": round(assets * 0.38),
        "PropertyPlantAndEquipmentNet": round(assets * 0.3),
        "Goodwill": round(assets * 0.15),
        "AccountsPayableCurrent": round(liabilities * 0.15),
        "LiabilitiesCurrent": round(liabilities * 0.4),
        "Long-Term Debt": round(liabilities * 0.45),
        "RetainedEarningsAccumulatedDeficit": round(equity * 0.7),
    }


def _years(quarters: list[Period]) -> Iterator[Period]:
    for start in range(0, len(quarters) - 3, 4):
        year = quarters[start : start + 4]
        last = year[-1]
        flows = {item: sum(quarter.flows[item] for quarter in year) for item in last.flows}
        shares = round(sum(quarter.shares for quarter in year) / 4, 1)
        yield Period(last.year, None, last.end, flows, last.balances, shares)


def _published(company: Listed, period: Period) -> Figures:
    figures = {
        **period.flows,
        **period.balances,
        _SHARES: period.shares,
        "Diluted EPS": period.flows["Net Income"] / period.shares,
        "EarningsPerShareBasic": period.flows["Net Income"] / (period.shares * 0.99),
        "Dividends per Share": period.flows["Dividends Paid"] / period.shares,
    }
    # As in real filings there are gaps: a company does not report a line that it lacks.
    left_out = set(LABELS["reported_items"]) if period.quarter else set()
    left_out |= {item for item in figures if not figures[item] and "Income" not in item}
    if company.sector == "Financials":
        left_out |= {"Total Cost of Revenue", "Gross Profit", "GrossProfit", "InventoryNet"}
    return {item: value for item, value in figures.items() if item not in left_out}
