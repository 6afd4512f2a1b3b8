"""`sqlchord status`."""

import json
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.table import Table

from sqlchord.cli import exits
from sqlchord.cli.options import JsonOption, SettingsOption
from sqlchord.cli.printing import console, plain, tell
from sqlchord.core.answers import Status
from sqlchord.core.errors import SettingsError, UnavailableError

if TYPE_CHECKING:
    from sqlchord.configs.settings import Settings
    from sqlchord.tasks.runtime import Runtime


def status(
    local: Annotated[
        bool,
        typer.Option("--local", help="Only check that a worker on this host answers."),
    ] = False,
    as_json: JsonOption = False,
    settings: SettingsOption = None,
) -> None:
    """Show the workers, the queues, and any stage that nobody serves, which exits 1."""
    from sqlchord.core.settings import load_settings

    loaded = load_settings(settings)
    if local:
        _check_local(loaded)
        return

    from sqlchord.client import Client
    from sqlchord.tasks.dispatch import no_worker

    with Client(settings=loaded) as client:
        report = _report(client.runtime)
    if as_json:
        print(json.dumps(report))
    else:
        _print(report)
    if report["unserved"]:
        tell(no_worker(report["unserved"]), "Warning")
        raise typer.Exit(exits.BY_STATUS[Status.FAILED])


def _check_local(settings: "Settings") -> None:
    """A container's health check: it loads little, and leaves the audit store alone."""
    from sqlchord.broker.app import redis_app
    from sqlchord.workers.census import has_local_worker

    if settings.broker_url is None:
        raise SettingsError("--local looks for a fleet's worker. Set SQLCHORD_BROKER_URL.")
    with redis_app(settings.broker_url.get_secret_value(), settings) as app:
        if not has_local_worker(app):
            raise UnavailableError("No worker on this host answers. Start one: sqlchord worker")


def _report(runtime: "Runtime") -> dict[str, Any]:
    from sqlchord.broker.app import redis_address
    from sqlchord.core.audit.activity import count_waiting, outcomes
    from sqlchord.core.audit.records import now
    from sqlchord.workers.census import workers

    url, database = runtime.settings.broker_url, runtime.store.database
    ended = outcomes(database, now() - timedelta(hours=1), None)
    return {
        "broker": redis_address(url.get_secret_value()) if url else None,
        "queues": runtime.results.queue_depths() if url else {},
        "unserved": runtime.results.unserved_stages() if url else [],
        "workers": [dict(worker) for worker in workers(runtime.app)] if url else [],
        "waiting": {
            "single": count_waiting(database, in_batch=False),
            "batch": count_waiting(database, in_batch=True),
        },
        "last_hour": {s: sum(row.number for row in ended if row.status == s) for s in Status},
    }


def _print(report: dict[str, Any]) -> None:
    out = console()
    if report["broker"]:
        out.print(plain(f"Redis at {report['broker']}", "bold"))
        out.print(_queues(report))
    else:
        out.print("Embedded: no broker is set, so each command runs a worker of its own.")
    if report["workers"]:
        out.print(_workers(report["workers"]))
    out.print("Waiting: {single:,} single, {batch:,} in batches".format(**report["waiting"]))
    ended = [f"{count:,} {name}" for name, count in report["last_hour"].items() if count]
    out.print(f"In the last hour: {', '.join(ended) or 'no question ended'}", soft_wrap=True)


def _queues(report: dict[str, Any]) -> Table:
    from sqlchord.core.audit.trace import STAGES

    table = _table("Queue", numbers=("Tasks waiting", "Workers"))
    for queue, depth in report["queues"].items():
        serving = sum(queue in one["stages"] or queue not in STAGES for one in report["workers"])
        count = plain("none", "bold red") if queue in report["unserved"] else str(serving)
        table.add_row(queue, f"{depth:,}", count)
    return table


def _workers(workers: list[dict[str, Any]]) -> Table:
    table = _table("Worker", "Stages", numbers=("Busy", "Slots"))
    for worker in workers:
        counts = ("?" if worker[name] is None else str(worker[name]) for name in ("busy", "slots"))
        table.add_row(plain(worker["name"]), ", ".join(worker["stages"]), *counts)
    return table


def _table(*names: str, numbers: tuple[str, ...]) -> Table:
    table = Table(*names, box=box.SIMPLE_HEAD)
    for name in numbers:
        table.add_column(name, justify="right")
    return table
