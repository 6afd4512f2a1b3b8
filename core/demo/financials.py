"""The demo of the `financials` pack."""

from datetime import date

from sqlchord.core.demo.listed import SECTOR_OF, Listed, listed_companies
from sqlchord.core.demo.markets import NASDAQ, NYSE, add_market_data
from sqlchord.core.demo.statements import (
    FIRST_YEAR,
    SOURCE,
    STANDARDIZED_ITEMS,
    add_statements,
    simulate_quarters,
)
from sqlchord.core.demo.tables import LABELS, Tables
from sqlchord.core.demo.world import add_exchange_rates

_INDEXES = {"S&P": "S&P 500", "Dow": "Dow Jones Industrial Average", "NDX": "Nasdaq-100"}
_G10 = {"AUD", "CAD", "CHF", "EUR", "GBP", "JPY", "NOK", "SEK", "USD"}
_FILERS = ("Large accelerated filer", "Accelerated filer", "Non-accelerated filer")
# One reporting currency has no rate, so that its company drops out of dollar comparisons.
_WITHOUT_RATE = "TWD"


def fill_financials(tables: Tables) -> None:
    _add_places(tables)
    _add_classes(tables)
    _add_items(tables)
    quoted = [code for code in LABELS["currencies"] if code != _WITHOUT_RATE]
    add_exchange_rates(tables, quoted, date(FIRST_YEAR, 1, 1))
    for company in listed_companies(tables.random):
        key = _add_company(tables, company)
        _add_names(tables, company, key)
        _add_memberships(tables, company, key)
        quarters = simulate_quarters(company, tables.random)
        add_market_data(tables, company, key, quarters)
        if company.is_covered:
            add_statements(tables, company, key, quarters)


def _add_places(tables: Tables) -> None:
    for code, (name, *_) in LABELS["countries"].items():
        tables.add("country", code, country_name=name, iso_code=code)
    home = tables.key("country", "US")
    for code, name in LABELS["states"].items():
        tables.add("state", code, country_id=home, state_name=name, state_code=code)
    for code, (name, _) in LABELS["currencies"].items():
        major = int(code in _G10)
        tables.add("currency", code, currency_name=name, iso_code=code, major_currency_flag=major)
    for name in (NYSE, NASDAQ, "NYSE American", "Cboe", "Over the Counter"):
        tables.add("exchange", name, exchange_name=name, country_id=home)


def _add_classes(tables: Tables) -> None:
    tables.add_labels("sector", "sector_name", LABELS["sectors"])
    for name, sector in SECTOR_OF.items():
        tables.add("industry", name, sector_id=tables.key("sector", sector), industry_name=name)
    for industry, (code, description) in LABELS["sic_classes"].items():
        tables.add("sic_class", industry, sic_code=code, sic_description=description)
    tables.add_labels("filer_category", "filer_category_name", _FILERS)
    tables.add_labels("market_index", "index_name", _INDEXES.values())
    kinds = ["Common Equity", "Preferred Stock", "Depositary Receipt", "Exchange-Traded Debt"]
    tables.add_labels("security_type", "security_type_name", [*kinds, "Warrant", "Unit", "Right"])


def _add_items(tables: Tables) -> None:
    tables.add_labels("period_type", "period_type_name", ["Annual", "Quarterly"])
    units = ["Millions", "Millions of Shares", "Per Share", "Ratio"]
    tables.add_labels("unit_type", "unit_type_name", units)
    tables.add_labels("data_source", "data_source_name", [SOURCE])
    for name in STANDARDIZED_ITEMS:
        tables.add("data_item", name, data_item_name=name, standardized_flag=1)
    for tag, name in LABELS["reported_items"].items():
        tables.add("data_item", tag, data_item_name=name, xbrl_tag=tag, standardized_flag=0)


def _add_company(tables: Tables, company: Listed) -> int:
    place = company.place
    chartered_in = place.state and tables.random.choice(["DE", "DE", place.state])
    sic_class = company.industry if company.industry in LABELS["sic_classes"] else None
    return tables.add(
        "company",
        company_name=company.name,
        # Above any number that the SEC has given out.
        cik=tables.random.randrange(90_000_000, 100_000_000),
        city=place.city.upper(),
        state_id=tables.key("state", place.state),
        country_id=tables.key("country", place.country),
        incorporation_state_id=tables.key("state", chartered_in),
        incorporation_country_id=tables.key("country", place.country),
        industry_id=tables.key("industry", company.industry if company.in_sp500 else None),
        sic_class_id=tables.key("sic_class", sic_class),
        filer_category_id=tables.key("filer_category", _FILERS[0 if company.is_covered else 1]),
        year_founded=company.founded if company.in_sp500 else None,
    )


def _add_names(tables: Tables, company: Listed, key: int) -> None:
    if name := company.everyday_name:
        tables.add("company_alias", company_id=key, alias_name=name, former_name_flag=0)
    if name := company.former_name:
        tables.add(
            "company_alias",
            company_id=key,
            alias_name=name,
            former_name_flag=1,
            start_date=f"{max(company.founded, 1994)}-03-01",
            end_date=f"{tables.random.randint(2015, 2022)}-10-15",
        )


def _add_memberships(tables: Tables, company: Listed, key: int) -> None:
    for index in company.indexes.split():
        year = tables.random.randint(max(company.founded + 8, 1990), 2025)
        added = date(year, tables.random.choice([3, 6, 9, 12]), 20)
        tables.append(
            "index_member",
            market_index_id=tables.key("market_index", _INDEXES[index]),
            company_id=key,
            date_added=str(added) if index == "S&P" else None,
        )
