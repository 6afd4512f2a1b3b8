"""`sqlchord show`."""

from typing import Annotated

import typer

from sqlchord.cli.options import JsonOption, SettingsOption
from sqlchord.cli.printing import console, plain
from sqlchord.cli.tracing import print_traced


def show(
    question_id: Annotated[str, typer.Argument(metavar="ID", help="The id of an answer.")],
    as_json: JsonOption = False,
    role: Annotated[
        str | None,
        typer.Option("--role", metavar="ROLE", help="Find only questions asked under this role."),
    ] = None,
    settings: SettingsOption = None,
) -> None:
    """Show an earlier answer, with every step, prompt and reply, from the audit store."""
    from sqlchord.client import Client

    with Client(settings=settings) as client:
        answer = client.show(question_id, role=role)
    if not as_json:
        console().print(plain(answer.question, "bold"), "", sep="\n")
    print_traced(answer, as_json)
