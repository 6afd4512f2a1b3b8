"""Dates in digits, and the signs that hold a date's parts together."""

import re
from collections.abc import Container, Sequence
from contextlib import suppress
from datetime import date

from sqlchord.core.language.tokens import Token

YEARS = range(1700, 2100)
_SEPARATORS = ("/", "\\", "_", ",")


def full_year(two_digits: int, today: date) -> int:
    return two_digits + (2000 if two_digits + 2000 <= today.year + 20 else 1900)


def only_day(word: str, today: date) -> date | None:
    """The day that three numbers spell. None if several fit, as for 01/02/2024 and 25/03/14."""
    parts = re.split(r"\D", word)
    if len(parts) != 3 or not all(parts) or "," in word:
        return None
    first, second, third = parts
    days = set()
    for year, month, day in (first, second, third), (third, first, second), (third, second, first):
        if len(year) in (2, 4) and len(day) <= 2:
            with suppress(ValueError):
                number = int(year) if len(year) == 4 else full_year(int(year), today)
                days.add(date(number, int(month), int(day)))
    real = [day for day in days if day.year in YEARS]
    return real[0] if len(real) == 1 else None


def tied_after(tokens: Sequence[Token], at: int) -> int | None:
    """The place of the token that a hyphen, dot or slash ties to the one at `at`, with no space."""
    following = tokens[at + 1 : at + 3]
    if not following or following[0].joint == " " or tokens[at].is_sign:
        return None
    if following[0].word in _SEPARATORS:
        return at + 2 if len(following) == 2 and following[1].joint == "" else None
    return at + 1 if following[0].start > tokens[at].end else None


def is_in_spaced_date(tokens: Sequence[Token], at: int, months: Container[str]) -> bool:
    """Whether the token is the year in a date such as 2025 03 14, 14 3 2025 or 2025 03."""

    def word(place: int) -> str:
        return tokens[place].word if 0 <= place < len(tokens) else ""

    def is_part(place: int) -> bool:
        # The 1 of "Q1" is none, nor is the 03 of "March 03".
        is_number = word(place).isdecimal() and len(word(place)) <= 2
        return is_number and tokens[place].joint == " " and word(place - 1) not in months

    is_year = len(word(at)) == 4 and word(at).isdecimal()
    # No count is written with a leading zero.
    return is_year and any(
        is_part(at + step) and (is_part(at + 2 * step) or word(at + step).startswith("0"))
        for step in (-1, 1)
    )
