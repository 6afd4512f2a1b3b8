"""Runs revisions on the connection, and inside the lock, that `upgrade` holds."""

from alembic import context

from sqlchord.core.audit.tables import version

context.configure(
    connection=context.config.attributes["connection"],
    version_table=version.name,
    transactional_ddl=True,
)
context.run_migrations()
