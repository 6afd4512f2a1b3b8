"""What callers said of answers."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    question = sa.ForeignKey("sqlchord_question.id", ondelete="CASCADE")
    op.create_table(
        "sqlchord_feedback",
        sa.Column("question_id", sa.Text, question, primary_key=True),
        sa.Column("rating", sa.Text, nullable=False),
        sa.Column("sql", sa.Text),
        sa.Column("comment", sa.Text),
        sa.Column("rated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("promoted_at", sa.DateTime(timezone=True)),
    )
