"""Alembic's environment. A released revision is never edited; a change is a new one."""
