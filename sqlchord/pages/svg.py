"""A Vega-Lite specification as inline SVG, drawn in this process with no network."""

from copy import deepcopy
from typing import Any

import vl_convert
from markupsafe import Markup

from sqlchord.core.text import visible

_VEGA_LITE = "6.4"
# Mid tones, which read on white and on black. The style sheet colours the text and the axes.
_COLOURS = ["#2f74c0", "#e08a2e", "#2a9d8f", "#c8505a", "#8a6fc4", "#7f9a3a", "#c56ba4", "#7d8896"]
_THEME = {
    "background": None,
    "font": "Liberation Sans, Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "mark": {"color": _COLOURS[0]},
    "range": {"category": _COLOURS},
    "axis": {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": 400, "titlePadding": 10},
    "legend": {"labelFontSize": 12, "titleFontSize": 12},
    "header": {"labelFontSize": 12, "titleFontSize": 12},
}
_LABELS_ABOVE = {"labelAlign": "left", "labelPadding": -2, "labelOffset": -17, "domain": False}


def chart_svg(spec: dict[str, Any]) -> Markup:
    """Raises ValueError if Vega-Lite cannot draw it."""
    drawn = vl_convert.vegalite_to_svg(
        _cleaned(spec), vl_version=_VEGA_LITE, config=_THEME, allowed_base_urls=[]
    )
    return Markup(drawn)


def narrowed(spec: dict[str, Any]) -> dict[str, Any]:
    """One of our charts, to fit a phone."""
    spec = deepcopy(spec)
    encoding = spec.get("encoding", {})
    x, y, colour = (encoding.get(channel, {}) for channel in ("x", "y", "color"))
    if y.get("type") == "nominal":
        # Each name goes above its bar, where it has the whole width.
        spec |= {"width": 210, "height": {"step": 40}}
        y["axis"] = y.get("axis", {}) | _LABELS_ABOVE
        y["scale"] = {"paddingInner": 0.5, "paddingOuter": 0.45}
        x["axis"] = x.get("axis", {}) | {"tickCount": 3, "grid": False}
    else:
        spec |= {"width": 270, "height": 200}
    if x.get("type") == "temporal":
        x["axis"] = x.get("axis", {}) | {"labelOverlap": True, "labelSeparation": 8}
    colour["legend"] = colour.get("legend", {}) | {"columns": 1}
    return spec


def _cleaned(part: Any) -> Any:
    """vl-convert aborts the whole process on measuring a character that XML cannot hold."""
    if isinstance(part, dict):
        return {_cleaned(key): _cleaned(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_cleaned(each) for each in part]
    return visible(part) if isinstance(part, str) else part
