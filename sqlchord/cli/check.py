"""`sqlchord check`."""

import json
from datetime import date
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from sqlchord.cli import exits
from sqlchord.cli.options import (
    AsOfOption,
    DatabaseOption,
    DatasetOption,
    JsonOption,
    SettingsOption,
)
from sqlchord.cli.printing import console, plain, tell
from sqlchord.core.answers import Status
from sqlchord.core.errors import SettingsError
from sqlchord.core.text import counted

if TYPE_CHECKING:
    from sqlchord.configs.settings import Settings
    from sqlchord.core.checking.findings import Place, Report

_STYLES = {"error": "bold red", "warning": "bold yellow"}


class Part(StrEnum):
    WAREHOUSE = "warehouse"
    SERVICES = "services"


def check(
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on warnings too.")] = False,
    skip: Annotated[
        list[Part] | None, typer.Option("--skip", help="A part to leave out; may be repeated.")
    ] = None,
    timeout: Annotated[
        float, typer.Option("--timeout", metavar="SECONDS", help="The limit for each query.")
    ] = 10,
    as_of: AsOfOption = None,
    write_schemas: Annotated[
        bool,
        typer.Option("--write-schemas", help="Only put JSON Schemas into the pack, for editors."),
    ] = False,
    as_json: JsonOption = False,
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Hold a pack against its warehouse, and try the services that are set. An error exits 1."""
    from sqlchord.core.checking.run import PackCheck
    from sqlchord.core.checking.services import Service, check_services
    from sqlchord.core.datasets import find_dataset
    from sqlchord.core.settings import load_settings

    if not 0 < timeout <= 86_400:
        raise SettingsError("--timeout is out of range. Give seconds, above 0 and up to 86400.")
    loaded = load_settings(settings, dataset=dataset, database_url=database)
    source = find_dataset(loaded)
    if write_schemas:
        _write_schemas(source.pack)
        return
    run = PackCheck(source)
    report, skip = run.report, skip or []
    report.skipped += [f"the {part}, as asked" for part in dict.fromkeys(skip)]
    if Part.WAREHOUSE not in skip:
        run.check_warehouse(loaded.home, as_of.date() if as_of else date.today(), timeout)
    if Part.SERVICES not in skip:
        broker = Service("broker", "SQLCHORD_BROKER_URL", partial(_try_broker, loaded))
        check_services(loaded, report, *[broker] if loaded.broker_url else [])
    if as_json:
        print(json.dumps(report.as_json()))
    else:
        _print(report)
    if report.count("error") or (strict and report.findings):
        raise typer.Exit(exits.BY_STATUS[Status.FAILED])


def _write_schemas(pack: str) -> None:
    from sqlchord.configs.settings import SHIPPED_PACKS
    from sqlchord.core.packs.json_schemas import FOLDER_IN_PACK, add_schemas
    from sqlchord.core.packs.pack import find_pack

    if (folder := find_pack(pack)).parent == SHIPPED_PACKS:
        raise SettingsError(f"{folder.name} is a shipped pack. Name your own with --dataset.")
    add_schemas(folder)
    tell(f"{folder / FOLDER_IN_PACK}, and named each schema atop its YAML file.", "Wrote", "green")


def _try_broker(settings: "Settings") -> str | None:
    from sqlchord.broker.app import redis_app
    from sqlchord.broker.results import Results
    from sqlchord.tasks.dispatch import no_worker

    url = settings.broker_url.get_secret_value() if settings.broker_url else ""
    with redis_app(url, settings) as app:
        unserved = Results(app.backend).unserved_stages()
    return no_worker(unserved) if unserved else None


def _print(report: "Report") -> None:
    line = partial(console().print, soft_wrap=True)
    for finding in report.in_order():
        label = plain(f"{finding.severity} [{finding.code}]", _STYLES[finding.severity])
        line(Text.assemble(label, " ", plain(_where(finding.place), "bold")))
        line(plain(f"  {finding.problem}\n  {finding.remedy}"))
        if finding.sql:
            line(plain(f"  The rows: {finding.sql}", "dim"))
        line()
    line(plain(f"Checked: {', '.join(report.checked)}."))
    if report.skipped:
        line(plain(f"Not checked: {'; '.join(report.skipped)}."))
    errors, warnings = report.count("error"), report.count("warning")
    counts = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}."
    line(plain(counts, _STYLES["error"] if errors else "bold green"))


def _where(place: "Place") -> str:
    if place.file is None:
        return place.path
    file = Path(place.file)
    shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
    return f"{shown}{f':{place.line}' if place.line else ''} {place.path}".rstrip()
