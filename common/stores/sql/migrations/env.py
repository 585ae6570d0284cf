"""Alembic runs this, inside the caller's transaction."""

from alembic import context

from paraph.common.stores.sql.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
