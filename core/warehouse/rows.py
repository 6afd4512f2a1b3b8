"""A query's result, as strict JSON holds it."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal

from sqlchord.core.answers import Cell
from sqlchord.core.errors import QueryError


@dataclass(frozen=True)
class Rows:
    sql: str
    columns: list[str]
    rows: list[list[Cell]]
    truncated: bool = False


def take_rows(
    source: Iterable[Sequence[object]], max_rows: int, max_bytes: int
) -> tuple[list[list[Cell]], bool]:
    """The first rows that fit both limits, and whether any were left behind."""
    rows: list[list[Cell]] = []
    size = 0
    for values in source:
        if len(rows) == max_rows:
            return rows, True
        row = [to_cell(value) for value in values]
        size += len(json.dumps(row, ensure_ascii=False).encode())
        if size > max_bytes:
            if not rows:
                # An empty result would read as "there are none".
                raise QueryError(
                    f"The first row alone is over the limit of {max_bytes:,} bytes. "
                    "Select fewer or shorter values."
                )
            return rows, True
        rows.append(row)
    return rows, False


def to_cell(value: object) -> Cell:
    """`value` as a JSON number where that loses nothing, and otherwise as text."""
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else str(Decimal(value))
        case Decimal():
            return _exact(value)
        case date() | time():
            return value.isoformat()
        case bytes() | bytearray() | memoryview():
            return value.hex()
        case list() | tuple() | dict():
            return json.dumps(_nested(value), ensure_ascii=False)
    return str(value)


def _exact(number: Decimal) -> Cell:
    # Few JSON readers take a number beyond a double's range.
    if not number.is_finite() or abs(number.adjusted()) > 300:
        return str(number)
    if number == number.to_integral_value():
        return int(number)
    nearest = float(number)
    return nearest if Decimal(repr(nearest)) == number else format(number, "f")


def _nested(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _nested(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_nested(item) for item in value]
    return to_cell(value)
