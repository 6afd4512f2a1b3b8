"""`sqlchord worker` and `sqlchord refresh`."""

import logging
from typing import Annotated, Literal

import typer

from sqlchord.cli.options import DatabaseOption, DatasetOption, SettingsOption
from sqlchord.cli.printing import tell
from sqlchord.core.errors import SettingsError


def worker(
    stages: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Some of lookup, retrieval, entities, schema, generation, execution; "
            "all without it.",
        ),
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Tasks to run at once.")
    ] = None,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], typer.Option(help="info logs every task.")
    ] = "warning",
    dataset: DatasetOption = None,
    database: DatabaseOption = None,
    settings: SettingsOption = None,
) -> None:
    """Serve stages from Redis. SIGTERM or Ctrl-C lets running tasks finish, then stops."""
    from sqlchord.core.datasets import named_datasets
    from sqlchord.core.settings import load_settings
    from sqlchord.workers.fleet import run_worker

    chosen = _stages(stages)
    loaded = load_settings(
        settings, dataset=dataset, database_url=database, concurrency=concurrency
    )
    datasets = (
        name if source.database_url else f"{name} (demo)"
        for name, source in named_datasets(loaded).items()
    )
    ready = f"{', '.join(chosen)} for {', '.join(datasets)}, {loaded.concurrency} at once"

    def on_ready() -> None:
        if loaded.log_format == "json":
            logging.getLogger("sqlchord").info("Ready: %s", ready)
        else:
            tell(ready, "Ready", "green")

    raise typer.Exit(run_worker(loaded, chosen, log_level, on_ready))


def _stages(listed: str | None) -> list[str]:
    from sqlchord.core.audit.trace import STAGES

    if listed is None:
        return list(STAGES)
    names = listed.lower().replace(",", " ").split() or [listed]
    if unknown := [name for name in names if name not in STAGES]:
        raise SettingsError(f"There is no stage '{unknown[0]}'. Choose from {','.join(STAGES)}.")
    return [stage for stage in STAGES if stage in names]


def refresh(
    dataset: DatasetOption = None, database: DatabaseOption = None, settings: SettingsOption = None
) -> None:
    """Rebuild the index of names, after entities were added or renamed in the warehouse."""
    from sqlchord.core.datasets import open_dataset
    from sqlchord.core.grounding.name_index import refresh_names
    from sqlchord.core.settings import load_settings

    loaded = load_settings(settings, dataset=dataset, database_url=database)
    opened = open_dataset(loaded)
    # A role has an index of its own, without the entities that it may not see.
    for role in (None, *opened.pack.policy.roles):
        refresh_names(open_dataset(loaded, role=role))
    tell(f"the names of {opened.pack.name}, from {opened.warehouse.address}", "Indexed", "green")
