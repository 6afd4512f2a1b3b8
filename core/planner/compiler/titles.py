"""The titles that a plan's values have in the finished SELECT."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlglot import exp

Cells = Sequence[tuple[str, exp.Expr]]


class Titles(NamedTuple):
    """From the title that a value asked for to the one it got, which may have a number added."""

    shown: dict[str, str]
    context: dict[str, str]


def titles_of(shown: Cells, context: Cells, selected: Cells) -> Titles:
    def given(cells: Cells) -> dict[str, str]:
        return {
            wanted: title
            for wanted, cell in cells
            for title, other in selected
            if wanted in (title, title.rpartition("_")[0]) and (cell is other or cell == other)
        }

    return Titles(given(shown), given(context))
