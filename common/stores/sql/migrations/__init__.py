"""Brings the tables up to this release, with Alembic."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import Connection

from paraph.errors import ConfigurationError


def migrate(connection: Connection) -> None:
    try:
        command.upgrade(configured(connection), "head")
    except CommandError as error:
        raise ConfigurationError(f"The database is from a newer paraph ({error}). Upgrade to use it.") from error


def newest_revision() -> str:
    return str(ScriptDirectory.from_config(configured()).get_current_head())


def configured(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
