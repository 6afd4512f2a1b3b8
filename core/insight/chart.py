"""A chart for the result's shape, as a Vega-Lite specification that holds its own data.

Fields have fixed names, so no column's name is ever read as a path or an expression.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from sqlchord.core.insight.periods import Period
from sqlchord.core.insight.result import Figure, Point, Result
from sqlchord.core.insight.units import MAGNITUDES, unit_of
from sqlchord.core.text import capitalized, short

Spec = dict[str, Any]

MOST_BARS = 20
MOST_LINES = 8
MOST_POINTS = 240
_WIDTH, _HEIGHT = 640, 240
_LABEL_CHARACTERS = 40


def chart_of(result: Result) -> Spec | None:
    """None where a picture would add nothing, or mislead."""
    figure = result.lead
    if figure is None or result.truncated or len(figure.points) < 2 or not figure.is_comparable:
        return None
    lines = _lines(result, figure)
    drawn = _over_time(figure, lines) if lines else _bars(result, figure)
    return drawn and {"$schema": "https://vega.github.io/schema/vega-lite/v6.json", **drawn}


def _lines(result: Result, figure: Figure) -> dict[str, list[Point]] | None:
    """The points of each thing that is followed over time."""
    points = figure.points
    grains = {point.period and point.period.grain for point in points}
    if (
        result.outline.ranked_by
        or figure.output.kind == "size"
        or len(grains) > 1
        or None in grains
    ):
        return None
    lines = defaultdict(list)
    for point in sorted(points, key=_place):
        lines[point.name].append(point)
    is_each_once = len({(point.name, point.period) for point in points}) == len(points)
    if not is_each_once or len(lines) == len(points):
        return None
    if len(lines) > 1:
        return lines
    alike = [each for each in result.figures if _shares_axes(each, figure)]
    return (
        {each.title: sorted(each.points, key=_place) for each in alike} if len(alike) > 1 else lines
    )


def _shares_axes(other: Figure, figure: Figure) -> bool:
    def axes(each: Figure) -> object:
        output, periods = each.output, [point.period for point in each.points]
        return output.unit, output.scale, output.currency, output.unit_columns, periods

    is_known = figure.output.currency or figure.output.unit == "percent"
    return other is figure or bool(
        is_known and other.title != figure.title and axes(other) == axes(figure)
    )


def _over_time(figure: Figure, lines: dict[str, list[Point]]) -> Spec | None:
    if len(lines) > MOST_LINES:
        return None
    every = [point for line in lines.values() for point in line]
    first, last = min(p.period for p in every if p.period), max(p.period for p in every if p.period)
    # The lines are named for entities, or for several figures of one entity.
    are_figures = every[0].name not in lines
    size, axis = _axis(figure, every, is_shared=are_figures)
    # Every period of the span has its place on the axis, so that one with no row shows as a gap.
    span = range(first.place, last.place + 1)
    is_dated = first.grain == "day" or len(span) > MOST_POINTS
    if is_dated and first.grain not in ("day", "month"):
        return None
    room = MOST_POINTS // len(lines)
    names = _distinct(lines)
    values = [
        {
            "period": _iso(point.period) if is_dated else _tick(point.period),
            "value": _drawn(point, size),
        }
        | ({"series": name} if len(lines) > 1 else {})
        for name, line in zip(names, lines.values(), strict=True)
        for point in _thinned(line, room)
        if point.period
    ]
    x: Spec = {"field": "period", "title": None}
    if is_dated:
        x |= {"type": "temporal", "scale": {"type": "utc"}, "axis": _date_axis(first, last)}
    else:
        ticks = [_tick(Period(place, first.grain)) for place in span]
        x |= {"type": "ordinal", "scale": {"domain": ticks}}
        x["axis"] = {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 8}
    as_columns = len(lines) == 1 and not is_dated and len(span) <= MOST_BARS
    spec: Spec = {
        "width": min(_WIDTH, 110 * len(span)) if as_columns else _WIDTH,
        "height": _HEIGHT,
        "data": {"values": values},
        "encoding": {"x": x, "y": axis | ({} if as_columns else {"scale": {"zero": False}})},
        "mark": {"type": "bar", "width": {"band": 0.7}}
        if as_columns
        else {"type": "line", "point": len(every) <= 40},
    }
    if len(lines) > 1:
        legend = {"orient": "top", "columns": 3, "labelLimit": 260}
        colour = {"field": "series", "type": "nominal", "title": None, "legend": legend}
        spec["encoding"]["color"] = colour
    if len(values) < len(every):
        spec["title"] = _note(f"{len(values):,} of {len(every):,} points, with the highs and lows")
    return spec


def _bars(result: Result, figure: Figure) -> Spec | None:
    points = figure.points
    has_names = len({point.name for point in points}) > 1
    if not has_names and len({point.period for point in points}) < len(points):
        return None
    ascending = result.outline.ascending and result.outline.ranked_by == figure.output.column
    shown = sorted(points, key=lambda point: point.value, reverse=not ascending)[:MOST_BARS]
    needs_period = len({point.name for point in shown}) < len(shown)

    def label(point: Point) -> str:
        name = short(point.name, _LABEL_CHARACTERS) if has_names else ""
        period = str(point.period or "") if needs_period else ""
        return ", ".join(filter(None, [name, period]))

    labels = _distinct(map(label, shown))
    size, axis = _axis(figure, shown)
    texts = figure.told_apart(*shown) if len(shown) == 2 else map(figure.said, shown)
    spec: Spec = {
        "width": _WIDTH - 200,
        "height": {"step": 26},
        "data": {
            "values": [
                {"label": label, "value": _drawn(point, size), "text": text}
                for label, point, text in zip(labels, shown, texts, strict=True)
            ]
        },
        "encoding": {
            "y": {
                "field": "label",
                "type": "nominal",
                "sort": None,
                "title": None,
                "axis": {"labelLimit": 280, "labelPadding": 8, "ticks": False},
            },
            "x": axis,
        },
        "layer": [
            {"mark": {"type": "bar", "height": {"band": 0.75}}},
            {
                # A loss has its text across the axis, where no bar or label is in the way.
                "transform": [{"calculate": "max(datum.value, 0)", "as": "value"}],
                "mark": {"type": "text", "align": "left", "dx": 5},
                "encoding": {"text": {"field": "text", "type": "nominal"}},
            },
        ],
    }
    if len(shown) < len(points):
        end = "lowest" if ascending else "highest"
        spec["title"] = _note(f"The {len(shown)} {end} of {len(points):,}")
    return spec


def _axis(figure: Figure, points: Sequence[Point], is_shared: bool = False) -> tuple[float, Spec]:
    """What to divide values by for short numbers, and the axis that says so."""
    output = figure.output
    scale = output.scale
    if output.unit in ("money", "quantity"):
        largest = max(abs(point.value) for point in points) * output.scale
        scale = next((size for size in MAGNITUDES if largest >= size >= 10**6), 1)
    unit = unit_of(output, scale, figure.unit_at(points[0].row))
    title = unit if is_shared else capitalized(figure.title) + (f" ({unit})" if unit else "")
    ticks = {"tickCount": 5} | ({"tickMinStep": 1} if output.unit == "count" else {})
    axis = {"field": "value", "type": "quantitative", "title": title, "axis": ticks}
    return scale / output.scale, axis


def _drawn(point: Point, size: float) -> float:
    return float(f"{point.value / size:.7g}")


def _thinned(line: list[Point], room: int) -> list[Point]:
    """The ends, and the highest and the lowest point of each stretch between them."""
    if len(line) <= room:
        return line
    step = -(-len(line) // (room // 2 - 1))
    stretches = (line[at : at + step] for at in range(0, len(line), step))
    kept = {line[0], line[-1], *(pick(part) for part in stretches for pick in (min, max))}
    return sorted(kept, key=_place)


def _distinct(labels: Iterable[str]) -> list[str]:
    """Vega would stack the bars of two rows that are labelled alike."""
    seen: Counter[str] = Counter()
    distinct = []
    for label in labels:
        name = base = short(label, _LABEL_CHARACTERS + 24)
        while seen[name]:
            seen[base] += 1
            name = f"{base} ({seen[base]})"
        seen[name] += 1
        distinct.append(name)
    return distinct


def _date_axis(first: Period, last: Period) -> Spec:
    days = (last.place - first.place) * (1 if first.grain == "day" else 30)
    # More ticks than days would repeat a date.
    return {
        "format": "%b %Y" if days > 240 else "%-d %b %Y",
        "tickCount": min(6, days),
        "grid": False,
    }


def _iso(period: Period) -> str:
    if period.grain == "month":
        return date(period.place // 12, period.place % 12 + 1, 1).isoformat()
    return date.fromordinal(period.place).isoformat()


def _tick(period: Period) -> str:
    if period.grain == "month":
        return f"{str(period)[:3]} {period.place // 12}"
    return str(period).replace("fiscal ", "FY")


def _note(text: str) -> Spec:
    return {"text": text, "anchor": "start", "frame": "group", "fontSize": 12, "fontWeight": 400}


def _place(point: Point) -> int:
    return point.period.place if point.period else 0
