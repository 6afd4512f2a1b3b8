"""The audit store's tables, as the newest revision leaves them."""

from datetime import UTC, datetime

import sqlalchemy as sa

REVISION = "0001"


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite stores no zone, and PostgreSQL answers in the session's."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


metadata = sa.MetaData()

# `job`, `answer` and `artifact` hold JSON as text, since PostgreSQL's jsonb reorders keys and
# refuses some strings. The columns beside them are there to be queried.
questions = sa.Table(
    "sqlchord_question",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("fleet", sa.Text, nullable=False),
    sa.Column("dataset", sa.Text, nullable=False),
    sa.Column("role", sa.Text),
    sa.Column("batch_id", sa.Text),
    sa.Column("position", sa.Integer),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("accepted_at", Moment, nullable=False),
    sa.Column("deadline", Moment, nullable=False),
    sa.Column("submitted_at", Moment, nullable=False),
    sa.Column("submissions", sa.Integer, nullable=False),
    sa.Column("last_error", sa.Text),
    # Null until the question has its final answer.
    sa.Column("status", sa.Text),
    sa.Column("finished_at", Moment),
    sa.Column("answer", sa.Text),
    sa.Index("sqlchord_question_by_status", "status", "deadline"),
    sa.Index("sqlchord_question_by_batch", "batch_id", "position"),
)

steps = sa.Table(
    "sqlchord_step",
    metadata,
    sa.Column(
        "question_id", sa.Text, sa.ForeignKey(questions.c.id, ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("pass_number", sa.Integer, primary_key=True),
    sa.Column("stage", sa.Text, primary_key=True),
    sa.Column("attempt", sa.Integer, primary_key=True),
    sa.Column("worker", sa.Text, nullable=False),
    sa.Column("pack_version", sa.Text, nullable=False),
    sa.Column("warehouse", sa.Text, nullable=False),
    sa.Column("finished_at", Moment, nullable=False),
    sa.Column("seconds", sa.Float, nullable=False),
    sa.Column("model_calls", sa.Integer, nullable=False),
    sa.Column("input_tokens", sa.Integer, nullable=False),
    sa.Column("output_tokens", sa.Integer, nullable=False),
    sa.Column("cost", sa.Float),
    sa.Column("artifact", sa.Text, nullable=False),
)

# Alembic's own, named so that it can share a database with another application's.
version = sa.table("sqlchord_version", sa.column("version_num"))
