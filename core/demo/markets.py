"""Securities, prices and market caps that follow each company's earnings."""

import math
from bisect import bisect
from datetime import date

from sqlchord.core.demo.listed import Listed
from sqlchord.core.demo.statements import Period
from sqlchord.core.demo.tables import Tables
from sqlchord.core.demo.world import days, is_trading_day, usual_rate

FIRST_MARKET_CAP = date(2022, 12, 30)
FIRST_PRICE = date(2023, 12, 29)
NYSE, NASDAQ = "New York Stock Exchange", "Nasdaq Stock Market"

_TRADING_DAYS = list(filter(is_trading_day, days(FIRST_MARKET_CAP)))
_MONTH_ENDS = set({(day.year, day.month): day for day in _TRADING_DAYS}.values())
# By the main ticker: a second share class, preferred stock, and a move between exchanges.
_SECOND_CLASS = {"NMBA": "NMBC", "FZBK": "FZBK-B"}
_PREFERRED = {"ALDMS": "ALDMS-PA"}
_LEFT_NYSE = {"VNTM"}


def add_market_data(tables: Tables, company: Listed, key: int, quarters: list[Period]) -> None:
    listings = _add_securities(tables, company, key)
    ends = [quarter.end for quarter in quarters]
    multiple = (2 + 60 * max(company.growth, 0)) * 0.1 + 17 * max(company.margin, 0.02)
    to_dollars = 1 / usual_rate(company.currency)
    close = 0.0
    for day in _TRADING_DAYS:
        known = quarters[: bisect(ends, day)]
        sales = sum(quarter.flows["Total Revenue"] for quarter in known[-4:]) * to_dollars
        fair = sales * multiple / known[-1].shares
        before = close or fair
        close = before * (fair / before) ** 0.006 * math.exp(tables.random.gauss(0, 0.016))
        if day in _MONTH_ENDS:
            cap = round(round(close, 2) * known[-1].shares, 2)
            tables.append("market_cap", company_id=key, pricing_date=str(day), market_cap=cap)
        if company.is_covered and day >= FIRST_PRICE:
            for listing, ratio in listings.items():
                _add_price(tables, listing, day, before * ratio, close * ratio, known[-1].shares)


def _add_price(
    tables: Tables, listing: int, day: date, before: float, close: float, shares: float
) -> None:
    chance = tables.random.random
    opening = before + (close - before) * chance() / 2
    tables.append(
        "price_equity",
        trading_item_id=listing,
        pricing_date=str(day),
        price_open=round(opening, 2),
        price_high=round(max(opening, close) * (1 + chance() / 80), 2),
        price_low=round(min(opening, close) * (1 - chance() / 80), 2),
        price_close=round(close, 2),
        volume=round(shares * 3_000 * (1 + chance() + 60 * abs(close / before - 1))),
    )


def _add_securities(tables: Tables, company: Listed, key: int) -> dict[int, float]:
    """The listings that have prices, each with its price as a share of the main one's."""
    exchange = NASDAQ if "NDX" in company.indexes or not company.is_covered else NYSE

    def add_security(kind: str, title: str, primary: bool) -> int:
        return tables.add(
            "security",
            company_id=key,
            security_type_id=tables.key("security_type", kind),
            security_name=f"{company.name} {title}",
            primary_flag=int(primary),
        )

    def add_listing(security: int, ticker: str, venue: str = exchange) -> int:
        return tables.add(
            "trading_item",
            security_id=security,
            exchange_id=tables.key("exchange", venue),
            currency_id=tables.key("currency", "USD"),
            ticker_symbol=ticker,
            primary_flag=int(venue == exchange),
        )

    second_class = _SECOND_CLASS.get(company.ticker)
    if company.currency != "USD":
        main = add_security("Depositary Receipt", "American Depositary Shares", True)
    else:
        title = "Class A Common Stock" if second_class else "Common Stock"
        main = add_security("Common Equity", title, True)
    listings = {add_listing(main, company.ticker): 1.0}
    if second_class:
        other = add_security("Common Equity", f"Class {second_class[-1]} Common Stock", False)
        listings[add_listing(other, second_class)] = 0.97
    if preferred := _PREFERRED.get(company.ticker):
        add_listing(add_security("Preferred Stock", "Preferred Stock Series A", False), preferred)
    if company.ticker in _LEFT_NYSE:
        add_listing(main, company.ticker, NYSE)
    return listings
