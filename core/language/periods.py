"""Stretches of time."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

Unit = Literal["day", "week", "month", "quarter", "half", "year"]
DAY = timedelta(days=1)
LENGTHS: dict[Unit, relativedelta] = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "half": relativedelta(months=6),
    "year": relativedelta(years=1),
}


@dataclass(frozen=True)
class Period:
    """Days from `start` to `end`, both included; None leaves that side open.

    A fiscal series reads the same years and quarters as its own.
    """

    start: date | None
    end: date | None
    # What it was named in: "2021 to 2023" is in years. None for a span counted back from today.
    unit: Unit | None
    # Said to be fiscal, as in FY24, or not to be, as in "calendar 2024".
    fiscal: bool | None = None
    # Only its last moment is meant: "at the end of 2024".
    at_end: bool = False
    # Both ends were named, and are given here: "from 2020 to 2025".
    ends: tuple["Period", "Period"] | None = None
    # For "last 4 quarters": 4. A fiscal series takes its newest quarters instead of the dates.
    newest_quarters: int | None = None
    # Those quarters are to be added up: "trailing twelve months".
    trailing: bool = False

    @property
    def is_single(self) -> bool:
        """Whether it lies within one of its units."""
        if self.start is None or self.end is None or self.unit is None or self.ends:
            return False
        return self.end < self.start + LENGTHS[self.unit]

    def describe(self) -> str:
        if self.start and self.end:
            return str(self.start) if self.start == self.end else f"{self.start} to {self.end}"
        return f"from {self.start}" if self.start else f"up to {self.end}"


def containing(day: date, unit: Unit) -> Period:
    """The calendar day, week, month, quarter, half or year that holds `day`."""
    if unit in ("day", "week"):
        start = day - DAY * (day.weekday() if unit == "week" else 0)
    else:
        months = {"month": 1, "quarter": 3, "half": 6, "year": 12}[unit]
        start = date(day.year, (day.month - 1) // months * months + 1, 1)
    return Period(start, start + LENGTHS[unit] - DAY, unit)


def units_ago(count: int, unit: Unit, today: date) -> Period:
    return containing(today - LENGTHS[unit] * count, unit)


def so_far(unit: Unit, today: date) -> Period:
    return replace(containing(today, unit), end=today)


def spanning(first: Period, last: Period) -> Period | None:
    """From `first` to the end of `last`, or None if they are out of order."""
    if not (first.start and last.start and first.start < last.start) or _clash(first, last):
        return None
    start = first.end + DAY if first.at_end and first.end else first.start
    if last.end and start > last.end:
        return None
    finer = min(first.unit or "day", last.unit or "day", key=list(LENGTHS).index)
    return Period(start, last.end, finer, _fiscal(first, last), ends=(first, last))


def overlap(one: Period, other: Period) -> Period | None:
    """The days that are both after one moment and before another."""
    since, until = (one, other) if one.start else (other, one)
    if since.end or until.start or not (since.start and until.end) or since.start > until.end:
        return None
    if _clash(since, until):
        return None
    finer = min(since.unit or "day", until.unit or "day", key=list(LENGTHS).index)
    return Period(since.start, until.end, finer, _fiscal(since, until))


def _clash(one: Period, other: Period) -> bool:
    """Whether one is said to be fiscal, and the other not to be."""
    return {one.fiscal, other.fiscal} == {True, False}


def _fiscal(one: Period, other: Period) -> bool | None:
    return one.fiscal if other.fiscal is None else other.fiscal


def quarter_of(day: date) -> int:
    return (day.month + 2) // 3
