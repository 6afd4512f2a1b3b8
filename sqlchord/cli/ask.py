"""`sqlchord ask`."""

import re
from typing import Annotated

import typer

from sqlchord.cli import exits
from sqlchord.cli.options import (
    AsOfOption,
    DatabaseOption,
    DatasetOption,
    JsonOption,
    RoleOption,
    RouteOption,
    SettingsOption,
    TraceOption,
)
from sqlchord.cli.printing import warn
from sqlchord.cli.tracing import print_traced
from sqlchord.core.answers import Key


def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="In quotes.")],
    follow_up: Annotated[
        str | None,
        typer.Option(metavar="ID", help='Build on an earlier answer, as in "and for 2023?".'),
    ] = None,
    as_of: AsOfOption = None,
    pin: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY", help="Settle a clarification with one of its choices."),
    ] = None,
    role: RoleOption = None,
    route: RouteOption = "auto",
    as_json: JsonOption = False,
    trace: TraceOption = False,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="Give up after this long.")
    ] = None,
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Answer one question: how it was read, the SQL that ran, and the rows."""
    from sqlchord.client import Client

    with Client(dataset, database_url=database, settings=settings, on_warning=warn) as client:
        answer = client.ask(
            question,
            as_of=as_of and as_of.date(),
            role=role,
            route=route,
            pins=[_key(text) for text in pin or []],
            follow_up=follow_up,
            trace=trace,
            timeout=timeout,
        )
    print_traced(answer, as_json)
    raise typer.Exit(exits.BY_STATUS[answer.status])


def _key(text: str) -> Key:
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,37}", text) else text
