"""`sqlchord prune`."""

from contextlib import closing
from typing import Annotated

import typer

from sqlchord.cli.options import SettingsOption
from sqlchord.core.errors import SettingsError


def prune(
    days: Annotated[
        float | None,
        typer.Option(metavar="N", help="Keep this many days; SQLCHORD_RETENTION_DAYS without it."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count, and delete nothing.")] = False,
    settings: SettingsOption = None,
) -> None:
    """Delete old questions from the audit store, with their steps, prompts and rows."""
    from sqlchord.core.audit import pruning
    from sqlchord.core.audit.store import AuditStore
    from sqlchord.core.settings import load_settings

    loaded = load_settings(settings, retention_days=days)
    if loaded.retention_days is None:
        raise SettingsError("Say how many days to keep, with --days or SQLCHORD_RETENTION_DAYS.")
    with closing(AuditStore(loaded)) as store:
        act = pruning.count_expired if dry_run else pruning.prune
        questions, batches = act(store.database, loaded.retention_days)
    print(
        f"{'Would delete' if dry_run else 'Deleted'} {questions:,} question{'s' * (questions != 1)}"
        f" and {batches:,} batch{'es' * (batches != 1)}."
    )
