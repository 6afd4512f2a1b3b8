"""The listed companies of the financials demo: those of `listed.csv`, and one more an industry."""

import random
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from sqlchord.core.demo.tables import LABELS
from sqlchord.core.demo.world import Place, coined_words, place_of
from sqlchord.core.tabular import read_table

SECTOR_OF: dict[str, str] = {
    industry: sector for sector, industries in LABELS["sectors"].items() for industry in industries
}


class Listed(BaseModel):
    name: str
    everyday_name: str = ""
    former_name: str = ""
    ticker: str
    industry: str
    city: str
    year_end_month: int = 12
    # In the first fiscal year, in millions of dollars; then its yearly growth and usual margin.
    revenue: float
    growth: float
    margin: float
    founded: int
    indexes: str = "S&P"

    @property
    def place(self) -> Place:
        return place_of(self.city)

    @property
    def sector(self) -> str:
        return SECTOR_OF[self.industry]

    @property
    def in_sp500(self) -> bool:
        return "S&P" in self.indexes.split()

    @property
    def currency(self) -> str:
        return "USD" if self.in_sp500 else self.place.currency

    @property
    def is_covered(self) -> bool:
        """Whether it has statements and daily prices. A small company has only a market cap."""
        return self.revenue >= 1_000


def listed_companies(chance: random.Random) -> list[Listed]:
    rows = read_table(Path(__file__).parent / "listed.csv", ["name"])
    return [*(Listed.model_validate(row) for _, row in rows), *_generated(chance)]


def _generated(chance: random.Random) -> Iterator[Listed]:
    words = coined_words(chance)
    tickers: set[str] = set()
    for industries in LABELS["sectors"].values():
        for industry, trade in industries.items():
            word = next(word for word in words if _ticker(word) not in tickers)
            tickers.add(_ticker(word))
            yield Listed(
                name=f"{word} {trade} {chance.choice(['Inc', 'Corp', 'Co'])}",
                everyday_name=f"{word} {trade}",
                ticker=_ticker(word),
                industry=industry,
                city=chance.choice(list(LABELS["us_cities"])),
                year_end_month=chance.choice([12, 12, 12, 12, 6, 9]),
                revenue=1_500 + chance.lognormvariate(8.8, 0.9),
                growth=chance.uniform(-0.02, 0.13),
                margin=chance.uniform(0.04, 0.28),
                founded=chance.randint(1880, 2010),
            )


def _ticker(word: str) -> str:
    # Five letters that end in X are kept for funds, so no listed company has one.
    return f"{word[:3]}{word[-1]}X".upper()
