"""Batches in the audit store.

A stored batch has a row for every question from the start. Only those in its window, the first
open ones by position, are let into the queues. The others are held, and have no deadline yet.
"""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from sqlchord.core.answers import Answer, Budget, Record, Status, Usage
from sqlchord.core.audit.database import Database
from sqlchord.core.audit.records import Batch, Job, now
from sqlchord.core.audit.rows import IS_OPEN, JOB_COLUMNS, accepted, ended, job_of
from sqlchord.core.audit.tables import batches, questions

_USAGE = [batches.c[name] for name in Usage.model_fields]
_IS_BATCH = batches.c.id == sa.bindparam("batch")
_HEADER = batches.select().where(_IS_BATCH)
# A failure that was retried has given its place in the batch to the retry.
_IN_BATCH = sa.and_(questions.c.batch_id == sa.bindparam("batch"), questions.c.retried_as.is_(None))
_OPEN_IN_BATCH = sa.and_(questions.c.batch_id == sa.bindparam("batch"), IS_OPEN)
_WINDOW = (
    sa.select(questions.c.id)
    .where(_OPEN_IN_BATCH)
    .order_by(questions.c.position)
    .limit(sa.bindparam("window_size", type_=sa.Integer))
    .correlate(None)
)
# Two callers choose from the same first rows, so together they cannot overfill the window.
_ADMIT = (
    questions.update()
    .where(questions.c.id.in_(_WINDOW), questions.c.submitted_at.is_(None))
    .values(submissions=questions.c.submissions + 1)
    .returning(*JOB_COLUMNS)
)
_PLACES = (
    sa.select(questions.c.position, questions.c.id, questions.c.answer)
    .where(_IN_BATCH, questions.c.position > sa.bindparam("after"))
    .order_by(questions.c.position)
    .limit(sa.bindparam("most", type_=sa.Integer))
)


class Header(Record):
    """A batch's own row."""

    id: str
    fleet: str
    owner: str | None = None
    dataset: str
    role: str | None = None
    as_of: date
    created_at: datetime
    budget: Budget | None = None
    # None: it is not stored, and its submitter sends each question in turn.
    window_size: int | None = None
    # None until every question is on record.
    size: int | None = None
    # Of the questions and what the caller asked for, which an id given twice must repeat.
    digest: str | None = None
    # For the batch command: digests of its output's path, and of all else that its answers rest on.
    output: str | None = None
    terms: str | None = None
    # Whether that output was ever complete.
    collected: bool = False

    @classmethod
    def around(cls, job: Job, batch_id: str) -> "Header":
        """What one question tells of a batch that is kept in another audit store."""
        asked = job.question.model_dump(include={"dataset", "role", "as_of"})
        terms = job.model_dump(include={"fleet", "owner", "budget"})
        return cls(id=batch_id, created_at=now(), **asked, **terms)


class Place(NamedTuple):
    position: int
    question_id: str
    answer: Answer | None


class Batches:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, header: Header) -> Header:
        """Record a batch unless its id is taken, and return the one that stands."""
        row = dict(header) | {"budget": header.budget and header.budget.model_dump_json()}
        self._database.write(self._database.insert(batches), **row, **dict(Usage()))
        return self.header(header.id) or header

    def hold(self, entries: Sequence[tuple[Job, Answer | None]]) -> None:
        """Record questions to be asked in their turn, or with the answer that they get unasked."""
        rows = [accepted(job, held=True) | ended(answer) for job, answer in entries]
        self._database.write_many(self._database.insert(questions), rows)

    def change(self, batch_id: str, **values: object) -> None:
        self._database.write(batches.update().where(_IS_BATCH).values(**values), batch=batch_id)

    def admit(self, batch_id: str, window_size: int, fleet: str, deadline: datetime) -> list[Job]:
        """The held questions that the window now has room for. Each goes to one caller only."""
        rows = self._database.returning(
            _ADMIT,
            batch=batch_id,
            window_size=window_size,
            fleet=fleet,
            deadline=deadline,
            submitted_at=now(),
        )
        return sorted(map(job_of, rows), key=lambda job: job.position or 0)

    def move(self, batch_id: str, fleet: str) -> None:
        """Give a batch to another fleet, and hold again the questions that the last one had."""
        running = questions.update().where(_OPEN_IN_BATCH, questions.c.deadline.is_not(None))
        with self._database.transaction() as connection:
            connection.execute(
                running.values(submitted_at=None, deadline=None), {"batch": batch_id}
            )
            connection.execute(
                batches.update().where(_IS_BATCH).values(fleet=fleet), {"batch": batch_id}
            )

    def header(self, batch_id: str) -> Header | None:
        return next(map(_header, self._database.read(_HEADER, batch=batch_id)), None)

    def written_to(self, output: str) -> Header | None:
        return next(iter(self._headers(batches.c.output == output, limit=1)), None)

    def latest(self, limit: int) -> list[Header]:
        return self._headers(sa.true(), limit=limit)

    def unfinished(self, fleet: str | None = None) -> list[Header]:
        """The stored batches that have questions left."""
        return self._headers(
            sa.true() if fleet is None else batches.c.fleet == fleet,
            batches.c.window_size.is_not(None),
            batches.c.size.is_not(None),
            sa.exists().where(questions.c.batch_id == batches.c.id, IS_OPEN),
        )

    def get(self, batch_id: str) -> Batch | None:
        if not (header := self.header(batch_id)):
            return None
        query = sa.select(questions.c.status, sa.func.count()).group_by(questions.c.status)
        counts = dict(map(tuple, self._database.read(query.where(_IN_BATCH), batch=batch_id)))
        return Batch(
            **dict(header) | {"size": sum(counts.values())},
            counts={status: counts[status] for status in Status if status in counts},
            unfinished=counts.get(None, 0),
            usage=self.spent(batch_id),
        )

    def spent(self, batch_id: str) -> Usage:
        rows = self._database.read(sa.select(*_USAGE).where(_IS_BATCH), batch=batch_id)
        return Usage(**rows[0]._mapping) if rows else Usage()

    def places(self, batch_id: str, after: int, most: int) -> list[Place]:
        return [
            Place(position, question_id, answer and Answer.model_validate_json(answer))
            for position, question_id, answer in self._database.read(
                _PLACES, batch=batch_id, after=after, most=most
            )
        ]

    def positions(self, batch_id: str, question_ids: Collection[str]) -> dict[str, int | None]:
        """Where those among these questions stand that are the batch's. None: it was retried."""
        columns = (
            questions.c.id,
            questions.c.batch_id,
            questions.c.position,
            questions.c.retried_as,
        )
        rows = self._database.read(sa.select(*columns).where(questions.c.id.in_(question_ids)))
        return {r.id: None if r.retried_as else r.position for r in rows if r.batch_id == batch_id}

    def held(self, batch_id: str, most: int) -> list[Job]:
        never_sent = sa.and_(_OPEN_IN_BATCH, questions.c.submissions == 0)
        return self._jobs(batch_id, never_sent, most)

    def open_jobs(self, batch_id: str, most: int) -> list[Job]:
        return self._jobs(batch_id, _OPEN_IN_BATCH, most)

    def failed(self, batch_id: str, after: int, most: int) -> list[Job]:
        failed = sa.and_(questions.c.status == Status.FAILED.value, questions.c.position > after)
        return self._jobs(batch_id, sa.and_(_IN_BATCH, failed), most)

    def end_many(self, answers: Sequence[Answer]) -> None:
        update = questions.update().where(questions.c.id == sa.bindparam("question_id"), IS_OPEN)
        self._database.write_many(update, [{"question_id": a.id} | ended(a) for a in answers])

    def _jobs(self, batch_id: str, condition: sa.ColumnElement[bool], most: int) -> list[Job]:
        query = sa.select(*JOB_COLUMNS).where(condition).order_by(questions.c.position).limit(most)
        return [job_of(row) for row in self._database.read(query, batch=batch_id)]

    def _headers(
        self, *conditions: sa.ColumnElement[bool], limit: int | None = None
    ) -> list[Header]:
        query = batches.select().where(*conditions).order_by(batches.c.created_at.desc())
        return [_header(row) for row in self._database.read(query.limit(limit))]


def _header(row: Any) -> Header:
    budget = row.budget and Budget.model_validate_json(row.budget)
    return Header(**dict(row._mapping) | {"budget": budget})
