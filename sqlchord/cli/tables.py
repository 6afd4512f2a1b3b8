"""Rows as a table that fits the terminal, and never breaks a number across lines."""

from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from sqlchord.cli.text import plain
from sqlchord.core.answers import Cell
from sqlchord.pages.cells import is_numeric, written


def rows_table(names: Sequence[str], rows: Sequence[Sequence[Cell]], width: int) -> Table:
    values = [[row[at] for row in rows] for at in range(len(names))]
    columns = [
        [plain(name.replace("_", " ")), *_cells(name, column)]
        for name, column in zip(names, values, strict=True)
    ]
    # Each column has a border and two spaces beside it.
    widths = _widths(columns, width - 3 * len(columns) - 1)
    if widths is None:
        return _stacked(columns)
    table = Table(box=box.ROUNDED, border_style="dim")
    for column, cells, column_width in zip(columns, values, widths, strict=True):
        table.add_column(
            column[0], justify="right" if is_numeric(cells) else "left", width=column_width
        )
    for row in list(zip(*columns, strict=True))[1:]:
        table.add_row(*row)
    return table


def _widths(columns: list[list[Text]], room: int) -> list[int] | None:
    """Widths at which text wraps only between words; None if there is no room for that."""
    least = [max((cell_len(w) for t in c for w in t.plain.split()), default=1) for c in columns]
    if sum(least) > room:
        return None
    widths = [min(room, max(1, *(text.cell_len for text in column))) for column in columns]
    while sum(widths) > room:
        widths[max(range(len(widths)), key=lambda at: widths[at] - least[at])] -= 1
    return widths


def _stacked(columns: list[list[Text]]) -> Table:
    """Each row as a block, with a line for each column."""
    table = Table(box=box.ROUNDED, border_style="dim", show_header=False)
    table.add_column(style="bold", overflow="fold")
    table.add_column(overflow="fold")
    names, *rows = zip(*columns, strict=True)
    for row in rows:
        for name, cell in zip(names, row, strict=True):
            table.add_row(name, cell)
        table.add_section()
    return table


def _cells(name: str, values: list[Cell]) -> list[Text]:
    return [Text("null", "dim") if text is None else plain(text) for text in written(name, values)]
