"""Model calls, shares of a budget, and replies kept for a repeated question."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "sqlchord_call",
        _question_id(primary_key=True),
        sa.Column("stage", sa.Text, primary_key=True),
        sa.Column("attempt", sa.Integer, primary_key=True),
        sa.Column("request", sa.Text, primary_key=True),
        sa.Column("batch_id", sa.Text),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("tokens", sa.Integer, nullable=False),
        sa.Column("cost", sa.Float),
        sa.Column("call", sa.Text, nullable=False),
    )
    op.create_index("sqlchord_call_by_batch", "sqlchord_call", ["batch_id", "finished_at"])
    op.create_table(
        "sqlchord_reservation",
        _question_id(primary_key=True),
        sa.Column("batch_id", sa.Text, nullable=False),
    )
    op.create_table(
        "sqlchord_precedent",
        sa.Column("key", sa.Text, primary_key=True),
        _question_id(primary_key=False),
        sa.Column("written_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("grounding", sa.Text, nullable=False),
        sa.Column("replies", sa.Text, nullable=False),
    )
    op.create_index("sqlchord_precedent_by_question", "sqlchord_precedent", ["question_id"])


def _question_id(*, primary_key: bool) -> sa.Column[str]:
    question = sa.ForeignKey("sqlchord_question.id", ondelete="CASCADE")
    return sa.Column("question_id", sa.Text, question, primary_key=primary_key, nullable=False)
