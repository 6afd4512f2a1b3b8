"""The one way that untrusted SQL reaches a warehouse."""

import time
from dataclasses import replace

from sqlglot import exp

from sqlchord.core.dataset import Dataset
from sqlchord.core.entitlements.confine import confine, fenced
from sqlchord.core.errors import QueryError
from sqlchord.core.guard.check import check_query
from sqlchord.core.guard.parse import too_deep
from sqlchord.core.guard.text import check_text
from sqlchord.core.warehouse.rows import Rows


def run_guarded(
    query: str | exp.Expr, dataset: Dataset, *, tag: str, dialect: str | None = None
) -> Rows:
    """The rows of `query`, which is written in `dialect`, or else in the warehouse's.

    Raises `RefusalError` if the guard or the role forbids it, and then the query has not run.
    """
    warehouse, seconds = dataset.warehouse, dataset.pack.policy.timeout_seconds
    resolved = check_query(query, dataset.entitlement, dialect or warehouse.dialect)
    tree = confine(resolved, dataset.permitted)
    started = time.monotonic()
    try:
        check_text(tree, warehouse.render, warehouse.dialect)
        return _run(tree, dataset, seconds, tag)
    except RecursionError:
        raise too_deep() from None
    except QueryError:
        if (safe_tree := fenced(tree)) is None:
            raise
    # An engine may try the query's conditions on a row before the row filter has dropped it. Then
    # an error can quote a hidden row, or betray it by happening. So only a fenced run may fail.
    seconds_left = seconds - (time.monotonic() - started)
    if seconds_left <= 0:
        raise QueryError(
            f"The query was stopped at the limit of {seconds:g} seconds. "
            "Narrow it, or raise timeout_seconds in the pack's policy.yaml."
        )
    return replace(_run(safe_tree, dataset, seconds_left, tag), sql=warehouse.render(tree))


def _run(tree: exp.Expr, dataset: Dataset, seconds: float, tag: str) -> Rows:
    policy = dataset.pack.policy
    return dataset.warehouse.run(
        tree, max_rows=policy.max_rows, max_bytes=policy.max_bytes, timeout_seconds=seconds, tag=tag
    )
