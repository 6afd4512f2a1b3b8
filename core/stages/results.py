"""Whether a result holds anything."""

from collections.abc import Sequence

from sqlchord.core.answers import Cell


def holds_no_value(rows: Sequence[Sequence[Cell]]) -> bool:
    """No rows, or the one row of NULLs that an aggregate gives for none."""
    return len(rows) <= 1 and all(cell is None for row in rows for cell in row)


def holds_nothing(rows: Sequence[Sequence[Cell]]) -> bool:
    """As `holds_no_value`, but a count of zero is nothing too. A measured 0.0 is a value."""
    cells = (cell for row in rows for cell in row)
    return len(rows) <= 1 and all(c is None or (type(c) is int and c == 0) for c in cells)
