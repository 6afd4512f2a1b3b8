"""`sqlchord show`."""

from pathlib import Path
from typing import Annotated

import typer

from sqlchord.cli.export import FindRoleOption, write_export
from sqlchord.cli.options import JsonOption, SettingsOption
from sqlchord.cli.printing import console, plain
from sqlchord.cli.tracing import print_traced
from sqlchord.core.errors import InputError


def show(
    question_id: Annotated[
        str, typer.Argument(metavar="ID", help="The id of an answer or, with --html, of a batch.")
    ],
    as_json: JsonOption = False,
    html: Annotated[
        Path | None,
        typer.Option("--html", metavar="FILE", help="Write it as a self-contained page."),
    ] = None,
    role: FindRoleOption = None,
    settings: SettingsOption = None,
) -> None:
    """Show an earlier answer, with every step, prompt and reply, from the audit store."""
    from sqlchord.client import Client
    from sqlchord.pages.sources import stored

    if html and as_json:
        raise InputError("Give --json or --html, but not both.")
    if str(html) == "-":
        raise InputError("--html writes a file. Name one, such as answer.html.")
    with Client(settings=settings) as client:
        if html:
            write_export(client, stored(client, question_id, role), html, "html")
            return
        answer = client.show(question_id, role=role)
    if not as_json:
        console().print(plain(answer.question, "bold"), "", sep="\n")
    print_traced(answer, as_json)
