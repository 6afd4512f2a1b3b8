"""Every model call, on record from the moment that it returns."""

import sqlalchemy as sa

from sqlchord.core.answers import Usage
from sqlchord.core.artifacts import ModelCall
from sqlchord.core.audit.database import Database
from sqlchord.core.audit.records import Job, Slot, now
from sqlchord.core.audit.tables import steps
from sqlchord.core.spending.tables import calls
from sqlchord.core.usage import total_usage, usage_of

_OF_QUESTION = sa.select(calls).where(calls.c.question_id == sa.bindparam("question_id"))
_MODEL_PASS = 2


class Ledger:
    """One question's calls."""

    def __init__(self, database: Database, job: Job) -> None:
        self._database = database
        self._job = job

    def paid(self) -> dict[tuple[str, int, str], ModelCall]:
        """By stage, attempt and request; without their prompts."""
        rows = self._database.read(_OF_QUESTION, question_id=self._job.question.id)
        return {
            (r.stage, r.attempt, r.request): ModelCall.model_validate_json(r.call) for r in rows
        }

    def record(self, slot: Slot, request: str, call: ModelCall) -> None:
        self._database.write(
            self._database.insert(calls),
            question_id=slot.question_id,
            stage=slot.stage,
            attempt=slot.attempt,
            request=request,
            batch_id=self._job.batch_id,
            finished_at=now(),
            tokens=call.input_tokens + call.output_tokens,
            cost=call.cost,
            call=without_prompt(call),
        )

    def with_unfinished(self, usage: Usage) -> Usage:
        """`usage`, which counts the question's steps, and the calls of stages that left none."""
        has_step = sa.exists().where(
            steps.c.question_id == calls.c.question_id,
            steps.c.pass_number == _MODEL_PASS,
            steps.c.stage == calls.c.stage,
            steps.c.attempt == calls.c.attempt,
        )
        rows = self._database.read(_OF_QUESTION.where(~has_step), question_id=self._job.question.id)
        more = usage_of(ModelCall.model_validate_json(row.call) for row in rows)
        return total_usage([usage, more])


def without_prompt(call: ModelCall) -> str:
    """As JSON. A prompt is nearly all of a call's size, and its stage can write it again."""
    return call.model_copy(update={"messages": []}).model_dump_json()
