"""What callers said of answers. An answer has one rating, the latest."""

from datetime import datetime
from typing import Literal, NamedTuple

import sqlalchemy as sa

from sqlchord.core.answers import Answer, Record
from sqlchord.core.audit.database import Database
from sqlchord.core.audit.records import now
from sqlchord.core.audit.tables import feedback, questions

Rating = Literal["good", "bad"]
MAX_COMMENT_CHARACTERS = 2_000


class Feedback(Record):
    question_id: str
    rating: Rating
    # The query that should have run, in the warehouse's dialect.
    sql: str | None = None
    comment: str | None = None
    rated_at: datetime
    promoted_at: datetime | None = None


class Rated(NamedTuple):
    feedback: Feedback
    dataset: str
    answer: Answer


class Ratings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, question_id: str) -> Feedback | None:
        rows = self._database.read(feedback.select().where(feedback.c.question_id == question_id))
        return Feedback.model_validate(rows[0], from_attributes=True) if rows else None

    def add(
        self, question_id: str, rating: Rating, sql: str | None, comment: str | None
    ) -> Feedback:
        """An earlier comment stays unless there is a new one, and so does a correction."""
        changes: dict[str, object] = {"rating": rating, "rated_at": now(), "promoted_at": None}
        if sql or rating == "good":
            changes["sql"] = sql
        if comment:
            changes["comment"] = comment
        self._database.write(self._database.insert(feedback), question_id=question_id, **changes)
        update = feedback.update().where(feedback.c.question_id == question_id).values(changes)
        (row,) = self._database.returning(update.returning(feedback))
        return Feedback.model_validate(row, from_attributes=True)

    def mark_promoted(self, question_id: str) -> None:
        update = feedback.update().where(feedback.c.question_id == question_id)
        self._database.write(update.values(promoted_at=now()))

    def waiting(self, dataset: str | None, limit: int) -> list[Rated]:
        """Those that no owner has promoted, newest first."""
        query = (
            sa.select(feedback, questions.c.dataset, questions.c.answer)
            .join_from(feedback, questions)
            .where(feedback.c.promoted_at.is_(None))
            .where(sa.true() if dataset is None else questions.c.dataset == dataset)
            .order_by(feedback.c.rated_at.desc())
        )
        return [
            Rated(
                Feedback.model_validate(row, from_attributes=True),
                row.dataset,
                Answer.model_validate_json(row.answer),
            )
            for row in self._database.read(query.limit(limit))
        ]
