"""Deleting what finished long ago. A batch goes whole or stays whole, and nothing open goes."""

from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from sqlchord.core.audit.database import Database
from sqlchord.core.audit.records import now
from sqlchord.core.audit.rows import IS_OPEN
from sqlchord.core.audit.tables import batches, questions, steps

# Questions in one statement, so that running tasks never wait long to write.
CHUNK = 500


class Expired(NamedTuple):
    questions: int
    batches: int


def count_expired(database: Database, days: float) -> Expired:
    before = now() - timedelta(days=days)
    old_batches = _old_batches(before)
    is_old = sa.or_(_is_old_single(before), questions.c.batch_id.in_(old_batches))
    return Expired(
        database.read(sa.select(sa.func.count()).select_from(questions).where(is_old))[0][0],
        len(database.read(old_batches)),
    )


def prune(database: Database, days: float) -> Expired:
    """Steps, prompts and rows go with their question. Several processes may prune at once."""
    before = now() - timedelta(days=days)
    chunk = sa.select(questions.c.id).where(_is_old_single(before)).limit(CHUNK).correlate(None)
    delete = questions.delete().where(questions.c.id.in_(chunk.with_for_update(skip_locked=True)))
    singles = 0
    while gone := database.returning(delete.returning(questions.c.id)):
        singles += len(gone)
    sizes = [_prune_batch(database, old, before) for (old,) in database.read(_old_batches(before))]
    return Expired(singles + sum(filter(None, sizes)), len(sizes) - sizes.count(None))


def _prune_batch(database: Database, batch_id: str, before: datetime) -> int | None:
    """How many questions it had. None: it was retried meanwhile, or another process pruned it."""
    in_batch = questions.c.batch_id == batch_id
    # Steps are most of the bytes. Without them the rest is quick enough for one transaction.
    last = database.read(sa.select(sa.func.max(questions.c.position)).where(in_batch))[0][0]
    for first in range(1, (last or 0) + 1, CHUNK):
        in_chunk = questions.c.position.between(first, first + CHUNK - 1)
        old = sa.select(questions.c.id).where(in_batch, in_chunk, questions.c.finished_at < before)
        database.write(steps.delete().where(steps.c.question_id.in_(old)))
    with database.transaction() as connection:
        header = batches.delete().where(batches.c.id == batch_id, _is_old_batch(before))
        if not connection.execute(header).rowcount:
            return None
        return connection.execute(questions.delete().where(in_batch)).rowcount


def _is_old_single(before: datetime) -> sa.ColumnElement[bool]:
    return sa.and_(questions.c.batch_id.is_(None), questions.c.finished_at < before)


def _old_batches(before: datetime) -> sa.Select[str]:
    return sa.select(batches.c.id).where(_is_old_batch(before))


def _is_old_batch(before: datetime) -> sa.ColumnElement[bool]:
    is_current = sa.or_(IS_OPEN, questions.c.finished_at >= before)
    current = sa.exists().where(questions.c.batch_id == batches.c.id, is_current).correlate(batches)
    return sa.and_(batches.c.created_at < before, ~current)
