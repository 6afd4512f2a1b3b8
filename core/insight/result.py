"""A result understood: which columns name its rows, which date them, and which are figures."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from sqlchord.core.answers import Cell
from sqlchord.core.artifacts import Outline, Output
from sqlchord.core.insight.periods import Period, dated, period_of
from sqlchord.core.insight.units import Number, amount, number_in
from sqlchord.core.text import short, words
from sqlchord.core.warehouse.rows import Rows

FIGURES = ("measure", "change", "total", "size", "number")
_PERIOD_PARTS = ("date", "fiscal_year", "fiscal_quarter", "year", "quarter", "month", "day")
# Numbers in such columns name something; they measure nothing.
_NAMING_WORDS = frozenset(
    "id key code year yr fy quarter qtr month week day date zip phone".split()
)
_YEARS = frozenset(range(1500, 2200))
_PLACES = frozenset({"rank", "rnk", "rn", "ranking", "position", "row_number"})
_UNIT_WORDS = frozenset({"currency", "ccy", "iso", "unit", "units", "uom"})
_EXPRESSION = re.compile(r"(?i)^count\(| [*/] |\w\.\w+ [-+] ")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# Arithmetic on larger ones would overflow a float.
_LARGEST = 10**300


class Point(NamedTuple):
    """A figure's value in one row."""

    value: Number
    row: int
    name: str
    period: Period | None


class Result:
    def __init__(self, rows: Rows, outline: Outline, codes: Mapping[str, str]) -> None:
        self.rows, self.truncated, self.outline = rows.rows, rows.truncated, outline
        self._codes = codes
        self._cells: dict[str, Sequence[Cell]] = {}
        known = {output.column: output for output in outline.outputs}
        uses = Counter(rows.columns)
        for at, name in enumerate(rows.columns):
            # Of two columns with one name, neither is the one that the outline means.
            key = name if uses[name] == 1 else f"{name} ({at + 1})"
            self._cells[key] = [row[at] for row in rows.rows]
        self.outputs = [known.get(name) or self._guessed(name) for name in self._cells]
        self._period_parts = self._find_period_parts()
        ranked = self.output(outline.ranked_by)
        if ranked and ranked.column not in known and ranked.kind != "number":
            # An order by name or by date is no ranking.
            self.outline = Outline(outputs=outline.outputs)

    def cells(self, column: str) -> Sequence[Cell]:
        return self._cells.get(column) or [None] * len(self.rows)

    def output(self, column: str | None) -> Output | None:
        return next((output for output in self.outputs if output.column == column), None)

    @cached_property
    def figures(self) -> list["Figure"]:
        return [Figure(self, output) for output in self.outputs if self._is_figure(output)]

    @cached_property
    def lead(self) -> "Figure | None":
        """The figure that the question is most about. A query's writer puts it last."""
        figures = [figure for figure in self.figures if figure.points]
        ranked = [f for f in figures if f.output.column == self.outline.ranked_by]
        is_planned = any(output.kind == "name" for output in self.outline.outputs)
        return next(iter(ranked or (figures if is_planned else figures[::-1])), None)

    @cached_property
    def labels(self) -> list[Output]:
        """The columns that say which row is which."""
        dating = set(self._period_parts.values())
        if dating and self.rows:
            # Beside a year, an unexplained date is one more way to say when.
            unknown = (output.column for output in self.outputs if not output.title)
            dating |= {column for column in unknown if dated(self._cells[column][0])}
        return [
            output
            for output in self.outputs
            if output.kind in ("name", "trait") and output.column not in dating
        ]

    @cached_property
    def naming(self) -> list[Output]:
        """The fewest labels that tell rows apart as all of them do; two at most."""
        usable = [each for each in self.labels if each.column not in self.unit_columns]
        varying = [each for each in usable if len(set(self.cells(each.column))) > 1]
        varying.sort(key=lambda each: (each.kind != "name", self._is_a_code(each.column)))
        if not varying:
            return [each for each in usable if each.kind == "name"][:1]
        first = self.cells(varying[0].column)
        if len(set(first)) < len(first):
            for other in varying[1:]:
                if len(set(zip(first, self.cells(other.column), strict=True))) > len(set(first)):
                    return [varying[0], other]
        return varying[:1]

    @cached_property
    def names(self) -> list[str]:
        """Each row's, in full, since names that are cut may look alike."""
        columns = [[_label(each, c) for c in self.cells(each.column)] for each in self.naming]
        return [" / ".join(row) for row in zip(*columns, strict=True)] or [""] * len(self.rows)

    @cached_property
    def unit_columns(self) -> list[str]:
        """Columns that seem to give a currency or a unit: enough to stop a comparison."""
        return [
            output.column
            for output in self.outputs
            if output.kind in ("name", "trait") and _UNIT_WORDS & _words_in(output.column)
        ]

    def periods(self, context: Mapping[str, str]) -> list[Period | None]:
        """Each row's, by a figure's own columns if it has them, or else by the result's."""
        parts = {part: context[part] for part in _PERIOD_PARTS if part in context}
        parts = parts or self._period_parts
        rows = list(zip(*map(self.cells, parts.values()), strict=True))
        read = {cells: period_of(dict(zip(parts, cells, strict=True))) for cells in set(rows)}
        return [read[cells] for cells in rows] or [None] * len(self.rows)

    def unit_at(self, output: Output, row: int) -> str | None:
        cells = (self.cells(column)[row] for column in output.unit_columns)
        return ", ".join(self._codes.get(str(c), str(c)) for c in cells if c is not None) or None

    def _guessed(self, column: str) -> Output:
        """A column's name and cells may show what part it plays. They never give it a unit."""
        if column.lower() in _PLACES:
            return Output(column=column, kind="detail")
        cells = self._cells[column]
        if not self._holds_numbers(column):
            return Output(column=column, kind="trait")
        held = [cell for cell in cells if cell is not None]
        are_years = "year" in _words_in(column) and all(cell in _YEARS for cell in held)
        is_trait = all(isinstance(cell, int) for cell in held) and (is_naming(column) or are_years)
        return Output(column=column, kind="trait" if is_trait else "number")

    def _is_a_code(self, column: str) -> bool:
        return is_naming(column) or self._holds_numbers(column)

    def _holds_numbers(self, column: str) -> bool:
        held = [cell for cell in self._cells[column] if cell is not None]
        return bool(held) and all(number_in(cell) is not None for cell in held)

    def _is_figure(self, output: Output) -> bool:
        is_empty = all(cell is None for cell in self._cells[output.column])
        return output.kind in FIGURES and (is_empty or self._holds_numbers(output.column))

    def _find_period_parts(self) -> dict[str, str]:
        stated = {
            part: name
            for o in self.outputs
            if o.kind == "period"
            for part, name in o.context.items()
        }
        if stated or any(output.title for output in self.outputs if output.kind != "number"):
            return stated
        traits = [output.column for output in self.outputs if output.kind == "trait"]
        years = [name for name in traits if name.lower().endswith("year")]
        parts = {name.lower(): name for name in traits if name.lower() in _PERIOD_PARTS[1:]}
        if len(years) == 1 and "fiscal_year" not in parts:
            parts["year"] = years[0]
        dates = [name for name in traits if self.rows and dated(self._cells[name][0])]
        for tried in (parts, {"date": dates[0]} if len(dates) == 1 else {}):
            self._period_parts = tried
            if tried and all(self.periods({})):
                return tried
        return {}


class Figure:
    """One column of figures."""

    def __init__(self, result: Result, output: Output) -> None:
        self._result = result
        self.output = output
        self.title = title_of(output)

    @cached_property
    def points(self) -> list[Point]:
        """The rows that have a value, in their own order."""
        result = self._result
        values = map(number_in, result.cells(self.output.column))
        rows = zip(values, result.names, result.periods(self.output.context), strict=True)
        return [
            Point(value, row, name, period)
            for row, (value, name, period) in enumerate(rows)
            if value is not None and abs(value) < _LARGEST
        ]

    @cached_property
    def is_comparable(self) -> bool:
        """Whether nothing says that its rows may be in different currencies or units."""
        output = self.output
        if not output.mixed and (output.currency or output.unit not in (None, "money", "price")):
            return True
        columns = output.unit_columns or self._result.unit_columns
        units = {tuple(self._result.cells(c)[point.row] for c in columns) for point in self.points}
        if output.mixed:
            return bool(output.unit_columns) and len(units) == 1 and None not in units.pop()
        return len(units) <= 1

    def unit_at(self, row: int) -> str | None:
        return self._result.unit_at(self.output, row)

    def when(self, point: Point) -> str:
        """Such as "in fiscal 2024". A change over any other span than a year gives both ends."""
        if point.period is None or self.output.kind != "change":
            return point.period.phrase if point.period else ""
        start, end = (
            self.day(f"{lead}date", point.row) or self.day(f"{lead}period_end", point.row)
            for lead in ("start_", "")
        )
        if not (start and end):
            return f"up to {point.period}"
        is_its_year = point.period.grain == "fiscal year" and 350 < end.place - start.place < 380
        return point.period.phrase if is_its_year else f"from {start} to {end}"

    def day(self, part: str, row: int) -> Period | None:
        """The date in the column that plays that part for this figure."""
        column = self.output.context.get(part)
        return dated(self._result.cells(column)[row]) if column else None

    def said(self, point: Point, digits: int = 3) -> str:
        return amount(point.value, self.output, self.unit_at(point.row), digits)

    def told_apart(self, *points: Point) -> list[str]:
        """With as many digits as it takes for values that differ to look different."""
        different = len({point.value for point in points})
        for digits in range(3, 18):
            said = [self.said(point, digits) for point in points]
            if len(set(said)) >= different:
                break
        return said


def title_of(output: Output) -> str:
    """An engine names a column that has no alias by its expression, which no sentence can use."""
    if output.title or not _EXPRESSION.search(output.column):
        return output.title or words(output.column)
    return "count" if re.fullmatch(r"(?i)count\([^()]*\)", output.column) else "value"


def is_naming(column: str) -> bool:
    """Whether whole numbers under this heading are keys or dates, going by its last word."""
    *_, before, last = "", "", *(word.lower() for word in _WORD.findall(column))
    return last in _NAMING_WORDS and before not in ("per", "last", "this", "prior", "previous")


def _words_in(column: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(column)}


def _label(output: Output, cell: Cell) -> str:
    """A bare number does not say what it is, as a name does."""
    if isinstance(cell, str) and cell.strip():
        return cell
    return f"no {title_of(output)}" if cell in (None, "") else f"{title_of(output)} {short(cell)}"
