"""Reading CSV as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path

from sqlchord.core.errors import InputError

SEPARATORS = (",", ";", "\t", "|")
# How far down the header may stand, below titles and empty rows.
HEADER_WITHIN_LINES = 20


class TableError(InputError):
    """A CSV file, or one line of it, cannot be read."""

    def __init__(self, file: Path, line: int | None, problem: str) -> None:
        super().__init__(f"{file}, line {line}: {problem}" if line else f"{file}: {problem}")
        self.line = line
        self.problem = problem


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
    lines = _read_lines(file)
    header_line, separator, header = _find_header(file, lines, required_columns)
    read_up_to = header_line
    while True:
        line = read_up_to + 1
        later = (lines[at] for at in range(read_up_to, len(lines)))
        reader = csv.reader(later, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            problem = f'{error}. Put a cell that has quotes within quotes, and write each as "".'
            on_bad_row(TableError(file, line, problem))
            # An open quote takes in the lines after it, which may be sound rows.
            read_up_to = line
            continue
        read_up_to += reader.line_num
        if not "".join(cells).strip() or _names(cells) == header:
            continue
        if len(header) == 1 and len(cells) > 1:
            # With one column, a separator is part of the text.
            cells = [lines[line - 1]]
        if "".join(cells[len(header) :]).strip():
            problem = (
                f"this row has {len(cells)} cells and the header has {len(header)}. "
                f"Put a cell that contains {separator!r} within double quotes."
            )
            on_bad_row(TableError(file, line, problem))
            continue
        cells += [""] * (len(header) - len(cells))
        yield line, {name: cell.strip() for name, cell in zip(header, cells, strict=False) if name}


def _read_lines(file: Path) -> list[str]:
    try:
        return io.StringIO(file.read_text(encoding="utf-8-sig")).readlines()
    except UnicodeDecodeError:
        raise TableError(file, None, 'this is not UTF-8 text. Save it as "CSV UTF-8".') from None
    except OSError as error:
        raise TableError(file, None, f"{error.strerror}. Check the path.") from None


def _find_header(
    file: Path, lines: list[str], required: Collection[str]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, HEADER_WITHIN_LINES), start=1):
        for separator in SEPARATORS:
            names = _names(cell.strip().strip('"') for cell in line.split(separator))
            if set(required) <= set(names):
                names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
                if twice := [name for name in names if name and names.count(name) > 1]:
                    problem = f"the header has the column '{twice[0]}' twice. Remove one."
                    raise TableError(file, number, problem)
                if set(required) <= set(names):
                    return number, separator, names
    problem = (
        f"none of the first {HEADER_WITHIN_LINES} lines is a header with the columns "
        f"{', '.join(required)}. Add one, with commas between the names."
    )
    raise TableError(file, None, problem)


def _names(cells: Iterable[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
