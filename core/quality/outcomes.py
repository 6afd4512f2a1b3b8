"""What became of each question, read from the audit store in the order that they ended."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from sqlchord.core.answers import Answer, Status
from sqlchord.core.audit.database import Database
from sqlchord.core.audit.records import SQL_FLEET
from sqlchord.core.audit.tables import feedback, questions
from sqlchord.core.feedback.store import Rating
from sqlchord.core.stages.results import holds_no_value

# Answers in memory at once.
_CHUNK = 200


class Outcome(NamedTuple):
    dataset: str
    # The owner and the role, which are all that is known of who asked.
    caller: tuple[str | None, str | None]
    in_batch: bool
    began: datetime
    ended: datetime
    answer: Answer
    rating: Rating | None

    @property
    def seconds(self) -> float:
        return max((self.ended - self.began).total_seconds(), 0)

    @property
    def anomaly(self) -> str | None:
        """What is odd about its rows: `empty`, `cut`, or `other` for nulls, repeats, outliers."""
        answer = self.answer
        if answer.status is not Status.ANSWERED:
            return None
        if holds_no_value(answer.rows):
            return "empty"
        if answer.truncated:
            return "cut"
        return "other" if any(reading.kind == "check" for reading in answer.readings) else None


def read_outcomes(database: Database, since: datetime, dataset: str | None) -> Iterator[Outcome]:
    """Without people's own SQL, and without what a batch dropped before its turn."""
    names = "id dataset owner role batch_id accepted_at submitted_at finished_at answer".split()
    query = (
        sa.select(*(questions.c[name] for name in names), feedback.c.rating)
        .outerjoin_from(questions, feedback)
        .where(questions.c.fleet != SQL_FLEET, questions.c.submissions > 0)
        .where(sa.true() if dataset is None else questions.c.dataset == dataset)
        .order_by(questions.c.finished_at, questions.c.id)
        .limit(_CHUNK)
    )
    ended, last_id = since, ""
    while True:
        is_next = (questions.c.finished_at > ended) | (questions.c.id > last_id)
        if not (rows := database.read(query.where(questions.c.finished_at >= ended, is_next))):
            return
        yield from map(_outcome, rows)
        ended, last_id = rows[-1].finished_at, rows[-1].id


def _outcome(row: Any) -> Outcome:
    in_batch = row.batch_id is not None
    return Outcome(
        dataset=row.dataset,
        caller=(row.owner, row.role),
        in_batch=in_batch,
        # The wait for its turn says how long a batch is, not how fast a question is.
        began=(in_batch and row.submitted_at) or row.accepted_at,
        ended=row.finished_at,
        answer=Answer.model_validate_json(row.answer),
        rating=row.rating,
    )
