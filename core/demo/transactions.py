"""The demo of the `transactions` pack: startups that raise money, then sell, list or fold."""

import random
from datetime import date, timedelta
from pathlib import Path

import yaml

from sqlchord.core.demo.ledger import CURRENCIES, Ledger
from sqlchord.core.demo.tables import LABELS, Tables
from sqlchord.core.demo.world import (
    LAST_DAY,
    add_exchange_rates,
    coined_words,
    place_of,
    usual_rate,
)

FIRST_DAY = date(2008, 1, 1)
STARTUPS = 1_000
FAILED_BANKS = 70

# Each stage, with the usual size of its round in dollars.
_LADDER = (
    ("Seed/Angel", 1e6),
    ("Series A", 6e6),
    ("Series B", 18e6),
    ("Series C or Later", 45e6),
    ("Series C or Later", 90e6),
    ("Private Equity", 150e6),
)
_SIDE_ROUNDS = ("Venture (Series Unspecified)", "Other (Debt, Grant, Convertible)", "Crowdfunding")
_HOME_EXCHANGES = {"AU": "ASX", "CA": "TSX", "GB": "LSE"}


def fill_transactions(tables: Tables) -> None:
    ledger = Ledger(tables)
    add_exchange_rates(tables, CURRENCIES, FIRST_DAY)
    cast = yaml.safe_load((Path(__file__).parent / "dealmakers.yaml").read_text(encoding="utf-8"))
    for group in ("buyers", "investors", "banks", "others"):
        for company in cast[group]:
            ledger.add_company(*company)
    for deal in cast["rounds"]:
        ledger.add_round(*deal)
    for deal in cast["acquisitions"]:
        ledger.add_acquisition(*deal)
    for deal in cast["listings"]:
        ledger.add_listing(*deal)
    for deal in cast["failures"]:
        ledger.add_failure(*deal)
    for name in cast["out_of_business"]:
        ledger.set_status(name, "Out of Business")

    buyers, investors, banks = ([c[0] for c in cast[g]] for g in ("buyers", "investors", "banks"))
    market = _Market(ledger, tables.random, [*buyers, "Ombrelle"], investors)
    words = coined_words(tables.random)
    for _ in range(STARTUPS):
        market.add_startup(next(words))
    for _ in range(FAILED_BANKS):
        market.add_failed_bank(f"{next(words)} Community Bank", banks)


class _Market:
    def __init__(
        self, ledger: Ledger, chance: random.Random, buyers: list[str], investors: list[str]
    ) -> None:
        self._ledger = ledger
        self._chance = chance
        self._buyers = buyers
        self._investors = investors
        cities = [city for city in LABELS["other_cities"] if place_of(city).currency in CURRENCIES]
        self._cities = [*LABELS["us_cities"], *["San Francisco", "New York", "Boston"] * 5, *cities]

    def add_startup(self, name: str) -> None:
        chance = self._chance
        industries: dict[str, int] = LABELS["deal_industries"]
        (industry,) = chance.choices(list(industries), list(industries.values()))
        city = chance.choice(self._cities)
        day = FIRST_DAY + timedelta(chance.randrange((LAST_DAY - FIRST_DAY).days))
        # As in real deal data, some companies have no profile.
        known = chance.random() < 0.94
        founded = day.year - chance.randrange(3)
        self._ledger.add_company(
            name, industry if known else None, city if known else None, founded
        )
        raised = 0.0
        for stage, usual in _LADDER:
            raised += self._add_round(name, day, stage, usual)
            day += timedelta(chance.randint(240, 720))
            if day > LAST_DAY:
                return
            if chance.random() < 0.42:
                break
        fate = chance.random()
        if fate < 0.5:
            self._sell(name, day, city, raised)
        elif fate < 0.8 and raised > 40e6:
            self._float(name, day, city, raised)
        elif fate < 0.7:
            self._ledger.set_status(name, "Out of Business")

    def add_failed_bank(self, name: str, successors: list[str]) -> None:
        chance = self._chance
        city = chance.choice([*LABELS["us_cities"], *["Atlanta", "Miami", "Chicago"] * 4])
        self._ledger.add_company(name, "Banks and Thrifts", city, chance.randint(1900, 2005))
        year = chance.choice([*range(2008, 2026), *[2009, 2010, 2011] * 6])
        day = date(year, chance.randint(1, 12), chance.randint(1, 28))
        self._ledger.add_failure(name, day, chance.choice([*successors * 3, None]))

    def _add_round(self, name: str, day: date, stage: str, usual: float) -> float:
        chance = self._chance
        size = self._amount(usual)
        stage = chance.choice(_SIDE_ROUNDS) if chance.random() < 0.12 else stage
        investors = sorted({self._favouring_first(self._investors) for _ in range(3)})
        investors = chance.sample(investors, chance.randint(0, len(investors)))
        self._ledger.add_round(name, day, stage, size if chance.random() < 0.9 else None, investors)
        return size

    def _sell(self, name: str, day: date, city: str, raised: float) -> None:
        chance = self._chance
        currency = place_of(city).currency
        price = self._amount((raised * 5 + 10e6) * usual_rate(currency))
        disclosed = chance.random() < 0.6
        self._ledger.add_acquisition(
            name,
            day,
            self._favouring_first(self._buyers),
            price if disclosed else None,
            currency,
            chance.choices(["Closed", "Announced", "Cancelled"], [75, 23, 2])[0],
            chance.choice(["Cash", "Cash", "Stock", "Cash and Stock"]) if disclosed else None,
        )

    def _float(self, name: str, day: date, city: str, raised: float) -> None:
        chance = self._chance
        us_exchange = chance.choices(["NASDAQ", "NYSE", "AMEX", "OTC"], [12, 7, 1, 1])[0]
        exchange = _HOME_EXCHANGES.get(place_of(city).country, us_exchange)
        proceeds = self._amount(raised * 1.5)
        self._ledger.add_listing(name, day, proceeds if chance.random() < 0.85 else None, exchange)
        if (later := day + timedelta(500)) <= LAST_DAY and chance.random() < 0.2:
            self._ledger.add_round(name, later, "Post-IPO", self._amount(raised / 2), [])

    def _amount(self, usual: float) -> float:
        return float(f"{usual * self._chance.lognormvariate(0, 0.6):.3g}")

    def _favouring_first(self, names: list[str]) -> str:
        return self._chance.choices(names, [1 / (rank + 2) for rank in range(len(names))])[0]
