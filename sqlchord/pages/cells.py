"""A column's values as a person reads them, in the terminal or on a page."""

import re
from collections.abc import Sequence

from sqlchord.core.answers import Cell
from sqlchord.core.insight.result import is_naming

MOST_DECIMALS = 4
# How a decimal travels when a float would not hold it.
DECIMAL_TEXT = re.compile(r"-?(0|[1-9][0-9]*)\.[0-9]+")


def is_numeric(values: Sequence[Cell]) -> bool:
    return all(_is_number(value) for value in values if value is not None)


def written(name: str, values: Sequence[Cell]) -> list[str | None]:
    """With the same decimals all the way down. NULL stays None."""
    floats = [value for value in values if isinstance(value, float)]
    fractions = (f"{value:.{MOST_DECIMALS}f}".partition(".")[2] for value in floats)
    decimals = max((len(fraction.rstrip("0")) for fraction in fractions), default=0)
    if any(abs(value) >= 1000 for value in floats):
        decimals = min(decimals, 2)
    # Nobody writes a year or a key with separators.
    is_label = is_naming(name) and not decimals
    return [None if value is None else _written(value, decimals, is_label) for value in values]


def _is_number(value: Cell) -> bool:
    if isinstance(value, str):
        return bool(DECIMAL_TEXT.fullmatch(value))
    return not isinstance(value, bool)


def _written(value: bool | int | float | str, decimals: int, is_label: bool) -> str:
    if isinstance(value, bool | str) or is_label:
        return str(value)
    if isinstance(value, int):
        return f"{value:,}" if abs(value) >= 10_000 else str(value)
    # Rounding must leave a small figure two digits, and a huge one no digits that it never had.
    if 0 < abs(value) < 0.01 or (abs(value) < 0.1 and round(value, decimals) != round(value, 4)):
        return f"{value:.4g}"
    return repr(value) if abs(value) >= 1e16 else f"{value:,.{decimals}f}"
