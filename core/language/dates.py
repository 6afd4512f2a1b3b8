"""Reading words about time, against the question's date."""

import calendar
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta

from sqlchord.core.language.amounts import number_of
from sqlchord.core.language.english import Sense
from sqlchord.core.language.numeric_dates import (
    YEARS,
    full_year,
    is_in_spaced_date,
    only_day,
    tied_after,
)
from sqlchord.core.language.periods import (
    DAY,
    LENGTHS,
    Period,
    Unit,
    containing,
    so_far,
    spanning,
    units_ago,
)
from sqlchord.core.language.tokens import Token, spelling
from sqlchord.core.packs.semantics import Calendar

# Each way to read some tokens: the period, and where its words end.
Readings = Iterator[tuple[Period, int]]

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    name: month
    for month, full in enumerate(_MONTH_NAMES.split(), start=1)
    for name in (full, full[:3])
} | {"sept": 9}
_UNIT_WORDS: dict[Unit, str] = {
    "day": "day days d",
    "week": "week weeks wk wks w",
    "month": "month months mo mos mth mths",
    "quarter": "quarter quarters qtr qtrs q qs",
    "year": "year years yr yrs y fiscalyear fiscalyears fy fys",
}
_ORDINALS = {
    "first": 1,
    "1st": 1,
    "second": 2,
    "2nd": 2,
    "third": 3,
    "3rd": 3,
    "fourth": 4,
    "4th": 4,
}
_HOLIDAYS: dict[str, Callable[[int], date]] = {
    "newyears newyearsday": lambda year: date(year, 1, 1),
    "mlkday": lambda year: date(year, 1, 1) + relativedelta(weekday=MO(3)),
    "presidentsday": lambda year: date(year, 2, 1) + relativedelta(weekday=MO(3)),
    "goodfriday": lambda year: easter(year) - 2 * DAY,
    "memorialday": lambda year: date(year, 5, 31) + relativedelta(weekday=MO(-1)),
    "juneteenth": lambda year: date(year, 6, 19),
    "independenceday fourthofjuly": lambda year: date(year, 7, 4),
    "laborday": lambda year: date(year, 9, 1) + relativedelta(weekday=MO(1)),
    "halloween": lambda year: date(year, 10, 31),
    "thanksgiving thanksgivingday": lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)),
    "christmaseve": lambda year: date(year, 12, 24),
    "christmas christmasday xmas": lambda year: date(year, 12, 25),
    "newyearseve": lambda year: date(year, 12, 31),
}
# Most words are passed over at once: they begin no month, quarter, half or holiday.
_PART_STARTS = {word[:3] for word in [*MONTHS, *_ORDINALS, *" ".join(_HOLIDAYS).split(), "q", "h"]}
_END_BEFORE = "endof theendof end yearend ye monthend quarterend atthecloseof"
_END_AFTER = "yearend end ye monthend quarterend"
_ONWARDS = "on onward onwards orlater andlater orafter andafter todate tonow topresent totoday"
# A number after one of these is a count: "top 5 March 2024 deals".
_RANKING = {
    phrase.split()[-1]
    for sense in (
        *(Sense.TOP, Sense.BEST, Sense.WORST, Sense.HIGHEST, Sense.LOWEST, Sense.LARGEST),
        *(Sense.SMALLEST, Sense.NEWEST, Sense.FIRST, Sense.OLDEST),
    )
    for phrase in sense.phrases
} - {"reported"}
_LONGEST_PHRASE = 4
_LONGEST_COUNT = 999


class DateReader:
    def __init__(self, tokens: Sequence[Token], today: date, custom: Calendar) -> None:
        self.tokens, self.today, self.custom = tokens, today, custom
        self._found: dict[int, list[tuple[Period, int]]] = {}
        # For each place, the phrases that begin there and where each ends.
        self._spelt = [
            {
                spelling(tokens[at:end]): end
                for end in range(min(at + _LONGEST_PHRASE, len(tokens)), at, -1)
            }
            for at in range(len(tokens))
        ]

    def read(self, at: int) -> tuple[Period, int] | None:
        """The longest phrase about time that begins at `at`, and where it ends."""
        found = self._longest(at)
        return None if found and self._follows_another(at, found[1]) else found

    def _follows_another(self, at: int, end: int) -> bool:
        """Beside "2010", "the previous year" is not the one before today's."""
        is_relative = any(
            self._word(place) in ("previous", "prior") and self._word(place + 1) != "to"
            for place in range(at, end)
        )
        return is_relative and any(
            self._word(place) not in ("this", "current")
            and (other := self._longest(place))
            and (other[1] <= at or place >= end)
            for place in range(len(self.tokens))
        )

    def _longest(self, at: int) -> tuple[Period, int] | None:
        readings = [*self._moment(at), *self._range(at), *self._open(at), *self._counted(at)]
        whole = [(period, end) for period, end in readings if not self._is_fragment(at, end)]
        return max(whole, key=lambda reading: reading[1], default=None)

    def _is_fragment(self, at: int, end: int) -> bool:
        """Whether the words are part of a longer date, like the year in 2024/25 or 2024-13."""
        ties = [(before, at) for before in range(max(at - 2, 0), at)]
        ties += [(end - 1, after) for after in (end, end + 1)]
        is_tied = any(
            tied_after(self.tokens, left) == right and self._are_parts(left, right)
            for left, right in ties
        )
        is_spaced = any(is_in_spaced_date(self.tokens, edge, MONTHS) for edge in {at, end - 1})
        return is_tied or is_spaced or self._ends_impossible_day(at)

    def _are_parts(self, left: int, right: int) -> bool:
        words = [self._word(left), self._word(right)]
        # "2023,2024" is a list.
        if self._word(left + 1) == "," and all(len(word) == 4 for word in words):
            return False
        return all(word[:1].isdecimal() or word in MONTHS or word == "w" for word in words)

    def _ends_impossible_day(self, at: int) -> bool:
        """As the month and the year do in "31 April 2024", and the year in "April 31, 2024"."""
        for start in range(max(at - 3, 0), at):
            pair = {self._word(start), self._word(start + 1)}
            is_late = pair & MONTHS.keys() and pair & {"29", "30", "31"}
            if is_late and (at - start < 3 or self._word(at - 1) == ","):
                has_year = any(any(self._year(end)) for end in self._maybe(start + 2, ","))
                return has_year and not (self._is_count(start) or self._named(start))
        return False

    def _is_count(self, at: int) -> bool:
        """As the number is in "top 5", "which 5" and "10 largest"."""
        is_led = at > 0 and (self._word(at - 1) in _RANKING or self._word(at - 1) == "which")
        return is_led or (self._word(at + 1) in _RANKING and self._stands_apart(at))

    def _stands_apart(self, at: int) -> bool:
        token = self.tokens[at]
        return len(token.word) <= 2 and token.joint == " " and not token.follows_apostrophe

    def _after(self, at: int, phrases: str) -> list[int]:
        """Where each of `phrases`, written without spaces, ends if it begins at `at`."""
        spelt = self._spelt[at] if at < len(self._spelt) else {}
        return sorted(spelt[phrase] for phrase in spelt.keys() & _listed(phrases))

    def _maybe(self, at: int, phrases: str) -> list[int]:
        return [at, *self._after(at, phrases)]

    def _word(self, at: int) -> str:
        return self.tokens[at].word if at < len(self.tokens) else ""

    def _digits(self, at: int, lengths: Sequence[int]) -> int | None:
        word = self._word(at)
        return int(word) if word.isdecimal() and len(word) in lengths else None

    def _year(self, at: int, short: bool = False) -> Readings:
        """A year. Two digits are enough when `short`, or after FY or an apostrophe."""
        starts: list[tuple[int, bool | None]] = [(at, None)]
        starts += [(end, True) for end in self._after(at, "fy fiscal fiscalyear")]
        starts += [(end, False) for end in self._after(at, "cy calendar calendaryear")]
        for start, fiscal in starts:
            year = self._digits(start, [4])
            two = self._digits(start, [2])
            is_marked = start > at or (two is not None and self.tokens[start].follows_apostrophe)
            if two is not None and (is_marked or (short and not self._is_count(start))):
                year = full_year(two, self.today)
            if year in YEARS and year is not None:
                yield replace(containing(date(year, 1, 1), "year"), fiscal=fiscal), start + 1
        for end in self._after(at, "lastyear lastyr"):
            yield units_ago(1, "year", self.today), end
        for end in self._after(at, "thisyear thisyr currentyear"):
            yield so_far("year", self.today), end

    def _part(self, at: int, year: int) -> Readings:
        """A day, month, quarter or half of `year`, named without it."""

        def part(month: int, unit: Unit) -> Period:
            return containing(date(year, month, 1), unit)

        word, after = self._word(at), self._word(at + 1)
        if not (word[:1].isdecimal() or word[:3] in _PART_STARTS):
            return
        # "Top 3Q24" names a quarter, and "top 3 Q 2024" may not.
        is_count = bool(after) and self._is_count(at) and self.tokens[at + 1].joint == " "
        for letter, number in [(word, after)] if is_count else [(word, after), (after, word)]:
            if letter == "q" and number in ("1", "2", "3", "4"):
                yield part(int(number) * 3, "quarter"), at + 2
            if letter == "h" and number in ("1", "2"):
                yield part(int(number) * 6, "half"), at + 2
        for ordinal, nth in _ORDINALS.items():
            for start in self._after(at, ordinal):
                yield from (
                    (part(nth * 3, "quarter"), end) for end in self._after(start, "quarter qtr")
                )
                if nth <= 2:
                    yield from ((part(nth * 6, "half"), end) for end in self._after(start, "half"))
        if word in MONTHS:
            yield part(MONTHS[word], "month"), at + 1
        yield from self._day(at, year)

    def _day(self, at: int, year: int) -> Readings:
        found: list[tuple[int, int, int]] = []
        if self._word(at) in MONTHS and (day := self._digits(at + 1, [1, 2])):
            month = MONTHS[self._word(at)]
            found += [(month, day, end) for end in self._maybe(at + 2, "st nd rd th")]
        if (
            self._word(at) in _ORDINALS
            and self._word(at + 2) in MONTHS
            and self._word(at + 1) == "of"
        ):
            found.append((MONTHS[self._word(at + 2)], _ORDINALS[self._word(at)], at + 3))
        if (day := self._digits(at, [1, 2])) and not self._is_count(at):
            for end in self._maybe(at + 1, "st nd rd th stof ndof rdof thof /"):
                if self._word(end) in MONTHS:
                    found.append((MONTHS[self._word(end)], day, end + 1))
        for month, day, end in found:
            if day <= calendar.monthrange(year, month)[1]:
                yield containing(date(year, month, day), "day"), end
        for names, falls_on in _HOLIDAYS.items():
            yield from ((containing(falls_on(year), "day"), end) for end in self._after(at, names))

    def _dated_part(self, at: int) -> Readings:
        """A part with its year, after it or before."""
        for start in self._maybe(at, "fiscal"):
            # Any leap year will do to find where the part's words end.
            for part, part_end in self._part(start, 2000):
                is_short = part.unit in ("quarter", "half")
                for year_start in self._maybe(part_end, "of , /"):
                    for year, end in self._year(year_start, is_short and year_start == part_end):
                        year = replace(year, fiscal=True) if start > at else year
                        yield from (
                            (p, end) for p, e in self._part_of(start, year) if e == part_end
                        )
        for year, year_end in self._year(at):
            for start in self._maybe(year_end, "/"):
                for part, end in self._part_of(start, year):
                    # After "2024 March", a number is a day only if it is tied on: 2024-Mar-14.
                    if part.unit != "day" or self.tokens[end - 1].joint == "-":
                        yield part, end

    def _part_of(self, at: int, year: Period) -> Readings:
        for part, end in self._part(at, year.start.year) if year.start else ():
            yield replace(part, fiscal=year.fiscal), end

    def _numeric_day(self, at: int) -> Readings:
        if day := only_day(self._word(at), self.today):
            yield containing(day, "day"), at + 1

    def _numeric_month(self, at: int) -> Readings:
        if (found := self._month(at)) and not self._is_count(at):
            first_day, end = found
            # 2008-09 and 2008/09 may be two years too.
            is_short_year = self._digits(end - 1, [2]) is not None
            if not (is_short_year and full_year(first_day.month, self.today) > first_day.year):
                yield containing(first_day, "month"), end

    def _month(self, at: int) -> tuple[date, int] | None:
        """The month that 2024-03 or 3/2024 may be, and where it ends."""
        other = tied_after(self.tokens, at) if self._word(at).isdecimal() else None
        if other is None or not (self.tokens[other].joint == "-" or self._word(at + 1) == "/"):
            return None
        for year_at, month_at in (at, other), (other, at):
            year, month = self._digits(year_at, [4]), self._digits(month_at, [1, 2])
            if year and month and year in YEARS and month <= 12:
                return date(year, month, 1), other + 1
        return None

    def _unit(self, at: int) -> Iterator[tuple[Unit, int]]:
        for unit, words in _UNIT_WORDS.items():
            yield from ((unit, end) for end in self._after(at, words))

    def _relative(self, at: int) -> Readings:
        for start in self._after(at, "last previous prior"):
            for unit, end in self._unit(start):
                if unit != "day" and not self._word(end - 1).endswith("s"):
                    newest = 1 if unit == "quarter" else None
                    period = _by_calendar(units_ago(1, unit, self.today))
                    yield replace(period, newest_quarters=newest), end
        for start in self._after(at, "this current"):
            for unit, end in self._unit(start):
                yield _by_calendar(so_far(unit, self.today)), end
        for end in self._after(at, "yesterday"):
            yield units_ago(1, "day", self.today), end

    def _named(self, at: int) -> list[tuple[Period, int]]:
        if at not in self._found:
            readers = (
                self._year,
                self._dated_part,
                self._numeric_day,
                self._numeric_month,
                self._relative,
            )
            self._found[at] = [reading for read in readers for reading in read(at)]
        return self._found[at]

    def _moment(self, at: int) -> Readings:
        """One named period, or its end."""
        for period, end in self._named(at):
            yield period, end
            yield from ((replace(period, at_end=True), e) for e in self._after(end, _END_AFTER))
        for start in self._after(at, _END_BEFORE + " asof lasttradingdayof"):
            named = [*self._named(start), *self._year(start, short=self._word(at) == "ye")]
            yield from ((replace(period, at_end=True), end) for period, end in named)
        for start in self._after(
            at, "daybefore tradingdaybefore lasttradingdaybefore lastdaybefore"
        ):
            yield from (
                (containing(p.start - DAY, "day"), end) for p, end in self._named(start) if p.start
            )

    def _range(self, at: int) -> Readings:
        openings = [
            (start, "to through thru until till - tothe") for start in self._maybe(at, "from")
        ]
        openings += [(start, "and") for start in self._after(at, "between")]
        for start, links in openings:
            for first, first_end in self._moment(start):
                for second in self._linked(first_end, links):
                    # 2008-09 may be a month too, so it is read as neither.
                    is_short = first.unit == "year" and (first.fiscal or not self._month(start))
                    lasts = [*self._moment(second), *self._year(second, bool(is_short))]
                    yield from ((p, end) for last, end in lasts if (p := spanning(first, last)))
            yield from self._range_with_one_year(start, links)

    def _range_with_one_year(self, at: int, links: str) -> Readings:
        """Such as "March to June 2024"."""
        for first_end in {end for _, end in self._part(at, 2000)}:
            for second in self._linked(first_end, links):
                for last, end in self._dated_part(second):
                    firsts = (first for first, e in self._part_of(at, last) if e == first_end)
                    yield from ((p, end) for first in firsts if (p := spanning(first, last)))

    def _linked(self, at: int, links: str) -> list[int]:
        is_hyphened = at < len(self.tokens) and self.tokens[at].joint == "-"
        return [at] if is_hyphened else list(self._after(at, links))

    def _open(self, at: int) -> Readings:
        """A period with one end named."""

        def onwards(period: Period, after: bool) -> Period:
            start = period.end + DAY if period.end and (after or period.at_end) else period.start
            return Period(start, None, period.unit, period.fiscal)

        for start in self._after(
            at, "since goingbackto backto sincethestartof sincestartof sincethebeginningof"
        ):
            yield from ((onwards(period, False), end) for period, end in self._moment(start))
        for start in self._after(at, "after post"):
            yield from ((onwards(period, True), end) for period, end in self._moment(start))
        for start in self._after(at, "before priorto pre"):
            for period, end in self._named(start):
                yield (
                    Period(None, period.start and period.start - DAY, period.unit, period.fiscal),
                    end,
                )
        for start in self._after(at, "through thru until upto"):
            yield from (
                (Period(None, p.end, p.unit, p.fiscal), end) for p, end in self._named(start)
            )
        for start in self._maybe(at, "from"):
            for period, named_end in self._named(start):
                # "2024 on the Nasdaq" does not go on from 2024.
                ends = [e for e in self._after(named_end, _ONWARDS) if not self._leads_on(e)]
                yield from ((onwards(period, False), end) for end in ends)
                for end in self._after(named_end, "orearlier orbefore andearlier"):
                    yield Period(None, period.end, period.unit, period.fiscal), end

    def _leads_on(self, end: int) -> bool:
        return self._word(end - 1) == "on" and self._word(end).isalnum()

    def _counted(self, at: int) -> Readings:
        """A period that ends today, or just before."""
        to_date: dict[Unit, str] = {
            "year": "ytd yeartodate sofarthisyear thisyearsofar",
            "quarter": "qtd",
            "month": "mtd",
        }
        for unit, phrases in to_date.items():
            for end in self._after(at, phrases):
                yield replace(so_far(unit, self.today), unit=None), end
        twelve_months = "ttm ltm trailing12m trailing12months trailing12month trailingtwelvemonths "
        for end in self._after(
            at, twelve_months + "trailingtwelvemonth lasttwelvemonths last12months"
        ):
            yield replace(self._back(1, "year"), newest_quarters=4, trailing=True), end
        for start in self._after(at, "past"):
            yield from ((self._back(1, unit), end) for unit, end in self._unit(start))
        for start in self._maybe(at, "last past previous prior latest mostrecent trailing"):
            count = number_of(self.tokens[start]) if self._word(start) else None
            if count and count == int(count) and count <= _LONGEST_COUNT:
                for unit, end in self._unit(start + 1):
                    # "1 year return" needs no "last" before it, but "top 3 years" is no period.
                    is_adjective = unit in ("month", "year") and not self._word(end - 1).endswith(
                        "s"
                    )
                    lead = self._word(at) if start > at else "past" if is_adjective else ""
                    if period := self._last(int(count), unit, lead, start > at):
                        yield period, end

    def _last(self, count: int, unit: Unit, lead: str, whole: bool) -> Period | None:
        if (count, unit) == (52, "week"):
            return self._back(1, "year")
        if not lead:
            return None
        period = self._back(count, unit)
        if whole and unit in self.custom.whole_units:
            first, last = units_ago(count, unit, self.today), units_ago(1, unit, self.today)
            period = Period(first.start, last.end, unit)
        if unit == "quarter":
            return replace(period, newest_quarters=count, trailing=lead == "trailing")
        return period

    def _back(self, count: int, unit: Unit) -> Period:
        start = self.today - LENGTHS[unit] * count
        return Period(start if self.custom.same_day_start else start + DAY, self.today, None)


def _by_calendar(period: Period) -> Period:
    """Today's quarter is not the fiscal one of the same number, which may be a year off."""
    return replace(period, fiscal=False) if period.unit == "quarter" else period


@cache
def _listed(phrases: str) -> frozenset[str]:
    return frozenset(phrases.split())
