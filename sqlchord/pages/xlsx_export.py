"""Answers as a workbook: a sheet with a line for each, and their rows on the sheets after it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink

from sqlchord.core.answers import Answer, Cell
from sqlchord.core.errors import InputError
from sqlchord.pages.sheet_fields import ACCOUNT, EXCEL_DIGITS, FORMULA_STARTS, fields_of
from sqlchord.pages.wording import warnings_in

# Excel's limits.
SHEET_ROWS, SHEET_COLUMNS, SHEET_LINKS, CELL_CHARACTERS = 1_048_576, 16_384, 65_530, 32_767
MOST_ANSWERS = 1_000_000

_HEADINGS = ("ref", "question", "status", "rows", *ACCOUNT, "truncated", "id")
_WIDTHS = {"ref": 10, "question": 50, "status": 19, "rows": 8, "summary": 70, "route": 10}
# XML cannot hold these, or reads them as others. The format writes them as _x000D_, so text that
# looks like that has its underscore escaped.
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"font": Font(bold=True), "fill": PatternFill("solid", fgColor="E5EEFA")},
    "title": {"font": Font(bold=True, size=12)},
    "warning": {"font": Font(italic=True, color="855400")},
    "link": {"font": Font(color="1F5FA8", underline="single"), "alignment": Alignment("center")},
}


def write_xlsx(answers: Iterable[Answer], file: BinaryIO) -> list[str]:
    """Returns warnings. Sheets go to temporary files as they grow, so memory does not."""
    book = _Book()
    try:
        for answer in answers:
            book.add(answer)
        book.workbook.save(file)
    finally:
        book.close()
    cut = f"Cells cut at Excel's {CELL_CHARACTERS:,} characters: {book.cut_cells:,}."
    return [f"{cut} A CSV export has them whole."] if book.cut_cells else []


class _Book:
    def __init__(self) -> None:
        self.workbook = Workbook(write_only=True)
        self.cut_cells = self._links = 0
        self._index = self._sheet("Answers", [_WIDTHS.get(name, 24) for name in _HEADINGS])
        self._index.freeze_panes = "C2"
        self._index.append(self._cells(_HEADINGS, "heading"))
        self._rows: Any = None
        self._rows_used = 0

    def add(self, answer: Answer) -> None:
        fields = fields_of(answer)
        cells = self._cells([fields.get(name) for name in _HEADINGS])
        if answer.columns:
            place = self._add_rows(answer)
            cells[_HEADINGS.index("rows")] = self._link(len(answer.rows), place)
        self._index.append(cells)

    def close(self) -> None:
        """A sheet that is left open prints a traceback when it is collected."""
        for sheet in self.workbook.worksheets:
            with suppress(Exception):
                sheet.close()

    def _add_rows(self, answer: Answer) -> str:
        """Returns where they start."""
        question = answer.standalone or answer.question
        title = question if answer.ref is None else f"{answer.ref}: {question}"
        above = [
            self._cells([title], "title"),
            *(self._cells([warning], "warning") for warning in warnings_in(answer)),
            self._cells(answer.columns, "heading"),
        ]
        size = len(above) + len(answer.rows)
        if size > SHEET_ROWS or len(answer.columns) > SHEET_COLUMNS:
            raise InputError(f"The answer {answer.id} is larger than a sheet. Export to .csv.")
        if self._rows is None or self._rows_used + size > SHEET_ROWS:
            number = len(self.workbook.sheetnames)
            self._rows = self._sheet("Rows" if number == 1 else f"Rows {number}", [30] + [24] * 25)
            self._rows_used = 0
        place = f"'{self._rows.title}'!A{self._rows_used + 1}"
        for line in above:
            self._rows.append(line)
        for row in answer.rows:
            self._rows.append(self._cells(row))
        self._rows_used += size + 1
        if self._rows_used <= SHEET_ROWS:
            self._rows.append([])
        return place

    def _sheet(self, title: str, widths: Sequence[int]) -> Any:
        sheet = self.workbook.create_sheet(title)
        for number, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(number)].width = width
        return sheet

    def _link(self, value: Cell, place: str) -> Any:
        self._links += 1
        if self._links > SHEET_LINKS:
            return value
        (cell,) = self._cells([value], "link")
        cell.hyperlink = Hyperlink(ref="", location=place)
        return cell

    def _cells(self, values: Sequence[Cell], style: str | None = None) -> list[Any]:
        return [None if value is None else self._cell(value, style) for value in values]

    def _cell(self, value: bool | int | float | str, style: str | None) -> Any:
        if type(value) is int and abs(value) >= 10**EXCEL_DIGITS:
            value = str(value)
        settings = dict(_STYLES[style]) if style else {}
        if isinstance(value, str):
            value = self._fitted(value)
            # openpyxl takes "=1" for a formula and "#N/A" for an error. With the prefix, it stays
            # text even if someone edits the cell.
            if value.startswith((*FORMULA_STARTS, "#")):
                settings |= {"data_type": "s", "quotePrefix": True}
        elif 1e11 <= abs(value) < 10**EXCEL_DIGITS:
            # The general format would show 1.2E+11.
            settings["number_format"] = "0"
        if not settings:
            return value
        cell: Any = WriteOnlyCell(self._index)
        cell.value = value
        for name, setting in settings.items():
            setattr(cell, name, setting)
        return cell

    def _fitted(self, text: str) -> str:
        escaped = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
        # Excel counts an emoji as two.
        units = escaped.encode("utf-16-le")
        if len(units) <= 2 * CELL_CHARACTERS:
            return escaped
        self.cut_cells += 1
        return units[: 2 * (CELL_CHARACTERS - 1)].decode("utf-16-le", "ignore") + "…"
