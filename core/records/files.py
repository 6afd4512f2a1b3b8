"""Telling a file's format from what it holds, and reading its records."""

import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from sqlchord.core.errors import InputError
from sqlchord.core.records.json_files import read_json, without_comments
from sqlchord.core.records.plain_lines import read_lines
from sqlchord.core.records.record import RawRecord, Wanted
from sqlchord.core.tabular import (
    MAX_LINE_CHARACTERS,
    SPREADSHEET_ERROR,
    TableError,
    find_header,
    no_header,
    numbered_lines,
    read_table,
)

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_JSON = re.compile(r'\{|\[\s*([{"\]]|$)')
_QUESTION = ("question",)


def read_records(
    file: Path, required: tuple[str, ...] = _QUESTION, optional: Collection[str] | None = None
) -> Iterator[RawRecord]:
    """Each record of JSON lines, JSON, CSV, TSV, XLSX or plain lines, in turn.

    A table's header must have the `required` columns. Only questions may be plain lines: a line
    of a longer SQL statement would run without its WHERE.
    Given `optional`, other fields are dropped. A fault of the whole file raises `InputError`.
    """
    wanted, suffix = Wanted(required, optional), file.suffix.lower()
    start = _start_of(file)
    if start.startswith(_ZIP):
        from sqlchord.core.records.workbooks import read_workbook

        return read_workbook(file, wanted)
    if start.startswith(_OLD_OFFICE):
        problem = "this is an old Office file, or has a password. Save it as XLSX, with none."
        raise TableError(file, None, problem)
    if b"\0" in start[:8]:
        raise TableError(file, None, "this is not UTF-8 text. Save it as UTF-8, or as XLSX.")
    text = start.decode("utf-8-sig", "surrogateescape").lstrip()
    code = without_comments(text).lstrip()
    if _JSON.match(code) or suffix in (".json", ".jsonl", ".ndjson"):
        return read_json(file, code, wanted)
    if text and (suffix in (".csv", ".tsv") or _has_header(file, wanted)):
        return _from_table(file, wanted)
    if text and (required != _QUESTION or _is_table(file, wanted)):
        raise TableError(file, None, f"this is not JSON, and {no_header(required)}")
    return read_lines(file)


@contextmanager
def rereadable(file: Path) -> Iterator[Path]:
    """`file`, or a copy of it where it is a pipe or `-`, standard input."""
    if str(file) != "-" and not file.is_fifo():
        yield file
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        pipe = sys.stdin.buffer if str(file) == "-" else file.open("rb")
        with pipe, copy.open("wb") as target:
            shutil.copyfileobj(pipe, target)
        try:
            yield copy
        except InputError as error:
            name = "Standard input" if str(file) == "-" else str(file)
            error.args = (str(error).replace(str(copy), name),)
            raise


def _start_of(file: Path) -> bytes:
    try:
        with file.open("rb") as content:
            return content.read(MAX_LINE_CHARACTERS)
    except OSError as error:
        raise TableError(file, None, f"{error.strerror}. Check the path.") from None


def _has_header(file: Path, wanted: Wanted) -> bool:
    """A plain line such as "question, what was revenue?" must not pass for a header."""
    header = find_header(numbered_lines(file, "surrogateescape"), wanted.required)
    if header is None:
        return False
    others = [name for name in header.names if name and name not in wanted.required]
    are_titles = all(re.fullmatch(r"[^\W_]*(_[^\W_]+)?", name) for name in others)
    return are_titles or bool({"id", "as_of"} & set(others))


def _is_table(file: Path, wanted: Wanted) -> bool:
    """Read as plain lines, a table with a misnamed column would have its ids and days asked."""
    first = list(islice(numbered_lines(file, "surrogateescape"), 1))
    return any(find_header(first, [name]) for name in wanted.optional or ())


def _from_table(file: Path, wanted: Wanted) -> Iterator[RawRecord]:
    errors: list[TableError] = []

    def skipped() -> Iterator[RawRecord]:
        yield from (RawRecord(f"Line {error.line}", problem=error.problem) for error in errors)
        errors.clear()

    for line, cells in read_table(file, wanted.required, errors.append):
        yield from skipped()
        fields = wanted.among(cells)
        faults = (
            f"The {name} is {cell}, a spreadsheet's error. Mend the cell, and save again."
            for name, cell in fields.items()
            if SPREADSHEET_ERROR.fullmatch(cell)
        )
        yield RawRecord(f"Line {line}", fields, next(faults, None))
    yield from skipped()
