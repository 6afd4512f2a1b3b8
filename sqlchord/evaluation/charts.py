"""The report's charts, as Vega-Lite specifications."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlchord.core.scoring.measures import Share
from sqlchord.core.text import short
from sqlchord.evaluation.wording import percent

# The table under a chart has the rest.
MAX_BARS = 30

Spec = dict[str, Any]


def shares_chart(shares: Iterable[tuple[str, Share | None]], title: str) -> Spec | None:
    """A bar for each share, with a line across its 95% interval."""
    values = [
        {"name": name, "label": percent(share), **share.model_dump(), "end": 1}
        for name, share in shares
        if share
    ]
    axis = {"format": "%", "tickCount": 5, "title": f"{title}, with the 95% interval"}
    rate = _number("rate") | {"scale": {"domain": [0, 1]}, "axis": axis}
    interval = {"x": _number("low"), "x2": {"field": "high"}}
    return _bars(
        values,
        {"mark": {"type": "bar", "opacity": 0.55}, "encoding": {"x": rate}},
        {"mark": {"type": "rule", "strokeWidth": 2, "color": "#e08a2e"}, "encoding": interval},
        _labels("end"),
    )


def counts_chart(counts: Mapping[str, int], title: str) -> Spec | None:
    values = [{"name": name, "count": n, "label": f"{n:,}"} for name, n in counts.items()]
    ticks = min(max(counts.values(), default=1), 5)
    count = _number("count") | {"axis": {"format": ",d", "tickCount": ticks, "title": title}}
    bars = {"mark": {"type": "bar", "color": "#c8505a"}, "encoding": {"x": count}}
    return _bars(values, bars, _labels("count"))


def _bars(values: list[dict[str, Any]], *layers: Spec) -> Spec | None:
    if not values:
        return None
    # Two names that are cut to the same text must keep a bar each.
    rows = [
        value | {"name": f"{at:02}{short(value['name'], 40)}"}
        for at, value in enumerate(values[:MAX_BARS])
    ]
    axis = {"labelExpr": "slice(datum.label, 2)", "labelLimit": 0, "title": None, "ticks": False}
    axis |= {"labelPadding": 8, "minExtent": 170}
    return {
        "data": {"values": rows},
        "width": 640,
        "height": {"step": 24},
        "encoding": {"y": {"field": "name", "type": "nominal", "axis": axis}},
        "layer": list(layers),
    }


def _labels(place: str) -> Spec:
    return {
        "mark": {"type": "text", "align": "left", "dx": 8, "fontSize": 12},
        "encoding": {"x": _number(place), "text": {"field": "label"}},
    }


def _number(field: str) -> Spec:
    return {"field": field, "type": "quantitative"}
