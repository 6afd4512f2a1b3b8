"""The numbers that may be said of a result: its cells, its counts, and its changes over time."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from sqlchord.core.artifacts import Output
from sqlchord.core.insight.result import Figure, Point, Result
from sqlchord.core.insight.units import number_in, whole_units


class Fact(NamedTuple):
    value: Decimal
    unit: str | None = None
    currency: str | None = None
    column: str | None = None
    # Its row; or the two that a change was worked out from, earlier first; or none, for a fact
    # about the whole result.
    rows: tuple[int, ...] = ()
    is_change: bool = False
    # A change over more than one period.
    is_span: bool = False
    # A year, a key or a count of rows, which cannot be rounded.
    is_exact: bool = False
    # How many rows, names or periods the result has.
    is_count: bool = False
    # "start" or "end", for the cells that a change in the same row runs between.
    end: str | None = None


def facts_of(result: Result) -> Iterator[Fact]:
    yield _count(len(result.rows))
    yield _count(len(set(result.names)))
    ends = {o.context.get(end): end for o in result.outputs for end in ("start", "end")}
    for output in result.outputs:
        is_figure = any(figure.output is output for figure in result.figures) or output.unit
        unit = output.unit or ("percent" if _reads_as_percent(output) else None)
        for row, cell in enumerate(result.cells(output.column)):
            if (number := number_in(cell)) is None:
                continue
            if is_figure:
                value, currency = whole_units(number, output), _currency(result, output, row)
                fact = Fact(value, unit, currency, output.column, (row,), output.kind == "change")
                yield fact._replace(end=ends.get(output.column))
            else:
                yield Fact(Decimal(repr(number)), is_exact=True)
    for figure in result.figures:
        yield _count(len({point.period for point in figure.points}))
        yield from _changes(result, figure) if figure.is_comparable else ()


def exact(number: int) -> Fact:
    return Fact(Decimal(number), is_exact=True)


def _count(number: int) -> Fact:
    return exact(number)._replace(is_count=True)


def _changes(result: Result, figure: Figure) -> Iterator[Fact]:
    """From each period to the next, and from the first to the last."""
    lines: dict[str, list[Point]] = {}
    for point in sorted((p for p in figure.points if p.period), key=lambda p: p.period or ()):
        lines.setdefault(point.name, []).append(point)
    for line in lines.values():
        for start, end in pairwise(line):
            yield from _change(result, figure.output, start, end, is_span=False)
        if len(line) > 2:
            yield from _change(result, figure.output, line[0], line[-1], is_span=True)


def _change(
    result: Result, output: Output, start: Point, end: Point, is_span: bool
) -> Iterator[Fact]:
    base = whole_units(start.value, output)
    moved = Fact(
        whole_units(end.value, output) - base,
        "points" if output.unit == "percent" else output.unit,
        _currency(result, output, end.row),
        output.column,
        (start.row, end.row),
        is_change=True,
        is_span=is_span,
    )
    yield moved
    if base > 0 and output.unit != "percent":
        yield moved._replace(value=100 * moved.value / base, unit="percent", currency=None)


def _currency(result: Result, output: Output, row: int) -> str | None:
    is_money = output.unit in ("money", "price")
    return (output.currency or result.unit_at(output, row)) if is_money else None


def _reads_as_percent(output: Output) -> bool:
    """Its heading already tells the reader so, and the narrative adds nothing to that."""
    return bool(re.search(r"(^|[\W_])(pct|percent|percentage)($|[\W_])", output.column.lower()))
