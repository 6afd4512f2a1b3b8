"""The one way that untrusted SQL reaches a warehouse."""

import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sqlglot import exp

from sqlchord.core.answers import Reading
from sqlchord.core.dataset import Dataset
from sqlchord.core.entitlements.confine import confine, fenced
from sqlchord.core.errors import QueryError
from sqlchord.core.guard.check import check_query
from sqlchord.core.guard.parse import too_deep
from sqlchord.core.guard.text import check_text
from sqlchord.core.sql.clauses import supply_clauses
from sqlchord.core.warehouse.rows import Rows


@dataclass(frozen=True)
class GuardedRows(Rows):
    # Says that a role's row filters applied, since a total is then only the role's total.
    readings: list[Reading] = field(default_factory=list)


def run_guarded(
    query: str | exp.Expr, dataset: Dataset, *, tag: str, dialect: str | None = None
) -> GuardedRows:
    """The rows of `query`, which is written in `dialect`, or else in the warehouse's.

    Raises `RefusalError` if the guard or the role forbids it, and then the query has not run.
    """
    warehouse = dataset.warehouse
    resolved = check_query(query, dataset.entitlement, dialect or warehouse.dialect)
    tables = {source.table.name for source in resolved.sources() if source.table}
    filtered = sorted(filter(dataset.permitted.hides_rows, tables))
    try:
        tree = confine(resolved, dataset.permitted)
        supply_clauses(tree, warehouse.dialect)
        check_text(tree, warehouse.dialect, warehouse.render)
        seconds = dataset.pack.policy.timeout_seconds
        result = (_run_filtered if filtered else _run)(tree, dataset, seconds, tag)
    except RecursionError:
        raise too_deep() from None
    meaning = f"{dataset.role} sees only some rows of {', '.join(filtered)}"
    readings = [Reading(kind="role", meaning=meaning)] if filtered else []
    return GuardedRows(**vars(result), readings=readings)


def _run_filtered(tree: exp.Expr, dataset: Dataset, seconds: float, tag: str) -> Rows:
    """An engine may try the query's conditions on a row before the row filter has dropped it.

    An error could then quote a hidden row, or betray it by happening at all. So a failure is never
    shown: the query runs again with its filters fenced off, which is slower, and that run counts.
    """
    deadline = time.monotonic() + seconds
    with suppress(QueryError):
        return _run(tree, dataset, seconds, tag)
    if (seconds_left := deadline - time.monotonic()) <= 0:
        raise QueryError(
            f"The query was stopped at the limit of {seconds:g} seconds. "
            "Narrow it, or raise timeout_seconds in the pack's policy.yaml."
        )
    result = _run(fenced(tree), dataset, seconds_left, tag)
    return replace(result, sql=dataset.warehouse.render(tree))


def _run(tree: exp.Expr, dataset: Dataset, seconds: float, tag: str) -> Rows:
    policy = dataset.pack.policy
    return dataset.warehouse.run(
        tree, max_rows=policy.max_rows, max_bytes=policy.max_bytes, timeout_seconds=seconds, tag=tag
    )
