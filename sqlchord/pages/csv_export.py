"""Answers as CSV that a spreadsheet opens with no formula in it."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from sqlchord.core.answers import Answer, Cell
from sqlchord.core.errors import InputError
from sqlchord.pages.cells import DECIMAL_TEXT
from sqlchord.pages.sheet_fields import ACCOUNT, EXCEL_DIGITS, FORMULA_STARTS, IDENTITY, fields_of

MOST_COLUMNS = 1_000
_ALTERED_BY_EXCEL = re.compile(rf"0[0-9]+|-?[0-9]{{{EXCEL_DIGITS + 1},}}")
_BLANKS = "".join(map(chr, range(33))) + "\xa0\u3000\ufeff"

# A column's name, and which of that name it is within its answer.
Heading = tuple[str, int]


def write_table(answer: Answer, file: BinaryIO) -> list[str]:
    """One answer's rows under its own headings. Returns warnings."""
    return _write([answer.columns, *answer.rows], file)


def write_csv(answers: Iterable[Answer], file: BinaryIO) -> list[str]:
    """A line for each row of each answer, or one if it has none. `answers` is read twice."""
    headings = dict.fromkeys(heading for answer in answers for heading in _headings(answer))
    if len(headings) > MOST_COLUMNS:
        raise InputError(
            f"These answers have {len(headings):,} different columns, and a CSV export takes "
            f"{MOST_COLUMNS:,}. Export to .xlsx, which gives each answer its own headings."
        )
    return _write(_lines(answers, list(headings)), file)


def _headings(answer: Answer) -> Iterator[Heading]:
    uses: Counter[str] = Counter()
    for name in answer.columns:
        uses[name] += 1
        yield name, uses[name]


def _lines(answers: Iterable[Answer], headings: list[Heading]) -> Iterator[Sequence[Cell]]:
    yield _distinct([*IDENTITY, "row", *ACCOUNT, *(name for name, _ in headings)])
    place_of = {heading: at for at, heading in enumerate(headings)}
    for answer in answers:
        fields, places = fields_of(answer), [place_of[each] for each in _headings(answer)]
        identity, account = ([fields[name] for name in names] for names in (IDENTITY, ACCOUNT))
        for number, row in enumerate(answer.rows or [[]], 1):
            cells: list[Cell] = [None] * len(headings)
            for place, cell in zip(places, row, strict=False):
                cells[place] = cell
            yield [*identity, number if answer.rows else 0, *account, *cells]
            # The SQL on each of 10,000 lines would be most of the file.
            account = [None] * len(ACCOUNT)


def _distinct(names: list[str]) -> list[str]:
    """A result may have a `status` of its own, and readers keep only one column of a name."""
    taken: dict[str, None] = {}
    for name in names:
        own, number = name, 1
        while own in taken:
            own = f"{name} ({(number := number + 1)})"
        taken[own] = None
    return list(taken)


def _write(lines: Iterable[Sequence[Cell]], file: BinaryIO) -> list[str]:
    # Without the byte-order mark, Excel reads UTF-8 as the machine's own code page.
    writer, at_risk = csv.writer(codecs.getwriter("utf-8-sig")(file)), 0
    for line in lines:
        texts = list(map(_text, line))
        at_risk += sum(1 for text in texts if text and _ALTERED_BY_EXCEL.fullmatch(text))
        writer.writerow(texts)
    if not at_risk:
        return []
    return [
        f"Values with leading zeros or over {EXCEL_DIGITS} digits: {at_risk:,}. The file has them "
        "whole, but Excel alters them on opening CSV. Export to .xlsx for it."
    ]


def _text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if not isinstance(cell, str):
        return "" if cell is None else repr(cell)
    is_formula = cell.startswith(("\t", "\r")) or cell.lstrip(_BLANKS).startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula and not DECIMAL_TEXT.fullmatch(cell) else cell
