"""Writing companies and deals into the tables of the transactions demo."""

from collections.abc import Sequence
from datetime import date

from sqlchord.core.demo.tables import LABELS, Tables
from sqlchord.core.demo.world import place_of

CURRENCIES = ("USD", "EUR", "GBP", "JPY", "CAD", "AUD", "SEK")

_ROUND, _ACQUISITION = "Private Placement (Funding Round)", "Merger/Acquisition"
_LISTING, _FAILURE = "Initial Public Offering", "Bank Failure (FDIC Receivership)"
# By type of deal: the other party's role, and its tie to the subject.
_PARTIES = {
    _ROUND: ("Investor", "Investor - Portfolio Company"),
    _ACQUISITION: ("Buyer", "Acquirer - Target"),
    _FAILURE: ("Assuming Institution", "Successor - Failed Bank"),
}
_EXCHANGES = {
    "AMEX": "NYSE Amex",
    "ASX": "Australian Securities Exchange",
    "LSE": "London Stock Exchange",
    "NASDAQ": "Nasdaq Stock Market",
    "NYSE": "New York Stock Exchange",
    "OTC": "US Over-the-Counter Markets",
    "TSX": "Toronto Stock Exchange",
}
_ROUND_TYPES = (
    *("Seed/Angel", "Series A", "Series B", "Series C or Later", "Venture (Series Unspecified)"),
    *("Private Equity", "Post-IPO", "Crowdfunding", "Other (Debt, Grant, Convertible)"),
)


class Ledger:
    """Companies go by name. "Name (note)" tells namesakes apart, and is stored as "Name"."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._companies: dict[str, dict[str, object]] = {}
        self._ties: dict[tuple[str, str, str], int] = {}
        self._add_places()
        self._add_kinds()

    def add_company(
        self, name: str, industry: str | None, city: str | None, founded: int, ticker: str = ""
    ) -> None:
        key = self._tables.key
        place = place_of(city) if city else None
        self._tables.add(
            "company",
            name,
            company_name=name.partition(" (")[0],
            ticker_symbol=ticker or None,
            industry_id=key("industry", industry),
            country_id=key("country", place.country if place else None),
            state_id=key("state", place.state if place else None),
            city=city,
            year_founded=founded,
        )
        self._companies[name] = self._tables.rows["company"][-1]
        self.set_status(name, "Publicly Listed" if ticker else "Operating")

    def set_status(self, company: str, status: str) -> None:
        self._companies[company]["company_status_id"] = self._tables.key("company_status", status)

    def add_round(
        self, company: str, day: date, stage: str, dollars: float | None, investors: Sequence[str]
    ) -> None:
        stage_key = self._tables.key("round_type", stage)
        self._add_deal(_ROUND, company, day, investors, dollars, round_type_id=stage_key)

    def add_acquisition(
        self,
        company: str,
        day: date,
        buyer: str,
        price: float | None,
        currency: str,
        status: str,
        paid_with: str | None,
    ) -> None:
        terms = {"consideration_type_id": self._tables.key("consideration_type", paid_with)}
        self._add_deal(_ACQUISITION, company, day, [buyer], price, currency, status, **terms)
        if status != "Cancelled":
            self.set_status(company, "Acquired")

    def add_listing(self, company: str, day: date, dollars: float | None, exchange: str) -> None:
        exchange_key = self._tables.key("stock_exchange", exchange)
        self._add_deal(_LISTING, company, day, [], dollars, stock_exchange_id=exchange_key)
        self.set_status(company, "Publicly Listed")

    def add_failure(self, bank: str, day: date, successor: str | None) -> None:
        self._add_deal(_FAILURE, bank, day, [successor] if successor else [], None)
        self.set_status(bank, "Out of Business")

    def _add_deal(
        self,
        kind: str,
        company: str,
        day: date,
        parties: Sequence[str],
        size: float | None,
        currency: str = "USD",
        status: str = "Closed",
        /,
        **terms: int | None,
    ) -> None:
        key = self._tables.key
        deal = self._tables.add(
            "deal",
            company_id=key("company", company),
            transaction_type_id=key("transaction_type", kind),
            status_id=key("transaction_status", status),
            announced_year=day.year,
            announced_month=day.month,
            announced_day=day.day,
            transaction_size=size,
            currency_id=key("currency", currency if size else None),
            **terms,
        )
        for party in parties:
            role, tie = _PARTIES[kind]
            self._tables.add(
                "transaction_company_rel",
                transaction_id=deal,
                company_rel_id=self._tie(party, company, tie),
                transaction_rel_type_id=key("transaction_rel_type", role),
            )

    def _tie(self, party: str, company: str, tie: str) -> int:
        if (party, company, tie) not in self._ties:
            self._ties[party, company, tie] = self._tables.add(
                "company_rel",
                company_id=self._tables.key("company", party),
                company_id2=self._tables.key("company", company),
                company_rel_type_id=self._tables.key("company_rel_type", tie),
            )
        return self._ties[party, company, tie]

    def _add_places(self) -> None:
        tables = self._tables
        regions = sorted({region for *_, region in LABELS["countries"].values()})
        tables.add_labels("region", "region_name", regions)
        for code, (name, long_code, region) in LABELS["countries"].items():
            codes = {"iso_country2": code, "iso_country3": long_code}
            region_key = tables.key("region", region)
            tables.add("country", code, country_name=name, region_id=region_key, **codes)
        home = tables.key("country", "US")
        for code, name in LABELS["states"].items():
            tables.add("state", code, state_name=name, abbreviation=code, country_id=home)
        for code in CURRENCIES:
            tables.add("currency", code, currency_name=LABELS["currencies"][code][0], iso_code=code)
        for symbol, name in _EXCHANGES.items():
            tables.add("stock_exchange", symbol, stock_exchange_name=name, exchange_symbol=symbol)

    def _add_kinds(self) -> None:
        for table, labels in {
            "industry": LABELS["deal_industries"],
            "company_status": ("Operating", "Acquired", "Publicly Listed", "Out of Business"),
            "transaction_type": (_ROUND, _ACQUISITION, _LISTING, _FAILURE),
            "round_type": _ROUND_TYPES,
            "consideration_type": ("Cash", "Stock", "Cash and Stock"),
            "transaction_rel_type": [role for role, _ in _PARTIES.values()],
            "company_rel_type": [tie for _, tie in _PARTIES.values()],
        }.items():
            self._tables.add_labels(table, f"{table}_name", labels)
        statuses = ("Announced", "Closed", "Cancelled")
        self._tables.add_labels("transaction_status", "status_name", statuses)
