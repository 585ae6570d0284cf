"""What the classes of queries share."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Insert, Table
from sqlalchemy.dialects import postgresql, sqlite


class Queries:
    """The statements that run for every scan are built once, since building one costs more than running it."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._run = connection, connection.execute

    def _put(self, table: Table, *rows: Mapping[str, Any]) -> None:
        """Replaces the rows that have the same key."""
        self._write(table, rows, replaces=True)

    def _add(self, table: Table, *rows: Mapping[str, Any]) -> None:
        """Leaves the rows that have the same key."""
        self._write(table, rows, replaces=False)

    def _write(self, table: Table, rows: Sequence[Mapping[str, Any]], replaces: bool) -> None:
        if rows:
            self._run(_upsert(self._connection.dialect.name, table, replaces), rows)


@cache
def _upsert(dialect: str, table: Table, replaces: bool) -> Insert:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    if not replaces:
        return insert.on_conflict_do_nothing()
    values = {column.name: insert.excluded[column.name] for column in table.columns if not column.primary_key}
    return insert.on_conflict_do_update(index_elements=table.primary_key.columns, set_=values)
