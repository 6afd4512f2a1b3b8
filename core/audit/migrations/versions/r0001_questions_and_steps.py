"""Questions, their batches, and the steps that answered them."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sqlchord_question",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("fleet", sa.Text, nullable=False),
        sa.Column("owner", sa.Text),
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("role", sa.Text),
        sa.Column("batch_id", sa.Text),
        sa.Column("position", sa.Integer),
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("accepted_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("deadline", sa.DateTime(timezone=True)),
        sa.Column("submitted_at", sa.DateTime(timezone=True)),
        sa.Column("submissions", sa.Integer, nullable=False),
        sa.Column("last_error", sa.Text),
        sa.Column("status", sa.Text),
        sa.Column("route", sa.Text),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.Column("answer", sa.Text),
        sa.Column("retried_as", sa.Text),
    )
    is_open = sa.text("status IS NULL")
    for name, columns in {"deadline": ["deadline"], "batch": ["batch_id", "position"]}.items():
        op.create_index(
            f"sqlchord_open_by_{name}",
            "sqlchord_question",
            columns,
            sqlite_where=is_open,
            postgresql_where=is_open,
        )
    op.create_index("sqlchord_question_by_finish", "sqlchord_question", ["finished_at"])
    op.create_index("sqlchord_question_by_batch", "sqlchord_question", ["batch_id", "position"])
    op.create_table(
        "sqlchord_batch",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("fleet", sa.Text, nullable=False),
        sa.Column("owner", sa.Text),
        sa.Column("dataset", sa.Text, nullable=False),
        sa.Column("role", sa.Text),
        sa.Column("as_of", sa.Date, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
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
    )
    op.create_index("sqlchord_batch_by_output", "sqlchord_batch", ["output"])
    op.create_table(
        "sqlchord_step",
        sa.Column(
            "question_id",
            sa.Text,
            sa.ForeignKey("sqlchord_question.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("pass_number", sa.Integer, primary_key=True),
        sa.Column("stage", sa.Text, primary_key=True),
        sa.Column("attempt", sa.Integer, primary_key=True),
        sa.Column("worker", sa.Text, nullable=False),
        sa.Column("pack_version", sa.Text, nullable=False),
        sa.Column("warehouse", sa.Text, nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("seconds", sa.Float, nullable=False),
        sa.Column("model_calls", sa.Integer, nullable=False),
        sa.Column("input_tokens", sa.Integer, nullable=False),
        sa.Column("output_tokens", sa.Integer, nullable=False),
        sa.Column("cost", sa.Float),
        sa.Column("artifact", sa.Text, nullable=False),
    )
