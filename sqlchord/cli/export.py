"""`sqlchord export`."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlchord.cli.options import SettingsOption
from sqlchord.cli.printing import tell, warn
from sqlchord.cli.progress import with_progress
from sqlchord.core.answers import Answer
from sqlchord.core.errors import InputError
from sqlchord.core.text import counted

if TYPE_CHECKING:
    from sqlchord.client import Client
    from sqlchord.pages.sources import Source

FindRoleOption = Annotated[
    str | None,
    typer.Option("--role", metavar="ROLE", help="Find only what was asked under this role."),
]
_FORMATS = {".csv": "csv", ".xlsx": "xlsx", ".html": "html", ".htm": "html"}


def export(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help="The id of an answer or a batch, or a batch's --out file; - is standard input.",
        ),
    ],
    out: Annotated[
        Path, typer.Option("--out", metavar="FILE", help="Its name ends in .csv, .xlsx or .html.")
    ],
    role: FindRoleOption = None,
    settings: SettingsOption = None,
) -> None:
    """Write answers as CSV, as an Excel workbook, or as an index with a page for each."""
    from sqlchord.client import Client
    from sqlchord.pages.exports import holds_questions
    from sqlchord.pages.sources import in_file, stored
    from sqlchord.tasks.intake import ID

    if (kind := _FORMATS.get(out.suffix.lower())) is None:
        raise InputError(f"--out {out} names no format. End it in .csv, .xlsx or .html.")
    is_file = source == "-" or not ID.fullmatch(source) or Path(source).is_file()
    if is_file and role is not None:
        raise InputError("A file does not say whose its answers are. For --role, give an id.")
    if is_file and Path(source).resolve() == out.resolve():
        raise InputError(f"--out would overwrite the answers in {source}. Name another file.")
    if kind != "html" and out.is_file() and holds_questions(out):
        raise InputError(f"--out {out} holds questions, and not an export. Name another file.")
    with (
        Client(settings=settings) as client,
        in_file(client, Path(source))
        if is_file
        else nullcontext(stored(client, source, role)) as found,
    ):
        write_export(client, found, out, kind)


def write_export(client: "Client", source: "Source", out: Path, kind: str) -> None:
    from sqlchord.pages.batch_pages import folder_of
    from sqlchord.pages.exports import export_csv, export_html, export_xlsx

    def watched(answers: Iterable[Answer]) -> Iterable[Answer]:
        return with_progress(answers, 0, source.counts.total(), bar=True)

    if kind == "csv":
        warnings = export_csv(source, out)
    elif kind == "xlsx":
        warnings = export_xlsx(source, out, watched)
    else:
        warnings = export_html(source, out, watched, client)
    if source.unfinished:
        warnings.append(f"Left out: {counted(source.unfinished, 'question')} with no answer yet.")
    for warning in warnings:
        warn(warning)
    pages = f", with their pages in {folder_of(out)}" if kind == "html" and not source.only else ""
    tell(f"Wrote {counted(source.counts.total(), 'answer')} to {out}{pages}")
