"""Templates as pages. Every value is escaped, and a page can load nothing and run nothing."""

import base64
import hashlib
from collections.abc import Iterator
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sqlchord.core.text import visible
from sqlchord.pages.svg import chart_svg


def render(template: str, /, **values: object) -> str:
    return "".join(render_pieces(template, **values))


def render_pieces(template: str, /, **values: object) -> Iterator[str]:
    """The page as it is made, so that its values may be iterators of any length."""
    return _environment().get_template(template).generate(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("sqlchord.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"svg": chart_svg, "sha256": _sha256}
    environment.filters |= {"thousands": "{:,}".format, "milliseconds": _milliseconds}
    return environment


def _shown(value: object) -> object:
    if isinstance(value, Markup):
        return Markup(visible(value))
    return "" if value is None else visible(str(value))


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.001 else "<1 ms"


def _sha256(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
