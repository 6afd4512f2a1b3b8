"""Writing answers to a file, in the format that its name asks for."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from sqlchord.client import Client
from sqlchord.core.answers import Answer, Status
from sqlchord.core.errors import InputError, SqlchordError
from sqlchord.core.files import replacing
from sqlchord.core.records.files import read_records
from sqlchord.pages.answer_page import answer_page
from sqlchord.pages.batch_pages import MOST_PAGES, write_pages
from sqlchord.pages.csv_export import write_csv, write_table
from sqlchord.pages.sources import Source, with_trace
from sqlchord.pages.wording import warnings_in
from sqlchord.pages.xlsx_export import MOST_ANSWERS, write_xlsx

# Hands on the answers that it is given, and may say how far they are.
Watcher = Callable[[Iterable[Answer]], Iterable[Answer]]


def export_csv(source: Source, out: Path) -> list[str]:
    """Each of these returns its warnings."""
    only = source.only
    if only and only.status is not Status.ANSWERED:
        raise InputError(
            f"The answer {only.id} has no rows: its status is {only.status}. "
            f"See why with: sqlchord show {only.id}"
        )
    with replacing(out) as file:
        # A bare table has no place for the answer's own warnings.
        return warnings_in(only) + write_table(only, file) if only else write_csv(source, file)


def export_xlsx(source: Source, out: Path, watched: Watcher) -> list[str]:
    _check_size(source, MOST_ANSWERS, "a workbook", ".csv")
    with replacing(out) as file:
        return write_xlsx(watched(source), file)


def export_html(source: Source, out: Path, watched: Watcher, client: Client) -> list[str]:
    _check_size(source, MOST_PAGES, "an index page", ".xlsx or .csv")
    if out.is_file() and out.suffix.lower() not in (".html", ".htm") and not _is_a_page(out):
        raise InputError(f"{out} holds something other than a page. Name another file.")
    with replacing(out) as file:
        if source.only:
            file.write(answer_page(source.only).encode())
        else:
            answers = (with_trace(client, answer) for answer in watched(source))
            waiting = [f"{source.unfinished:,} with no answer yet"] if source.unfinished else []
            write_pages(answers, source.counts, source.title, source.facts + waiting, out, file)
    return []


def holds_questions(file: Path) -> bool:
    """Whether this is a batch's input. An export has the questions too, with their statuses."""
    with suppress(SqlchordError):
        first = next(read_records(file), None)
        return bool(first and "question" in first.fields and "status" not in first.fields)
    return False


def _is_a_page(file: Path) -> bool:
    with file.open("rb") as content:
        return b"<!doctype html>".startswith(content.read(100).strip()[:15])


def _check_size(source: Source, most: int, what: str, others: str) -> None:
    if (size := source.counts.total()) > most:
        raise InputError(
            f"There are {size:,} answers, and {what} takes {most:,}. Export to {others}."
        )
