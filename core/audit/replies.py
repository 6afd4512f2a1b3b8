"""The Celery tasks of other systems that wait for an answer. Kept here, they outlive Redis."""

from datetime import timedelta

import sqlalchemy as sa

from sqlchord.core.audit.database import Database
from sqlchord.core.audit.records import now
from sqlchord.core.audit.tables import Moment, metadata, questions

# A task that its caller revoked never ends, and must not be sent for ever.
GIVE_UP_AFTER = timedelta(days=1)

replies = sa.Table(
    "sqlchord_reply",
    metadata,
    sa.Column(
        "question_id", sa.Text, sa.ForeignKey(questions.c.id, ondelete="CASCADE"), primary_key=True
    ),
    # JSON: the task's id, links, chain and chord, as Celery's options.
    sa.Column("options", sa.Text, nullable=False),
    sa.Column("sent_at", Moment),
)


class Replies:
    def __init__(self, database: Database, fleet: str) -> None:
        self._database = database
        self._fleet = fleet

    def expect(self, question_id: str, options: str) -> None:
        insert = self._database.insert(replies)
        self._database.write(insert, question_id=question_id, options=options)

    def is_expected(self, question_id: str) -> bool:
        return bool(self._database.read(replies.select().where(_is(question_id))))

    def claim(self, patience: timedelta, question_id: str | None = None) -> list[tuple[str, str]]:
        """Those whose answer is ready, and was not sent lately. Each goes to one caller only."""
        is_ready = sa.exists().where(
            questions.c.id == replies.c.question_id,
            questions.c.fleet == self._fleet,
            questions.c.finished_at > now() - GIVE_UP_AFTER,
        )
        claim = (
            replies.update()
            .where(sa.true() if question_id is None else _is(question_id))
            .where(sa.or_(replies.c.sent_at.is_(None), replies.c.sent_at < now() - patience))
            .where(is_ready)
            .values(sent_at=now())
            .returning(replies.c.question_id, replies.c.options)
        )
        return [(row.question_id, row.options) for row in self._database.returning(claim)]

    def forget(self, question_id: str) -> None:
        self._database.write(replies.delete().where(_is(question_id)))


def _is(question_id: str) -> sa.ColumnElement[bool]:
    return replies.c.question_id == question_id
