"""The Celery tasks of other systems that wait for an answer."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    question = sa.ForeignKey("sqlchord_question.id", ondelete="CASCADE")
    op.create_table(
        "sqlchord_reply",
        sa.Column("question_id", sa.Text, question, primary_key=True),
        sa.Column("options", sa.Text, nullable=False),
        sa.Column("sent_at", sa.DateTime(timezone=True)),
    )
