"""Holding each number of a narrative against the rows."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from sqlchord.core.artifacts import Output
from sqlchord.core.insight.periods import MONTHS, Period, dated
from sqlchord.core.insight.prose import Stated, numbers_in, unreadable_in
from sqlchord.core.insight.result import Figure, Point, Result
from sqlchord.core.insight.units import number_in, whole_units

# "$1 billion" is 0.6 billion rounded, but no fair account of it.
_MOST_ROUNDING = Decimal("0.06")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_DOWN = (
    r"f[ae]ll\w*|declin\w+|drop\w*|decreas\w+|down|lower|los[est]\w*|negative|deficit|"
    r"shr[aiu]nk\w*|slip\w*|slid\w*|contract\w+|less|below"
)
_UP = r"r[io]s(?:e\w*|ing)|gr[eo]w\w*|increas\w+|up|higher|gain\w*|climb\w*|jump\w*|profit"
_DIRECTION = re.compile(rf"\b(?:(?P<down>{_DOWN})|{_UP})\b", re.IGNORECASE)
_LOSS = re.compile(r"\b(?:los[st]\w*|negative|deficit)\b", re.IGNORECASE)
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|(?:(?P<day>\d\d?)(?:st|nd|rd|th)? )?(?P<month>{_MONTH})\b"
    r"(?: (?P<late_day>\d\d?)(?:st|nd|rd|th)?\b(?![.,]\d|%))?(?:,? (?P<year>\d{4})\b)?)",
    re.ASCII,
)
_QUARTER = re.compile(r"\bQ([1-4])\b", re.ASCII)


class Fact(NamedTuple):
    value: Decimal
    unit: str | None = None
    currency: str | None = None
    # The rows that it is true of. None of them for a fact about the whole result.
    rows: frozenset[int] = frozenset()
    is_change: bool = False
    # A year, a key or a count of rows, which cannot be rounded.
    is_exact: bool = False


def unfounded(narrative: str, result: Result, labels: Iterable[str] = ()) -> list[str]:
    """The amounts in `narrative` that the rows do not bear out. `labels` may be quoted whole."""
    checker = _Checker(result, labels)
    sentences = _SENTENCE_END.split(narrative)
    return list(dict.fromkeys(fault for each in sentences for fault in checker.faults(each)))


class _Checker:
    def __init__(self, result: Result, labels: Iterable[str]) -> None:
        self._result = result
        cells = {cell for row in result.rows for cell in row if isinstance(cell, str)}
        # The digits of "3M" and "S&P 500" are no claim. Text with no letter in it may be one.
        names = [name for name in {*cells, *labels} if re.search(r"[^\W\d]", name)]
        quoted = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._quoted = re.compile(rf"(?<![\w$€£.,])(?:{quoted})(?!\w)")
        self._periods = [figure.points for figure in result.figures]
        self._dates = {day for cell in cells if (day := dated(cell))}
        self._dates |= set(filter(None, result.periods({})))
        self._dates |= {p.period for points in self._periods for p in points if p.period}
        self._years: dict[int, set[int]] = {}
        for points in self._periods:
            for point in points:
                if point.period:
                    self._years.setdefault(_year(point.period), set()).add(point.row)
        self._facts = [*_facts(result), *(_exact(_year(day)) for day in self._dates)]

    def faults(self, sentence: str) -> Iterator[str]:
        rows = self._rows_spoken_of(sentence)
        prose = self._quoted.sub("\ufffc", sentence)
        yield from (date[0] for date in _DATE.finditer(prose) if not self._has_date(date))
        quarters = {day.place % 4 + 1 for day in self._dates if day.grain.endswith("quarter")}
        yield from (q[0] for q in _QUARTER.finditer(prose) if int(q[1]) not in quarters)
        prose = _QUARTER.sub("\ufffc", _DATE.sub("\ufffc", prose))
        yield from unreadable_in(prose)
        for stated in numbers_in(prose):
            facts = (fact for fact in self._facts if not fact.rows or fact.rows & rows)
            if not any(_bears_out(fact, stated, prose) for fact in facts):
                yield stated.text

    def _rows_spoken_of(self, sentence: str) -> set[int]:
        """A sentence that names some of the rows, or of their years, is held to those."""
        said = set(re.findall(r"\w+", sentence.casefold()))
        every = set(range(len(self._result.rows)))
        named = {
            row
            for row, name in enumerate(self._result.names)
            if said.intersection(re.findall(r"\w{3,}", name.casefold().removeprefix("the "))[:1])
        }
        years = (self._years.get(int(year), ()) for year in re.findall(r"[0-9]{4}", sentence))
        return (named or every) & ({row for rows in years for row in rows} or every)

    def _has_date(self, date: re.Match[str]) -> bool:
        if not date["month"]:
            return dated(date[0]) in self._dates
        day, year = date["day"] or date["late_day"], date["year"]
        month = next(month for month in MONTHS if month.startswith(date["month"]))
        parts = {month, *([str(int(day))] if day else []), *([year] if year else [])}
        return not (day or year) or any(parts <= set(str(each).split()) for each in self._dates)


def _bears_out(fact: Fact, stated: Stated, prose: str) -> bool:
    if stated.currency not in (None, fact.currency) or not _is_its_unit(fact, stated):
        return False
    error = abs(abs(fact.value) - stated.value)
    if fact.is_exact:
        return not (error or stated.is_scaled) and stated.is_negative == (fact.value < 0)
    # The zeros that end a whole number may be its rounding.
    step = stated.step
    if stated.value and stated.value == stated.value.to_integral_value():
        last_digit = Decimal(1).scaleb(int(stated.value.normalize().as_tuple().exponent))
        step = step if "." in stated.text else max(step, last_digit)
    is_near = error <= step / 2 and error <= abs(fact.value) * _MOST_ROUNDING
    return is_near and _has_its_sign(fact, stated, prose)


def _is_its_unit(fact: Fact, stated: Stated) -> bool:
    if fact.unit in ("percent", "points") or stated.unit in ("percent", "points"):
        return fact.unit == stated.unit
    return stated.unit is None or fact.unit == "ratio"


def _has_its_sign(fact: Fact, stated: Stated, prose: str) -> bool:
    """Prose gives a sign by a word as often as by a minus: "fell 3%", "a 3% fall", "a loss of"."""
    if stated.is_negative:
        return fact.value < 0
    before = prose[: stated.start]
    after = " ".join(prose[stated.start + len(stated.text) :].split()[:2])
    if not fact.is_change:
        near = f"{' '.join(re.split('[,;0-9]', before)[-1].split()[-5:])} {after}"
        return bool(_LOSS.search(near)) == (fact.value < 0)
    words = [*_DIRECTION.finditer(before)][-1:]
    word = _DIRECTION.match(after) or next(iter(words), None)
    return fact.value == 0 or bool(word and word["down"]) == (fact.value < 0)


def _facts(result: Result) -> Iterator[Fact]:
    yield _exact(len(result.rows))
    yield _exact(len(set(result.names)))
    for output in result.outputs:
        is_figure = any(figure.output is output for figure in result.figures) or output.unit
        for row, cell in enumerate(result.cells(output.column)):
            if (number := number_in(cell)) is None:
                continue
            if is_figure:
                value, currency = whole_units(number, output), _currency(result, output, row)
                unit = output.unit or ("percent" if _reads_as_percent(output) else None)
                yield Fact(value, unit, currency, frozenset({row}), output.kind == "change")
            else:
                yield Fact(Decimal(repr(number)), is_exact=True)
    for figure in result.figures:
        yield _exact(len({point.period for point in figure.points}))
        yield from _changes(result, figure) if figure.is_comparable else ()


def _changes(result: Result, figure: Figure) -> Iterator[Fact]:
    """From each period to the next, and from the first to the last."""
    lines: dict[str, list[Point]] = {}
    for point in sorted((p for p in figure.points if p.period), key=lambda p: p.period or ()):
        lines.setdefault(point.name, []).append(point)
    output = figure.output
    for line in lines.values():
        for start, end in {*pairwise(line), (line[0], line[-1])} if len(line) > 1 else ():
            base = whole_units(start.value, output)
            moved, rows = whole_units(end.value, output) - base, frozenset({start.row, end.row})
            unit = "points" if output.unit == "percent" else output.unit
            yield Fact(moved, unit, _currency(result, output, end.row), rows, is_change=True)
            if base > 0 and output.unit != "percent":
                yield Fact(100 * moved / base, "percent", None, rows, is_change=True)


def _currency(result: Result, output: Output, row: int) -> str | None:
    is_money = output.unit in ("money", "price")
    return (output.currency or result.unit_at(output, row)) if is_money else None


def _reads_as_percent(output: Output) -> bool:
    """Its heading already tells the reader so, and the narrative adds nothing to that."""
    return bool(re.search(r"(^|[\W_])(pct|percent|percentage)($|[\W_])", output.column.lower()))


def _exact(number: int) -> Fact:
    return Fact(Decimal(number), is_exact=True)


def _year(period: Period) -> int:
    return int(str(period).rpartition(" ")[2])
