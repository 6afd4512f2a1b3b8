"""What both demo warehouses share: the calendar, places, names and exchange rates."""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from sqlchord.core.demo.tables import LABELS, Tables

LAST_DAY = date(2026, 6, 30)

_OPENINGS = (
    "Ambr Bex Brov Calv Cind Dov Drell Elm Esk Farr Fol Garn Glen Hesp Hov Ilm Jasp Jov Kelv "
    "Korr Lum Lyr Mord Nev Nurr Olv Orr Pask Prev Quen Rald Rov Selk Stav Tarv Torm Ulv Vash "
    "Wend Wil Yarr Zeb Zorn"
)
_ENDINGS = (
    "abrook adell aforth aloom amere anquin arrow avane ebury ecott edale elune emont enwick "
    "erby etide ibrae idora ifex ihurst ilume iquay istow ivale odyne ofell oquist orith othe "
    "ovia uvane"
)


@dataclass(frozen=True)
class Place:
    city: str
    state: str | None
    country: str
    currency: str


def place_of(city: str) -> Place:
    if city in LABELS["us_cities"]:
        return Place(city, LABELS["us_cities"][city], "US", "USD")
    return Place(city, None, *LABELS["other_cities"][city])


def coined_words(chance: random.Random) -> Iterator[str]:
    """Words for company names, none of them twice."""
    words = [start + end for start in _OPENINGS.split() for end in _ENDINGS.split()]
    chance.shuffle(words)
    return iter(words)


def days(first: date, last: date = LAST_DAY) -> list[date]:
    return [first + timedelta(offset) for offset in range((last - first).days + 1)]


def is_trading_day(day: date) -> bool:
    return day.weekday() < 5 and (day.month, day.day) not in {(1, 1), (6, 19), (7, 4), (12, 25)}


def usual_rate(currency: str) -> float:
    return float(LABELS["currencies"][currency][1])


def add_exchange_rates(tables: Tables, currencies: Iterable[str], first: date) -> None:
    calendar = [(day.isoformat(), is_trading_day(day)) for day in days(first)]
    for currency in currencies:
        key, level, drift = tables.key("currency", currency), usual_rate(currency), 0.0
        for day, fixed in calendar:
            if fixed and currency != "USD":
                drift = 0.998 * drift + tables.random.gauss(0, 0.004)
            tables.append(
                "exchange_rate",
                currency_id=key,
                price_date=day,
                price_close=round(level * math.exp(drift), 6),
                carried_forward_flag=int(not fixed),
            )
