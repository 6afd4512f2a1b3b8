"""Reading and writing the audit store. Where two writers race, the first wins."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from sqlchord.configs.settings import Settings
from sqlchord.core.answers import Answer
from sqlchord.core.audit.connecting import audit_engine, upgrade
from sqlchord.core.audit.records import Entry, Job, Slot, Step, now
from sqlchord.core.audit.tables import questions, steps
from sqlchord.core.errors import UnavailableError

_IS_OPEN = questions.c.status.is_(None)
_IS_QUESTION = questions.c.id == sa.bindparam("question_id")
_IN_SLOT = sa.and_(*(steps.c[name] == sa.bindparam(name) for name in Slot._fields))
# Built once, since every task runs them.
_PROGRESS = sa.select(questions.c.status, sa.exists().where(_IN_SLOT)).where(_IS_QUESTION)
_UPDATE_OPEN = questions.update().where(_IS_QUESTION, _IS_OPEN)
_ANSWERS = sa.select(questions.c.answer).where(
    questions.c.id.in_(sa.bindparam("ids", expanding=True)), ~_IS_OPEN
)


class Progress(NamedTuple):
    has_answer: bool
    has_step: bool


class AuditStore:
    def __init__(self, settings: Settings) -> None:
        default = f"sqlite:///{settings.home / 'audit.sqlite'}"
        url = settings.audit_url.get_secret_value() if settings.audit_url else default
        self._engine = audit_engine(url)
        insert: Any = sqlite.insert if self._engine.name == "sqlite" else postgresql.insert
        self._insert_question = insert(questions).on_conflict_do_nothing()
        self._insert_step = insert(steps).on_conflict_do_nothing()
        with self._reaching():
            upgrade(self._engine)

    def close(self) -> None:
        self._engine.dispose()

    def accept(self, job: Job) -> None:
        moment = now()
        self._write(
            self._insert_question,
            id=job.question.id,
            dataset=job.question.dataset,
            role=job.question.role,
            job=job.model_dump_json(),
            accepted_at=moment,
            submitted_at=moment,
            submissions=1,
            **job.model_dump(include={"fleet", "batch_id", "position", "deadline"}),
        )

    def progress(self, slot: Slot) -> Progress | None:
        """How far the slot's question has come; None when it is not on record."""
        rows = self._read(_PROGRESS, **slot._asdict())
        return Progress(rows[0][0] is not None, rows[0][1]) if rows else None

    def add_step(self, step: Step) -> bool:
        """Whether `step` was the first in its slot."""
        return self._write(self._insert_step, **step.model_dump())

    def step(self, slot: Slot) -> Step | None:
        rows = self._read(steps.select().where(_IN_SLOT), **slot._asdict())
        return Step(**rows[0]._mapping) if rows else None

    def steps(self, question_id: str) -> list[Step]:
        query = steps.select().where(steps.c.question_id == question_id)
        in_order = query.order_by(steps.c.pass_number, steps.c.attempt, steps.c.finished_at)
        return [Step(**row._mapping) for row in self._read(in_order)]

    def note_error(self, question_id: str, error: str) -> None:
        # PostgreSQL's text cannot hold a null character.
        self._write(_UPDATE_OPEN, question_id=question_id, last_error=error.replace("\0", ""))

    def finish(self, answer: Answer) -> Answer:
        """Record `answer` unless the question has one, and return the one that stands."""
        is_first = self._write(
            _UPDATE_OPEN,
            question_id=answer.id,
            status=answer.status.value,
            finished_at=now(),
            answer=answer.to_json(),
        )
        return answer if is_first else next(iter(self.answers([answer.id])), answer)

    def answers(self, question_ids: Collection[str]) -> list[Answer]:
        """The answers of those among these questions that have one."""
        rows = self._read(_ANSWERS, ids=list(question_ids))
        return [Answer.model_validate_json(answer) for (answer,) in rows]

    def entry(self, question_id: str) -> Entry | None:
        rows = self._read(questions.select().where(_IS_QUESTION), question_id=question_id)
        if not rows:
            return None
        (row,) = rows
        return Entry(
            job=Job.model_validate_json(row.job),
            accepted_at=row.accepted_at,
            finished_at=row.finished_at,
            submissions=row.submissions,
            last_error=row.last_error,
            answer=row.answer and Answer.model_validate_json(row.answer),
            steps=self.steps(question_id),
        )

    def overdue(self) -> list[Job]:
        return self._open_jobs(questions.c.deadline < now())

    def unfinished(self, fleet: str) -> list[Job]:
        return self._open_jobs(questions.c.fleet == fleet)

    def claim_stalled(self, fleet: str, quiet_since: datetime) -> list[Job]:
        """The open questions that have not moved since then. Each goes to one caller only."""
        moved = sa.exists().where(
            steps.c.question_id == questions.c.id, steps.c.finished_at > quiet_since
        )
        claim = (
            questions.update()
            .where(_IS_OPEN, questions.c.fleet == fleet)
            .where(questions.c.submitted_at < quiet_since, ~moved)
            .values(submitted_at=now(), submissions=questions.c.submissions + 1)
            .returning(questions.c.job)
        )
        return [Job.model_validate_json(job) for (job,) in self._read(claim)]

    def _open_jobs(self, condition: sa.ColumnElement[bool]) -> list[Job]:
        rows = self._read(sa.select(questions.c.job).where(_IS_OPEN, condition))
        return [Job.model_validate_json(job) for (job,) in rows]

    def _read(self, statement: sa.Executable, **values: object) -> list[Any]:
        with self._reaching(), self._engine.connect() as connection:
            return list(connection.execute(statement, values))

    def _write(self, statement: sa.Executable, **values: object) -> bool:
        """Whether a row was written."""
        counted = {"preserve_rowcount": True}
        with self._reaching(), self._engine.connect() as connection:
            return connection.execute(statement, values, execution_options=counted).rowcount > 0

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            place = self._engine.url.set(query={}).render_as_string(hide_password=True)
            raise UnavailableError(
                f"The audit store at {place} cannot be used: {cause}. "
                "Check that it is up and writable, or set SQLCHORD_AUDIT_URL."
            ) from error
