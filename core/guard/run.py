"""The one way that untrusted SQL reaches a warehouse."""

from sqlglot import exp

from sqlchord.core.dataset import Dataset
from sqlchord.core.guard.parse import parse_query
from sqlchord.core.warehouse.rows import Rows


def run_guarded(
    query: str | exp.Expr, dataset: Dataset, *, tag: str, dialect: str | None = None
) -> Rows:
    """The rows of `query`, which is written in `dialect`, or else in the warehouse's."""
    policy = dataset.pack.policy
    dialect = dialect or dataset.warehouse.dialect
    return dataset.warehouse.run(
        parse_query(query, dialect) if isinstance(query, str) else query,
        max_rows=policy.max_rows,
        max_bytes=policy.max_bytes,
        timeout_seconds=policy.timeout_seconds,
        tag=tag,
    )
