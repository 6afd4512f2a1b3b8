"""The audit store's tables about spending. Each row goes when its question is deleted."""

import sqlalchemy as sa

from sqlchord.core.audit.tables import Moment, metadata, questions


def _question_id(*, primary_key: bool) -> sa.Column[str]:
    question = sa.ForeignKey(questions.c.id, ondelete="CASCADE")
    return sa.Column("question_id", sa.Text, question, primary_key=primary_key, nullable=False)


# Written as each call returns, whereas a step is written only when its whole stage has.
calls = sa.Table(
    "sqlchord_call",
    metadata,
    _question_id(primary_key=True),
    sa.Column("stage", sa.Text, primary_key=True),
    sa.Column("attempt", sa.Integer, primary_key=True),
    # A digest of the model's name and the prompt. The prompt itself is in the step's artifact.
    sa.Column("request", sa.Text, primary_key=True),
    sa.Column("batch_id", sa.Text),
    sa.Column("finished_at", Moment, nullable=False),
    sa.Column("tokens", sa.Integer, nullable=False),
    sa.Column("cost", sa.Float),
    sa.Column("call", sa.Text, nullable=False),
    sa.Index("sqlchord_call_by_batch", "batch_id", "finished_at"),
)

# The questions that have a share of their batch's budget set aside.
reservations = sa.Table(
    "sqlchord_reservation",
    metadata,
    _question_id(primary_key=True),
    sa.Column("batch_id", sa.Text, nullable=False),
)

precedents = sa.Table(
    "sqlchord_precedent",
    metadata,
    # A digest of the question and of all the terms that it was asked under.
    sa.Column("key", sa.Text, primary_key=True),
    _question_id(primary_key=False),
    sa.Column("written_at", Moment, nullable=False),
    sa.Column("grounding", sa.Text, nullable=False),
    sa.Column("replies", sa.Text, nullable=False),
    sa.Index("sqlchord_precedent_by_question", "question_id"),
)
