"""What can be said of a result from its rows alone."""

from collections.abc import Iterator, Sequence

from sqlchord.core.answers import Cell, Reading
from sqlchord.core.warehouse.rows import Rows

_SUMMARY_COLUMNS = 6
_SUMMARY_VALUES = 5
_CELL_CHARACTERS = 60
# Numbers in such columns name something; they measure nothing.
_NAMING_WORDS = frozenset({"id", "key", "code", "year", "quarter", "month", "day", "date"})


def holds_no_value(rows: Sequence[Sequence[Cell]]) -> bool:
    """No rows, or the one row of NULLs that an aggregate gives for none."""
    return len(rows) <= 1 and all(cell is None for row in rows for cell in row)


def holds_nothing(rows: Sequence[Sequence[Cell]]) -> bool:
    """As `holds_no_value`, but a count of zero is nothing too. A measured 0.0 is a value."""
    cells = (cell for row in rows for cell in row)
    return len(rows) <= 1 and all(c is None or (type(c) is int and c == 0) for c in cells)


def check_result(result: Rows) -> list[Reading]:
    return [Reading(kind="check", meaning=finding) for finding in _findings(result)]


def _findings(result: Rows) -> Iterator[str]:
    rows = result.rows
    if result.truncated:
        yield f"The result was cut at the limit, after {len(rows):,} rows."
    if holds_no_value(rows):
        return
    for name, cells in zip(result.columns, zip(*rows, strict=True), strict=True):
        if missing := cells.count(None):
            yield f"{name} has no value in {missing:,} of {_count(len(rows))}."
    if repeats := len(rows) - len(set(map(tuple, rows))):
        yield f"{repeats:,} of {_count(len(rows))} repeat an earlier one."


def summarize(result: Rows) -> str:
    """One sentence. It is computed, so it cannot say what the rows do not."""
    columns, rows = result.columns, result.rows
    if holds_no_value(rows):
        return "Nothing matched."
    if len(rows) == 1 and not result.truncated:
        pairs = list(zip(columns, rows[0], strict=True))
        if len(pairs) > _SUMMARY_COLUMNS:
            # Names come first, and the figure that was asked for last.
            pairs = [*pairs[:2], pairs[-1]]
        said = "; ".join(f"{_words(name)}: {_shown(name, cell)}" for name, cell in pairs)
        return f"{said[:1].upper()}{said[1:]}".removesuffix(".") + "."
    count = f"The first {_count(len(rows))}" if result.truncated else _count(len(rows))
    measures = [at for at, name in enumerate(columns) if _is_measure(name, at, rows)]
    if measures:
        return f"{count}; {_range(result, measures)}."
    values = list(dict.fromkeys(_shown(columns[0], row[0]) for row in rows))
    more = " and others" if len(values) > _SUMMARY_VALUES else ""
    listed = f"{count}; {_words(columns[0])}: {', '.join(values[:_SUMMARY_VALUES])}{more}"
    return listed.removesuffix(".") + "."


def _range(result: Rows, measures: list[int]) -> str:
    columns, at = result.columns, measures[-1]
    naming = [place for place in range(len(columns)) if place not in measures][:2]

    def describe(row: Sequence[Cell]) -> str:
        names = ", ".join(_named(columns[place], row[place]) for place in naming)
        return _shown(columns[at], row[at]) + (f" ({names})" if names else "")

    valued = (row for row in result.rows if row[at] is not None)
    ranked = sorted(valued, key=lambda row: float(row[at] or 0))
    return f"{_words(columns[at])} ranges from {describe(ranked[0])} to {describe(ranked[-1])}"


def _named(column: str, cell: Cell) -> str:
    """A bare number does not say what it is, as a name or a date does."""
    shown = _shown(column, cell)
    return shown if isinstance(cell, str) else f"{_words(column)} {shown}"


def _is_measure(name: str, at: int, rows: Sequence[Sequence[Cell]]) -> bool:
    kinds = {type(row[at]) for row in rows if row[at] is not None}
    return bool(kinds) and kinds <= {int, float} and not (kinds == {int} and _is_naming(name))


def _is_naming(column: str) -> bool:
    return not _NAMING_WORDS.isdisjoint(_words(column).split())


def _shown(column: str, cell: Cell) -> str:
    if isinstance(cell, float):
        # Two decimals would turn a rate or a small ratio into another number.
        return f"{cell:,.2f}".rstrip("0").rstrip(".") if abs(cell) >= 10 else f"{cell:.5g}"
    if type(cell) is int and not _is_naming(column) and abs(cell) >= 10_000:
        return f"{cell:,}"
    text = "none" if cell is None else " ".join(str(cell).split())
    return text if len(text) <= _CELL_CHARACTERS else f"{text[:_CELL_CHARACTERS]}…"


def _words(column: str) -> str:
    return column.replace("_", " ").lower()


def _count(rows: int) -> str:
    return "1 row" if rows == 1 else f"{rows:,} rows"
