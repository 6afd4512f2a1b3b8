"""`sqlchord sql`."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlchord.cli import exits
from sqlchord.cli.options import (
    DatabaseOption,
    DatasetOption,
    JsonOption,
    RoleOption,
    SettingsOption,
)
from sqlchord.cli.printing import console, plain, print_answer, print_json, tell
from sqlchord.core.answers import Status
from sqlchord.core.errors import InputError

if TYPE_CHECKING:
    from sqlchord.configs.settings import Settings
    from sqlchord.core.guard.statements import Statement

# SQL may start with a comment, which looks like an option.
SQL_CONTEXT = {"ignore_unknown_options": True}
ACCEPTED = "accepted"


def sql(
    text: Annotated[str | None, typer.Argument(metavar="SQL", help="One query, in quotes.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file",
            metavar="F.jsonl",
            help="{id, sql, dialect} as JSON lines, JSON, CSV or XLSX; prints an answer a line.",
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Run nothing: say accepted or refused.")
    ] = False,
    dialect: Annotated[
        str | None,
        typer.Option(metavar="D", help="The dialect it is written in, if not the warehouse's."),
    ] = None,
    role: RoleOption = None,
    as_json: JsonOption = False,
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Run your own SQL through the guard, under the pack's limits and a role's."""
    from sqlchord.core.guard.statements import Statement, find_dialect, read_statements
    from sqlchord.core.settings import load_settings

    if (text is None) == (file is None):
        raise InputError("Give one query in quotes, or --file with a file of them, but not both.")
    if text and re.fullmatch(r"--?\w[\w-]*", text):
        raise InputError(f"There is no option {text}. See: sqlchord sql --help")
    dialect = find_dialect(dialect) if dialect else None
    statements = read_statements(file, dialect) if file else [Statement(text or "", dialect)]
    loaded = load_settings(settings, dataset=dataset, database_url=database)
    statuses = Counter((_check if check else _run)(statements, loaded, role, as_json or bool(file)))
    if file:
        tell(", ".join(f"{count:,} {status}" for status, count in statuses.items()) or "No SQL.")
    elif ACCEPTED not in statuses:
        raise typer.Exit(exits.BY_STATUS[Status(*statuses)])


def _check(
    statements: Iterable["Statement"], settings: "Settings", role: str | None, as_json: bool
) -> Iterator[str]:
    from sqlchord.core.datasets import find_dataset, open_pack
    from sqlchord.core.entitlements.entitlement import Entitlement
    from sqlchord.core.guard.statements import blank_answer, check_statement, find_dialect
    from sqlchord.core.warehouse.urls import parse_url

    source = find_dataset(settings)
    pack = open_pack(source)
    entitlement = Entitlement.of(pack, role)
    url = source.database_url
    # The demo warehouse is a SQLite file.
    dialect = (
        find_dialect(parse_url(url.get_secret_value()).get_backend_name()) if url else "sqlite"
    )
    for statement in statements:
        refusal = check_statement(statement, entitlement, dialect)
        if refusal and as_json:
            print_json(refusal)
        elif refusal:
            console().print(plain(refusal.message, "red"), soft_wrap=True)
        elif as_json:
            fields = json.loads(blank_answer(statement, Status.ANSWERED).to_json())
            print(json.dumps(fields | {"status": ACCEPTED}, separators=(",", ":")), flush=True)
        else:
            console().print(plain("Accepted. Nothing was run.", "green"))
        yield refusal.status if refusal else ACCEPTED


def _run(
    statements: Iterable["Statement"], settings: "Settings", role: str | None, as_json: bool
) -> Iterator[str]:
    from sqlchord.core.audit.store import AuditStore
    from sqlchord.core.datasets import dataset_name, demo_reading, open_dataset
    from sqlchord.core.guard.statements import run_statement

    dataset, name = open_dataset(settings, role=role), dataset_name(settings)
    with closing(AuditStore(settings)) as store:
        for statement in statements:
            answer = run_statement(statement, dataset, name, store)
            answer = answer.model_copy(
                update={"readings": [*answer.readings, *demo_reading(settings)]}
            )
            (print_json if as_json else print_answer)(answer)
            yield answer.status
