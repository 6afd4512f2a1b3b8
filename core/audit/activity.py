"""Counts and sums over the audit store: what waits, and what has finished."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from sqlchord.core.audit.database import Database
from sqlchord.core.audit.rows import IS_OPEN
from sqlchord.core.audit.tables import batches, questions, steps

_IS_SINGLE = questions.c.batch_id.is_(None)


def count_waiting(database: Database, *, in_batch: bool, fleets: Collection[str] = ()) -> int:
    """Questions that are accepted and have no answer yet, in those fleets or in any."""
    # A batch whose submitter died while storing it was never accepted.
    half_stored = sa.select(batches.c.id).where(
        batches.c.window_size.is_not(None), batches.c.size.is_(None)
    )
    is_batched = ~_IS_SINGLE & questions.c.batch_id.not_in(half_stored)
    query = sa.select(sa.func.count()).where(IS_OPEN, is_batched if in_batch else _IS_SINGLE)
    return int(database.read(query.where(questions.c.fleet.in_(fleets)) if fleets else query)[0][0])


def outcomes(database: Database, since: datetime, until: datetime | None) -> list[Any]:
    """Rows of dataset, status, route and `number`, for the questions that ended then."""
    by = questions.c.dataset, questions.c.status, questions.c.route
    query = sa.select(*by, sa.func.count().label("number")).group_by(*by)
    return database.read(query.where(_ended(since, until)))


def stage_work(
    database: Database, since: datetime, until: datetime | None, bounds: Sequence[float]
) -> list[Any]:
    """Sums over those questions' steps, by dataset, stage and bucket of `bounds`."""
    is_reflection = sa.and_(steps.c.stage == "generation", steps.c.attempt > 1)
    summed = ("seconds", "model_calls", "input_tokens", "output_tokens", "cost")
    query = (
        sa.select(
            questions.c.dataset,
            steps.c.stage,
            _bucket(steps.c.seconds, bounds),
            sa.func.count().label("number"),
            sa.func.count().filter(is_reflection).label("reflections"),
            *(sa.func.coalesce(sa.func.sum(steps.c[name]), 0).label(name) for name in summed),
        )
        .join_from(questions, steps)
        .where(_ended(since, until))
    )
    return database.read(query.group_by(questions.c.dataset, steps.c.stage, "bucket"))


def waits(
    database: Database, since: datetime, until: datetime | None, bounds: Sequence[float]
) -> list[Any]:
    """Single questions' seconds from acceptance to answer, by bucket of `bounds`."""
    start, end = questions.c.accepted_at, questions.c.finished_at
    seconds: sa.ColumnElement[Any] = (
        (sa.func.julianday(end) - sa.func.julianday(start)) * 86_400
        if database.engine.name == "sqlite"
        else sa.extract("epoch", end - start)
    )
    query = sa.select(
        _bucket(seconds, bounds),
        sa.func.count().label("number"),
        sa.func.sum(seconds, type_=sa.Float).label("seconds"),
    )
    return database.read(query.where(_ended(since, until), _IS_SINGLE).group_by("bucket"))


def _ended(since: datetime, until: datetime | None) -> sa.ColumnElement[bool]:
    after = questions.c.finished_at > since
    return after if until is None else after & (questions.c.finished_at <= until)


def _bucket(seconds: sa.ColumnElement[Any], bounds: Sequence[float]) -> sa.Label[int]:
    """The place of the first bound that `seconds` does not pass."""
    places = [(seconds <= bound, place) for place, bound in enumerate(bounds)]
    return sa.case(*places, else_=len(bounds)).label("bucket")
