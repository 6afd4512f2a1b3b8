"""Questions and their steps in the audit store. Where two writers race, the first wins."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Answer, Status
from sqlchord.core.audit.database import Database
from sqlchord.core.audit.records import Entry, Job, Slot, Step, now
from sqlchord.core.audit.rows import IS_OPEN, JOB_COLUMNS, accepted, ended, job_of
from sqlchord.core.audit.tables import batches, questions, steps

_IS_QUESTION = questions.c.id == sa.bindparam("question_id")
_IS_AMONG = questions.c.id.in_(sa.bindparam("ids", expanding=True))
_IN_SLOT = sa.and_(*(steps.c[name] == sa.bindparam(name) for name in Slot._fields))
_IN_STORED_BATCH = sa.exists().where(
    batches.c.id == questions.c.batch_id, batches.c.window_size.is_not(None)
)
# Built once, since every question runs them.
_PROGRESS = sa.select(questions.c.status, sa.exists().where(_IN_SLOT)).where(_IS_QUESTION)
_UPDATE_OPEN = questions.update().where(_IS_QUESTION, IS_OPEN)
_END = _UPDATE_OPEN.returning(*JOB_COLUMNS)
_ANSWERS = sa.select(questions.c.answer).where(_IS_AMONG, ~IS_OPEN)


class Progress(NamedTuple):
    has_answer: bool
    has_step: bool


class AuditStore:
    def __init__(self, settings: Settings) -> None:
        self.database = Database(settings)
        self._insert_question = self.database.insert(questions)
        self._insert_step = self.database.insert(steps)

    def close(self) -> None:
        self.database.engine.dispose()

    def accept(self, job: Job) -> bool:
        """Whether the question is new."""
        return self.database.write(self._insert_question, **accepted(job))

    def job(self, question_id: str) -> Job | None:
        query = sa.select(*JOB_COLUMNS).where(_IS_QUESTION)
        return next(map(job_of, self.database.read(query, question_id=question_id)), None)

    def progress(self, slot: Slot) -> Progress | None:
        """How far the slot's question has come; None when it is not on record."""
        rows = self.database.read(_PROGRESS, **slot._asdict())
        return Progress(rows[0][0] is not None, rows[0][1]) if rows else None

    def add_step(self, step: Step, batch_id: str | None = None) -> bool:
        """Whether `step` was the first in its slot. If so, its batch is charged for it."""
        if batch_id is None or not step.model_calls:
            return self.database.write(self._insert_step, **step.model_dump())
        spent = step.model_dump(include={"model_calls", "input_tokens", "output_tokens"})
        totals = {name: batches.c[name] + amount for name, amount in spent.items()}
        cost = None if step.cost is None else batches.c.cost + step.cost
        charge = batches.update().where(batches.c.id == batch_id).values(**totals, cost=cost)
        with self.database.transaction() as connection:
            is_first = connection.execute(self._insert_step, step.model_dump()).rowcount > 0
            if is_first:
                connection.execute(charge)
        return is_first

    def step(self, slot: Slot) -> Step | None:
        rows = self.database.read(steps.select().where(_IN_SLOT), **slot._asdict())
        return Step(**rows[0]._mapping) if rows else None

    def steps(self, question_id: str) -> list[Step]:
        query = steps.select().where(steps.c.question_id == question_id)
        in_order = query.order_by(steps.c.pass_number, steps.c.attempt, steps.c.finished_at)
        return [Step(**row._mapping) for row in self.database.read(in_order)]

    def note_error(self, question_id: str, error: str) -> None:
        # PostgreSQL's text cannot hold a null character.
        text = error.replace("\0", "")
        self.database.write(_UPDATE_OPEN, question_id=question_id, last_error=text)

    def note_alive(self, question_ids: Collection[str], at: datetime) -> None:
        """These questions count as stalled only if they stay quiet from `at` on."""
        update = questions.update().where(_IS_AMONG, questions.c.submitted_at.is_not(None))
        self.database.write(update.values(submitted_at=at), ids=list(question_ids))

    def postpone(self, question_id: str, deadline: datetime) -> None:
        self.database.write(_UPDATE_OPEN, question_id=question_id, deadline=deadline)

    def end(self, answer: Answer) -> Job | None:
        """Record `answer` and return its job, unless the question has ended already."""
        rows = self.database.returning(_END, question_id=answer.id, **ended(answer))
        return next(map(job_of, rows), None)

    def finish(self, answer: Answer) -> Answer:
        """Record `answer` unless the question has one, and return the one that stands."""
        return answer if self.end(answer) else next(iter(self.answers([answer.id])), answer)

    def answers(self, question_ids: Collection[str]) -> list[Answer]:
        """The answers of those among these questions that have one."""
        rows = self.database.read(_ANSWERS, ids=list(question_ids))
        return [Answer.model_validate_json(answer) for (answer,) in rows]

    def entry(self, question_id: str) -> Entry | None:
        rows = self.database.read(questions.select().where(_IS_QUESTION), question_id=question_id)
        if not rows:
            return None
        (row,) = rows
        return Entry(
            job=job_of(row),
            accepted_at=row.accepted_at,
            finished_at=row.finished_at,
            submissions=row.submissions,
            last_error=row.last_error,
            retried_as=row.retried_as,
            answer=row.answer and Answer.model_validate_json(row.answer),
            steps=self.steps(question_id),
        )

    def failures(self, limit: int, batch_id: str | None = None) -> list[Answer]:
        """The latest that nobody has retried, newest first."""
        query = sa.select(questions.c.answer).where(
            questions.c.status == Status.FAILED.value,
            questions.c.retried_as.is_(None),
            sa.true() if batch_id is None else questions.c.batch_id == batch_id,
        )
        rows = self.database.read(query.order_by(questions.c.finished_at.desc()).limit(limit))
        return [Answer.model_validate_json(answer) for (answer,) in rows]

    def replace(self, failed_id: str, job: Job, *, held: bool = False) -> bool:
        """Accept `job` as the retry of a failure, unless it has one. The failure stays on file."""
        mark = questions.update().where(
            questions.c.id == failed_id, questions.c.retried_as.is_(None)
        )
        with self.database.transaction() as connection:
            is_first = connection.execute(mark.values(retried_as=job.question.id)).rowcount > 0
            if is_first:
                connection.execute(self._insert_question, accepted(job, held=held))
        return is_first

    def count_open(self) -> int:
        return int(self.database.read(sa.select(sa.func.count()).where(IS_OPEN))[0][0])

    def last_errors(self, question_ids: Collection[str]) -> set[str]:
        """What the open ones among these questions are waiting out."""
        query = sa.select(questions.c.last_error).where(_IS_AMONG, IS_OPEN)
        return {error for (error,) in self.database.read(query, ids=list(question_ids)) if error}

    def overdue(self, fleet: str) -> list[Job]:
        """A stored batch that another process left behind is not overdue: it can be resumed."""
        ours = sa.or_(questions.c.fleet == fleet, ~_IN_STORED_BATCH)
        return self._open_jobs(questions.c.deadline < now(), ours)

    def unfinished(self, fleet: str) -> list[Job]:
        """The open questions of a fleet, but for those of its stored batches."""
        running = questions.c.deadline.is_not(None)
        return self._open_jobs(running, questions.c.fleet == fleet, ~_IN_STORED_BATCH)

    def claim_stalled(self, fleet: str, quiet_since: datetime) -> list[Job]:
        """The open questions that have not moved since then. Each goes to one caller only."""
        moved = sa.exists().where(
            steps.c.question_id == questions.c.id, steps.c.finished_at > quiet_since
        )
        claim = (
            questions.update()
            .where(IS_OPEN, questions.c.deadline > now(), questions.c.fleet == fleet)
            .where(questions.c.submitted_at < quiet_since, ~moved)
            .values(submitted_at=now(), submissions=questions.c.submissions + 1)
            .returning(*JOB_COLUMNS)
        )
        return [job_of(row) for row in self.database.returning(claim)]

    def _open_jobs(self, *conditions: sa.ColumnElement[bool]) -> list[Job]:
        rows = self.database.read(sa.select(*JOB_COLUMNS).where(IS_OPEN, *conditions))
        return [job_of(row) for row in rows]
