"""When a predicted cell equals a gold one."""

import math
import re
from bisect import bisect_left
from collections.abc import Hashable, Sequence

from sqlchord.core.answers import Cell

RELATIVE_TOLERANCE = 1e-6
# What is left of a sum that should cancel out.
ZERO_TOLERANCE = 1e-12

# No leading zeros: 00123 is a code.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,30})(\.\d+)?")
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d.*)")
# A warehouse gives a decimal as text only where it has more digits than a double.
_DOUBLE_DIGITS = 16


class GoldColumn:
    """Gives cells codes that are equal where the cells are, so that rows can be counted.

    Two whole numbers must be the same, as they are keys and counts. Text equals a number that it
    spells, unless `strict`.
    """

    def __init__(self, cells: Sequence[Cell], *, strict: bool) -> None:
        self._strict = strict
        values = [_standard(cell) for cell in cells]
        self._codes: dict[Cell, Hashable] = {value: value for value in values}
        self._numbers = sorted(value for value in self._codes if isinstance(value, int | float))
        anchor = math.inf
        for number in self._numbers:
            if not (isinstance(number, float) and _is_close(number, anchor)):
                anchor = number
            self._codes[number] = anchor
        self._spelt = {} if strict else {_spelt(v): v for v in self._codes if isinstance(v, str)}
        self.codes = [self._codes[value] for value in values]

    def encode(self, cells: Sequence[Cell]) -> list[Hashable] | None:
        """The codes of `cells`, or None if gold lacks one of them."""
        codes = []
        for cell in cells:
            value = self._known_as(_standard(cell))
            if value not in self._codes:
                return None
            codes.append(self._codes[value])
        return codes

    def _known_as(self, value: Cell) -> Cell:
        if value in self._codes or value is None:
            return value
        if isinstance(value, str):
            number = None if self._strict else _spelt(value)
            return value if number is None else self._nearest(number)
        return self._spelt.get(value) or self._nearest(value)

    def _nearest(self, number: float) -> float:
        at = bisect_left(self._numbers, number)
        near = self._numbers[max(at - 1, 0) : at + 1]
        best = min(near, key=lambda known: abs(known - number), default=number)
        are_whole = isinstance(best, int) and isinstance(number, int)
        return best if not are_whole and _is_close(best, number) else number


def _standard(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    if moment := _MOMENT.fullmatch(cell):
        return moment[1] if moment[2] == "00:00:00" else f"{moment[1]} {moment[2]}"
    is_decimal = len(cell) > _DOUBLE_DIGITS and "." in cell and _NUMBER.fullmatch(cell)
    return float(cell) if is_decimal else cell


def _spelt(text: str) -> float | None:
    number = _NUMBER.fullmatch(text)
    return None if number is None else float(text) if number[1] else int(text)


def _is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=RELATIVE_TOLERANCE, abs_tol=ZERO_TOLERANCE)
