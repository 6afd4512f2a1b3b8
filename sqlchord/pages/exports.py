"""Writing answers to a file, in the format that its name asks for."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sqlchord.client import Client
from sqlchord.core.answers import Answer, Status
from sqlchord.core.errors import InputError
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
    with _replacing(out) as file:
        # A bare table has no place for the answer's own warnings.
        return warnings_in(only) + write_table(only, file) if only else write_csv(source, file)


def export_xlsx(source: Source, out: Path, watched: Watcher) -> list[str]:
    _check_size(source, MOST_ANSWERS, "a workbook", ".csv")
    with _replacing(out) as file:
        return write_xlsx(watched(source), file)


def export_html(source: Source, out: Path, watched: Watcher, client: Client) -> list[str]:
    _check_size(source, MOST_PAGES, "an index page", ".xlsx or .csv")
    with _replacing(out) as file:
        if source.only:
            file.write(answer_page(source.only).encode())
        else:
            answers = (with_trace(client, answer) for answer in watched(source))
            waiting = [f"{source.unfinished:,} with no answer yet"] * bool(source.unfinished)
            write_pages(answers, source.counts, source.title, source.facts + waiting, out, file)
    return []


def _check_size(source: Source, most: int, what: str, others: str) -> None:
    if (size := source.counts.total()) > most:
        raise InputError(
            f"There are {size:,} answers, and {what} takes {most:,}. Export to {others}."
        )


@contextmanager
def _replacing(out: Path) -> Iterator[BinaryIO]:
    """An export that fails, or is stopped, leaves the earlier file as it was."""
    if out.is_dir():
        raise InputError(f"{out} is a folder. Name a file in it.")
    try:
        if out.exists() and not out.is_file():
            # A pipe or a device.
            with out.open("wb") as file:
                yield file
            return
        target = out.resolve()
        part = target.with_name(f".sqlchord-{os.getpid()}.part")
        try:
            with part.open("wb") as file:
                if target.exists():
                    # It holds rows, and its owner may have closed it to others.
                    part.chmod(target.stat().st_mode)
                yield file
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{out} cannot be written: {error.strerror}. Check its folder, and that no program "
            "has it open."
        ) from None
