"""Reading CSV as people and spreadsheets save it."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sqlchord.core.errors import InputError

SEPARATORS = (",", ";", "\t", "|")
# How far down the header may stand, below titles and empty rows.
HEADER_WITHIN_LINES = 20
MAX_LINE_CHARACTERS = 1_000_000
# What a spreadsheet shows, and saves, in place of a formula that fails.
SPREADSHEET_ERROR = re.compile(r"#(NAME\?|N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!)|#{4,}")
# What stands above and below text that was copied from a chat or a page.
FENCE = re.compile(r"```\w*\s*")

_AS_OF = re.compile(r"as_?(of|at)(_?(date|day))?(_?\(.*\))?")

Line = tuple[int, str]


class TableError(InputError):
    """A file of records, or one line of it, cannot be read."""

    def __init__(self, file: Path, line: int | None, problem: str) -> None:
        super().__init__(f"{file}, line {line}: {problem}" if line else f"{file}: {problem}")
        self.line = line
        self.problem = problem


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]


def _stop(error: TableError) -> None:
    raise error from None


def read_table(
    file: Path,
    required_columns: Collection[str],
    on_bad_row: Callable[[TableError], None] = _stop,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's first line number, and its trimmed cells by column.

    The header is the first line that holds every required column. Its names are given in lower
    case with underscores, so "As of" is `as_of`. Empty rows and repeats of the header are skipped.
    """
    lines = numbered_lines(file)
    header = find_header(lines, required_columns)
    if header is None:
        raise TableError(file, None, no_header(required_columns))
    names = header.names
    if problem := repeated_column(names):
        raise TableError(file, header.line, problem)
    named = max(at for at, name in enumerate(names, 1) if name)
    for line, cells in _rows(lines, header):
        if isinstance(cells, csv.Error):
            problem = f'{cells}. Put a cell that has quotes within quotes, and write each as "".'
            on_bad_row(TableError(file, line, problem))
        elif len(cells) > len(names) and "".join(cells[named:]).strip():
            problem = (
                f"this row has {len(cells)} cells and the header has {len(names)}. "
                f"Put a cell that contains {header.separator!r} within double quotes."
            )
            on_bad_row(TableError(file, line, problem))
        elif "".join(cells[:named]).strip() and not is_header(cells, names):
            padded = zip(names, [*cells, *[""] * len(names)], strict=False)
            yield line, {name: cell.strip() for name, cell in padded if name}


def numbered_lines(file: Path, errors: str = "strict") -> Iterator[Line]:
    try:
        with file.open(encoding="utf-8-sig", errors=errors) as text:
            lines = iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), "")
            for number, line in enumerate(lines, 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    problem = f"a line may have {MAX_LINE_CHARACTERS:,} characters. Shorten it."
                    raise TableError(file, number, problem)
                yield number, line
    except UnicodeDecodeError:
        raise TableError(file, None, 'this is not UTF-8 text. Save it as "CSV UTF-8".') from None
    except OSError as error:
        raise TableError(file, None, f"{error.strerror}. Check the path.") from None


def find_header(lines: Iterable[Line], required: Collection[str]) -> Header | None:
    """Takes from `lines` up to the header, and no further."""
    for number, line in islice(lines, HEADER_WITHIN_LINES):
        for separator in SEPARATORS:
            try:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            except csv.Error:
                continue
            if set(required) <= set(names := [field_name(cell) for cell in cells]):
                return Header(number, separator, names)
    return None


def field_name(title: str) -> str:
    name = re.sub(r"[\s-]+", "_", title.strip().rstrip(":* ").lower())
    # Left unread, these would give the answer for another day.
    return "as_of" if _AS_OF.fullmatch(name) else name


def is_header(cells: Iterable[object], names: list[str]) -> bool:
    """Whether a row repeats the header, as it does where two files were joined."""
    padded = zip(names, [*cells, *[""] * len(names)], strict=False)
    return all(field_name(str(cell).lstrip("\ufeff")) == name for name, cell in padded if name)


def no_header(required: Collection[str]) -> str:
    return (
        f"none of the first {HEADER_WITHIN_LINES} rows is a header with the columns "
        f"{', '.join(required)}. Add one, or rename the columns."
    )


def repeated_column(names: list[str]) -> str | None:
    twice = [name for name, count in Counter(names).items() if name and count > 1]
    return f"the header has the column '{twice[0]}' twice. Remove one." if twice else None


def _rows(lines: Iterator[Line], header: Header) -> Iterator[tuple[int, list[str] | csv.Error]]:
    put_back: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, None):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        reader = csv.reader(feed(), delimiter=header.separator, skipinitialspace=True, strict=True)
        try:
            cells: list[str] | csv.Error = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = error
        number, text = taken[0]
        is_one_cell = isinstance(cells, list) and len(cells) <= 1
        if len(header.names) == 1 and not is_one_cell:
            # With one column, separators and stray quotes are part of the text.
            cells = [text if text.strip(f"{header.separator} \n") else ""]
            put_back.extendleft(reversed(taken[1:]))
        elif isinstance(cells, csv.Error):
            # An open quote takes in the lines after it, which may be sound rows.
            put_back.extendleft(reversed(taken[1:]))
        if not FENCE.fullmatch(text):
            yield number, cells
