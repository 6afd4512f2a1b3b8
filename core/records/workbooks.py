"""Records in an XLSX workbook: the rows of each visible sheet that has the header."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime, time
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from sqlchord.core.records.record import EXACT_BELOW, RawRecord, Wanted
from sqlchord.core.tabular import (
    HEADER_WITHIN_LINES,
    TableError,
    field_name,
    is_header,
    no_header,
    repeated_column,
)

# A workbook is a zip archive, which can unpack to a thousand times its size.
MAX_UNPACKED_BYTES = 64_000_000
HEADER_WITHIN_COLUMNS = 256
# Excel's own limit. A damaged sheet can claim any row number.
_LAST_ROW = 1_048_576

_MERGED = re.compile(rb'mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
# openpyxl has no error of its own for a damaged file.
_DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, ValueError, TypeError)
_DAMAGE_IN_ARCHIVE = (OSError, EOFError, RuntimeError, AttributeError)


def read_workbook(file: Path, wanted: Wanted) -> Iterator[RawRecord]:
    try:
        _check_size(file)
        with ExitStack() as stack:
            yield from _records(file, wanted, cache(lambda saved: _open(file, stack, saved)))
    except (*_DAMAGE, *_DAMAGE_IN_ARCHIVE):
        problem = "this is not an XLSX workbook, or is damaged. Save it again as XLSX or CSV."
        raise TableError(file, None, problem) from None


def _check_size(file: Path) -> None:
    # An archive cannot understate this: zipfile stops reading a part at its declared size.
    with zipfile.ZipFile(file) as archive:
        size = sum(part.file_size for part in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        problem = (
            f"this workbook unpacks to {size:,} bytes, and the limit is {MAX_UNPACKED_BYTES:,}. "
            'Save the sheet as "CSV UTF-8", which may have any size.'
        )
        raise TableError(file, None, problem)


def _open(file: Path, stack: ExitStack, saved_values: bool) -> Any:
    """The workbook with its formulas, or with the values that were last saved for them."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        # Given a path, openpyxl goes by its suffix, and a pipe's copy has none.
        content = stack.enter_context(file.open("rb"))
        return openpyxl.load_workbook(
            content, read_only=True, data_only=saved_values, keep_links=False
        )


def _records(file: Path, wanted: Wanted, book: Callable[[bool], Any]) -> Iterator[RawRecord]:
    has_header = False
    misnamed: list[RawRecord] = []
    for sheet in book(False).worksheets:
        top = _top_rows(sheet) if sheet.sheet_state == "visible" else []
        if header := _find_header(top, wanted):
            if problem := repeated_column(header[1]):
                raise TableError(file, None, f"in the sheet {sheet.title}, {problem}")
            has_header = True
            yield from _Sheet(book, sheet.title, *header).records(wanted)
        elif any(_is_nearly_header(names, wanted) for names in top):
            problem = f"This sheet was not read, as {no_header(wanted.required)}"
            misnamed.append(RawRecord(f"Sheet {sheet.title}", problem=problem))
    if not has_header:
        raise TableError(file, None, f"in each visible sheet, {no_header(wanted.required)}")
    yield from misnamed


def _top_rows(sheet: Any) -> list[list[str]]:
    rows = islice(_rows(sheet, HEADER_WITHIN_COLUMNS), HEADER_WITHIN_LINES)
    return [[field_name(str(_plain(cell.value))) for cell in cells] for _, cells in rows]


def _find_header(top: list[list[str]], wanted: Wanted) -> tuple[int, list[str]] | None:
    for number, names in enumerate(top, 1):
        if set(wanted.required) <= set(names):
            return number, names[: max(at for at, name in enumerate(names, 1) if name)]
    return None


def _is_nearly_header(names: list[str], wanted: Wanted) -> bool:
    """One known name is no sign: a sheet of notes may have ids, or the title "Questions"."""
    known = {*wanted.required, *(wanted.optional or ())}
    return len(known & {name.removesuffix("s") for name in names}) > 1


def _rows(sheet: Any, width: int) -> Iterator[tuple[int, tuple[Any, ...]]]:
    # Some programs write a sheet's size wrongly, and rows past it would be lost.
    sheet.reset_dimensions()
    return enumerate(islice(sheet.iter_rows(max_col=width), _LAST_ROW), 1)


class _Sheet:
    def __init__(
        self, book: Callable[[bool], Any], title: str, header_row: int, names: list[str]
    ) -> None:
        self._book = book
        self._title = title
        self._header_row = header_row
        self._names = names
        self._saved_rows: Iterator[tuple[int, tuple[Any, ...]]] | None = None

    def records(self, wanted: Wanted) -> Iterator[RawRecord]:
        sheet = self._book(False)[self._title]
        columns = {name: at for at, name in enumerate(self._names) if name and name in wanted}
        merged = _merged_downwards(sheet)
        # By column: the last row of a merged cell, and the cell, which holds for all its rows.
        above: dict[int, tuple[int, Any]] = {}
        for number, row in islice(_rows(sheet, len(self._names)), self._header_row, None):
            cells = {name: row[at] for name, at in columns.items()}
            unsaved = self._replace_formulas(cells, number, columns)
            is_empty = not unsaved and all(_plain(cell.value) == "" for cell in cells.values())
            for name, at in columns.items():
                if (number, at) in merged:
                    above[at] = merged[number, at], cells[name]
                elif at in above and number <= above[at][0]:
                    cells[name] = above[at][1]
            fields = {name: _shown(cell) for name, cell in cells.items()}
            if not is_empty and not is_header(fields.values(), list(fields)):
                place = f"Sheet {self._title}, row {number}"
                yield RawRecord(place, fields, _problem(cells, unsaved))

    def _replace_formulas(
        self, cells: dict[str, Any], number: int, columns: dict[str, int]
    ) -> list[str]:
        """Put each formula's saved value in its place, and name those that have none."""
        formulas = [name for name, cell in cells.items() if cell.data_type == "f"]
        if not formulas:
            return []
        # Only a sheet with formulas pays for a second reading.
        if self._saved_rows is None:
            self._saved_rows = _rows(self._book(True)[self._title], len(self._names))
        saved = next(row for at, row in self._saved_rows if at == number)
        cells.update({name: saved[columns[name]] for name in formulas})
        # A formula that gave empty text is saved with the type "str".
        return [n for n in formulas if cells[n].value is None and cells[n].data_type != "str"]


def _merged_downwards(sheet: Any) -> dict[tuple[int, int], int]:
    """By a merged cell's first row and column index, its last row."""
    # openpyxl gives these only for a sheet that it holds in memory whole, at fifty times its size.
    with sheet._get_source() as source:
        ranges = [range_boundaries(found.decode()) for found in _MERGED.findall(source.read())]
    return {(top, left - 1): bottom for left, top, _, bottom in ranges if left and top and bottom}


def _problem(cells: dict[str, Any], unsaved: list[str]) -> str | None:
    if unsaved:
        return (
            f"The {unsaved[0]} is a formula with no saved value. "
            "Open the workbook in a spreadsheet, and save it."
        )
    for name, cell in cells.items():
        if cell.data_type == "e":
            return f"The {name} is {cell.value}, a spreadsheet's error. Mend the cell."
    return None


def _shown(cell: Any) -> str | int | float:
    """The id 007 is often the number 7, in a cell whose format adds the zeros."""
    value = _plain(cell.value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return value


def _plain(value: object) -> str | int | float:
    match value:
        case None:
            return ""
        case str():
            return unescape(value).strip()
        case float() if value.is_integer() and abs(value) < EXACT_BELOW:
            return int(value)
        case int() | float():
            return value
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return str(value)
