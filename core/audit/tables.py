"""The audit store's tables, as the newest revision leaves them."""

from datetime import UTC, datetime

import sqlalchemy as sa

REVISION = "0004"


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite stores no zone, and PostgreSQL answers in the session's."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


metadata = sa.MetaData()

_OPEN = sa.text("status IS NULL")

# `job`, `answer` and `artifact` hold JSON as text, since PostgreSQL's jsonb reorders keys and
# refuses some strings. The columns beside them are there to be queried.
questions = sa.Table(
    "sqlchord_question",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("fleet", sa.Text, nullable=False),
    sa.Column("owner", sa.Text),
    sa.Column("dataset", sa.Text, nullable=False),
    sa.Column("role", sa.Text),
    sa.Column("batch_id", sa.Text),
    sa.Column("position", sa.Integer),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("accepted_at", Moment, nullable=False),
    # Both are null while its batch holds it back. `submitted_at` also moves with signs of life.
    sa.Column("deadline", Moment),
    sa.Column("submitted_at", Moment),
    sa.Column("submissions", sa.Integer, nullable=False),
    sa.Column("last_error", sa.Text),
    # Null until the question has its final answer.
    sa.Column("status", sa.Text),
    sa.Column("route", sa.Text),
    sa.Column("finished_at", Moment),
    sa.Column("answer", sa.Text),
    sa.Column("retried_as", sa.Text),
    sa.Index("sqlchord_question_by_batch", "batch_id", "position"),
    sa.Index("sqlchord_question_by_finish", "finished_at"),
    sa.Index("sqlchord_open_by_deadline", "deadline", sqlite_where=_OPEN, postgresql_where=_OPEN),
    sa.Index(
        "sqlchord_open_by_batch", "batch_id", "position", sqlite_where=_OPEN, postgresql_where=_OPEN
    ),
)

# The columns are those of `batches.Header`, and the running totals of the batch's steps.
batches = sa.Table(
    "sqlchord_batch",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("fleet", sa.Text, nullable=False),
    sa.Column("owner", sa.Text),
    sa.Column("dataset", sa.Text, nullable=False),
    sa.Column("role", sa.Text),
    sa.Column("as_of", sa.Date, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("budget", sa.Text),
    sa.Column("window_size", sa.Integer),
    sa.Column("size", sa.Integer),
    sa.Column("digest", sa.Text),
    sa.Column("output", sa.Text),
    sa.Column("terms", sa.Text),
    sa.Column("collected", sa.Boolean, nullable=False),
    sa.Column("model_calls", sa.BigInteger, nullable=False),
    sa.Column("input_tokens", sa.BigInteger, nullable=False),
    sa.Column("output_tokens", sa.BigInteger, nullable=False),
    sa.Column("cost", sa.Float),
    sa.Index("sqlchord_batch_by_output", "output"),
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

feedback = sa.Table(
    "sqlchord_feedback",
    metadata,
    sa.Column(
        "question_id", sa.Text, sa.ForeignKey(questions.c.id, ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("rating", sa.Text, nullable=False),
    sa.Column("sql", sa.Text),
    sa.Column("comment", sa.Text),
    sa.Column("rated_at", Moment, nullable=False),
    sa.Column("promoted_at", Moment),
)

# Alembic's own, named so that it can share a database with another application's.
version = sa.table("sqlchord_version", sa.column("version_num"))
