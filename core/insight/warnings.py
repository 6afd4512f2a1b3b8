"""What a reader should know of a result before relying on it."""

from collections.abc import Iterator, Sequence

from sqlchord.core.answers import Reading
from sqlchord.core.insight.result import FIGURES, Figure, Point, Result
from sqlchord.core.stages.results import holds_no_value
from sqlchord.core.text import counted, cut_at, listed, short

# Of a column's rows. One missing figure is always worth saying.
_MANY_NULLS, _LEAST_NULLS = 0.25, 3
_MOST_COLUMNS = 5
# An outlier lies this many times farther from the other values than they do from each other.
_FAR = 5
# At most one value in so many is an outlier, and at most so many at each end.
_ONE_IN, _MOST_OUTLIERS = 6, 3


def warnings_of(result: Result) -> list[Reading]:
    return [Reading(kind="check", meaning=warning) for warning in _warnings(result)]


def _warnings(result: Result) -> Iterator[str]:
    rows = result.rows
    if result.truncated:
        yield cut_at(len(rows))
    if holds_no_value(rows):
        yield "The query found no value." if rows else "The query found no rows."
        return
    yield from list(_nulls(result))[:_MOST_COLUMNS]
    yield from list(_unconverted(result))[:_MOST_COLUMNS]
    if repeats := len(rows) - len(set(map(tuple, rows))):
        yield f"{repeats:,} of {counted(len(rows))} repeat an earlier one."
    if len(rows) >= _ONE_IN:
        for figure in result.figures[:_MOST_COLUMNS]:
            yield from _outliers(figure) if figure.is_comparable else ()


def _nulls(result: Result) -> Iterator[str]:
    rows = len(result.rows)
    for output in result.outputs:
        missing = result.cells(output.column).count(None)
        is_many = missing >= max(_LEAST_NULLS, _MANY_NULLS * rows)
        if is_many or (missing and output.kind in FIGURES):
            where = f" in {missing:,} of {rows:,} rows" if rows > 1 else ""
            yield f"{short(output.column)} has no value{where}."


def _unconverted(result: Result) -> Iterator[str]:
    for output in result.outputs:
        if output.mixed and output.unit in ("money", "price") and not output.unit_columns:
            yield (
                f"{short(output.column)} is not converted: each figure behind it is in the "
                "currency that it is stored in, which the rows do not show."
            )


def _outliers(figure: Figure) -> Iterator[str]:
    """Dixon's gap test. Quartile fences would flag the top of every ranking of sizes."""
    ranked = sorted(figure.points, key=lambda point: point.value)
    for side, points in (("above", ranked[::-1]), ("below", ranked)):
        for size in range(min(_MOST_OUTLIERS, len(points) // _ONE_IN), 0, -1):
            if _stands_apart(points[size - 1], points[size:]):
                apart = listed([_placed(figure, point) for point in points[:size]])
                yield (
                    f"The {figure.title} of {apart} is far {side} the rest, of which the nearest "
                    f"is {figure.said(points[size])}."
                )
                break


def _stands_apart(point: Point, others: Sequence[Point]) -> bool:
    nearest, farthest = others[0].value, others[-1].value
    # Among values that hardly differ, a small step is no outlier.
    spread = (
        max(abs(nearest - farthest), abs(nearest) / 10) if nearest != farthest else abs(nearest)
    )
    return spread > 0 and abs(point.value - nearest) > _FAR * spread


def _placed(figure: Figure, point: Point) -> str:
    place = ", ".join(filter(None, [short(point.name), str(point.period or "")]))
    return f"{figure.said(point)} ({place or f'row {point.row + 1:,}'})"
