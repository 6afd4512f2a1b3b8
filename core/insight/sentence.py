"""One sentence about a result. It is computed, so it cannot say what the rows do not."""

from collections.abc import Sequence
from itertools import pairwise

from sqlchord.core.answers import Cell
from sqlchord.core.artifacts import Output
from sqlchord.core.insight.periods import dated
from sqlchord.core.insight.result import Figure, Point, Result, title_of
from sqlchord.core.insight.single_row import of_one_row, possessive
from sqlchord.core.insight.units import amount
from sqlchord.core.language.tokens import plural
from sqlchord.core.stages.results import holds_no_value
from sqlchord.core.text import agreeing, counted, listed, short

_LISTED = 5
_PERCENT = Output(column="", kind="change", unit="percent")


def sentence_of(result: Result) -> str:
    if holds_no_value(result.rows):
        return "Nothing matched."
    return _said(result).replace(".. ", ". ").removesuffix(".") + "."


def _said(result: Result) -> str:
    figure, rows = result.lead, len(result.rows)
    if result.truncated:
        return f"The first {counted(rows)} of more{_some_names(result)}"
    if rows == 1:
        return of_one_row(result)
    if figure is None or len(figure.points) < 2:
        return _list(result)
    if not figure.is_comparable:
        why = "may be in different currencies or units, so they are not compared"
        return f"{counted(rows)}{_some_names(result)}. Their figures {why}"
    if series := _in_time(result, figure):
        return _trend(figure, series)
    if figure.output.kind == "size" and result.outline.ranked_by != figure.output.column:
        return _list(result) + _largest(result, figure)
    return _comparison(result, figure)


def _in_time(result: Result, figure: Figure) -> list[Point] | None:
    """The points from first to last, if they are one thing's, and were asked for in that order."""
    points = figure.points
    if figure.output.kind == "size" or result.outline.ranked_by or len(set(result.names)) > 1:
        return None
    places = [point.period.place for point in points if point.period]
    if (
        not 2 <= len(places) == len(points)
        or len({p.period and p.period.grain for p in points}) > 1
    ):
        return None
    if all(earlier < later for earlier, later in pairwise(places)):
        return points
    return points[::-1] if all(later > earlier for later, earlier in pairwise(places)) else None


def _trend(figure: Figure, points: list[Point]) -> str:
    first, last = points[0], points[-1]
    high, low = max(points, key=_value), min(points, key=_value)
    start, end, peak, trough = (
        f"{said} {_when(point)}"
        for point, said in zip(
            (first, last, high, low), figure.told_apart(first, last, high, low), strict=True
        )
    )
    whose = f"{possessive(first.name)} {figure.title}" if first.name else f"The {figure.title}"
    if high.value == low.value:
        every = f"each of {len(points):,} periods from {first.period} to {last.period}"
        return f"{whose} {agreeing('was', figure.title)} {figure.said(first)} in {every}"
    ends = (first.value, last.value)
    turns = [f"a high of {peak}"] * (high.value > max(ends))
    turns += [f"a low of {trough}"] * (low.value < min(ends))
    between = f", with {listed(turns)}" if turns else ""
    return f"{whose} {_movement(figure.output, *ends)} from {start} to {end}{between}"


def _movement(output: Output, start: float, end: float) -> str:
    # A total's last period may be unfinished, or over other members, so it has no growth rate.
    if output.kind != "measure" or start == end:
        return "went"
    verb = "rose" if end > start else "fell"
    if output.unit in ("money", "price", "quantity") and start > 0 and end >= 0:
        percent = 100 * abs(end - start) / start
        return f"{verb} {amount(percent, _PERCENT)}," if percent < 10**6 else verb
    return verb


def _comparison(result: Result, figure: Figure) -> str:
    points, among = _contenders(result, figure)
    is_ranking = result.outline.ranked_by == figure.output.column
    ascending = is_ranking and result.outline.ascending
    ranked = sorted(points, key=_value, reverse=not ascending)
    best = ranked[0]
    shared = figure.when(best) if len(set(map(figure.when, points))) == 1 else ""
    title, was = f"{figure.title} {shared}".strip(), agreeing("was", figure.title)
    if best.value == ranked[-1].value:
        return f"In each of {among}, the {title} {was} {figure.said(best)}"
    rival = next(p for p in ranked if p.value != best.value) if is_ranking else ranked[-1]
    first, second = figure.told_apart(best, rival)
    most = "lowest" if ascending else "highest"
    has_names = len({point.name for point in points}) > 1
    leaders, rivals = (
        _holders([p for p in points if p.value == each.value], has_names, not shared)
        for each in (best, rival)
    )
    if has_names and figure.output.kind != "size":
        other = (
            f"followed by {rivals} with {second}"
            if is_ranking
            else f"and {rivals} the lowest, {second}"
        )
        return f"Of {among}, {leaders} had the {most} {title}, {first}, {other}"
    whose = possessive(best.name) if best.name and not has_names else "the"
    other, by = "followed by" if is_ranking else "and the lowest", " for " * has_names
    return (
        f"Of {among}, {whose} {most} {title} {was} {first}{by}{leaders}, "
        f"{other} {second}{by}{rivals}"
    )


def _contenders(result: Result, figure: Figure) -> tuple[list[Point], str]:
    """The points to compare, and words for them. Where several are followed, their latest."""
    points, rows = figure.points, len(result.rows)
    cells = {(point.name, point.period) for point in points}
    names, periods = {name for name, _ in cells}, {period for _, period in cells}
    is_panel = 1 < len(names) < len(cells) == len(points) and None not in periods
    if is_panel and figure.output.kind != "size" and not result.outline.ranked_by:
        latest = max(filter(None, periods))
        if len(last := [point for point in points if point.period == latest]) > 1:
            if len(last) == len(names):
                return last, f"these {len(last):,}"
            return last, f"the {len(last):,} of {len(names):,} with a figure for the latest period"
    if len(points) < rows:
        return points, f"the {len(points):,} of {counted(rows)} with a figure"
    noun = _noun(result) if figure.output.kind != "size" else None
    return points, f"these {rows:,} {noun or 'rows'}"


def _holders(points: Sequence[Point], with_names: bool, with_periods: bool) -> str:
    """Who holds a value. With no names, a phrase to put after it."""

    def holder(point: Point) -> str:
        if not with_names:
            return _when(point)
        period = f" ({point.period})" if with_periods and point.period else ""
        return short(point.name, 80) + period

    held = list(dict.fromkeys(map(holder, points)))
    if with_names:
        return listed(held) if len(held) <= 3 else f"{held[0]} and {len(held) - 1:,} others"
    if not (with_periods and all(held)):
        return ""
    return f" {listed(held)}" if len(held) <= 3 else f" in {len(held):,} periods"


def _largest(result: Result, figure: Figure) -> str:
    """For a list of events, which was not asked for by size."""
    top = max(figure.points, key=_value)
    has_names = len(set(result.names)) > 1
    holders = _holders([p for p in figure.points if p.value == top.value], has_names, not has_names)
    known = "known " * (len(figure.points) < len(result.rows))
    return f". The largest {known}size was {figure.said(top)}{', for ' * has_names}{holders}"


def _list(result: Result) -> str:
    if noun := _noun(result):
        return f"{len(result.rows):,} {noun}: {_first_few(result.names)}"
    return counted(len(result.rows)) + _some_names(result)


def _noun(result: Result) -> str | None:
    """What the rows are, where the planner says so and each is a different one."""
    if len(result.naming) != 1 or not (title := result.naming[0].title):
        return None
    cells = result.cells(result.naming[0].column)
    is_each_once = None not in cells and len(set(cells)) == len(cells)
    is_a_noun = not title.endswith("ed") and " of " not in title
    if not (is_each_once and is_a_noun and isinstance(cells[0], str)):
        return None
    return title if title.endswith("s") and not title.endswith(("ss", "us")) else plural(title)


def _some_names(result: Result) -> str:
    shown = next(iter(result.naming or result.labels or result.outputs))
    values = [_shown(cell) for cell in dict.fromkeys(result.cells(shown.column))]
    return f"; {title_of(shown)}: {_first_few(values, counts=False)}"


def _first_few(values: Sequence[str], counts: bool = True) -> str:
    few, more = [short(value) for value in values[:_LISTED]], len(values) - _LISTED
    if more <= 0:
        return listed(few)
    return listed([*few, f"{more:,} more" if counts else "others"])


def _shown(cell: Cell) -> str:
    return "none" if cell is None else str(dated(cell) or cell)


def _when(point: Point) -> str:
    return point.period.phrase if point.period else ""


def _value(point: Point) -> float:
    return point.value
