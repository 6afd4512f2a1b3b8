"""The period that a row's figure belongs to."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Literal, NamedTuple

from sqlchord.core.answers import Cell
from sqlchord.core.text import MONTH_NAMES

Grain = Literal["fiscal year", "fiscal quarter", "year", "quarter", "month", "day"]

_DAY = re.compile(r"\d{4}-\d\d-\d\d([T ]00:00:00(\.0+)?)?", re.ASCII)
_MONTH = re.compile(r"([1-9]\d{3})-(0[1-9]|1[0-2])", re.ASCII)


class Period(NamedTuple):
    # Consecutive periods of one grain have consecutive places.
    place: int
    grain: Grain

    def __str__(self) -> str:
        if self.grain == "day":
            day = date.fromordinal(self.place)
            return f"{day.day} {MONTH_NAMES[day.month - 1]} {day.year}"
        if self.grain == "month":
            return f"{MONTH_NAMES[self.place % 12]} {self.place // 12}"
        fiscal = "fiscal " * self.grain.startswith("fiscal")
        if self.grain.endswith("quarter"):
            return f"Q{self.place % 4 + 1} {fiscal}{self.place // 4}"
        return f"{fiscal}{self.place}"

    @property
    def phrase(self) -> str:
        return f"{'on' if self.grain == 'day' else 'in'} {self}"


def period_of(parts: Mapping[str, Cell]) -> Period | None:
    """From cells by the part that they play. None unless every part that is given makes sense."""
    if "date" in parts:
        return dated(parts["date"])
    is_fiscal = "fiscal_year" in parts
    year = parts.get("fiscal_year" if is_fiscal else "year")
    if isinstance(year, str) and re.fullmatch("[0-9]{4}", year):
        year = int(year)
    if type(year) is not int or not 1000 <= year <= 9999:
        return None
    if "month" in parts and not is_fiscal:
        month = f"{year}-{parts['month']!s:0>2}"
        return dated(f"{month}-{parts['day']!s:0>2}" if "day" in parts else month)
    quarter = parts.get("fiscal_quarter" if is_fiscal else "quarter", "")
    if quarter == "":
        return Period(year, "fiscal year" if is_fiscal else "year")
    if type(quarter) is not int or not 1 <= quarter <= 4:
        return None
    return Period(year * 4 + quarter - 1, "fiscal quarter" if is_fiscal else "quarter")


def dated(cell: Cell) -> Period | None:
    if not isinstance(cell, str):
        return None
    if month := _MONTH.fullmatch(cell):
        return Period(int(month[1]) * 12 + int(month[2]) - 1, "month")
    try:
        day = date.fromisoformat(cell[:10]) if _DAY.fullmatch(cell) else None
    except ValueError:
        return None
    return Period(day.toordinal(), "day") if day else None
