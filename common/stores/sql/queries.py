"""The base class and the helpers for all queries."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Insert, Table, and_, true
from sqlalchemy.dialects import postgresql, sqlite

from paraph.common.records.searching import words_in


class Queries:
    """The statements that run for every scan are built once, since building one costs more than running it."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._run = connection, connection.execute

    def _put(self, table: Table, *rows: Mapping[str, Any]) -> None:
        """Inserts the rows, and replaces existing rows with the same key."""
        self._write(table, rows, replaces=True)

    def _add(self, table: Table, *rows: Mapping[str, Any]) -> None:
        """Inserts the rows, and skips those whose key exists already."""
        self._write(table, rows, replaces=False)

    def _write(self, table: Table, rows: Sequence[Mapping[str, Any]], replaces: bool) -> None:
        if rows:
            self._run(_upsert(self._connection.dialect.name, table, replaces), rows)


def has_words(folded_text: ColumnElement[str], search: str) -> ColumnElement[bool]:
    """Whether each word of the search is some part of the text."""
    return and_(true(), *(has_part(folded_text, word) for word in words_in(search)))


def has_part(text: ColumnElement[str], part: str) -> ColumnElement[bool]:
    escaped = re.sub(r"[%_^]", r"^\g<0>", part)
    return text.like(f"%{escaped}%", escape="^")  # as one value, which SQLite need not join for each row


@cache
def _upsert(dialect: str, table: Table, replaces: bool) -> Insert:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    if not replaces:
        return insert.on_conflict_do_nothing()
    values = {column.name: insert.excluded[column.name] for column in table.columns if not column.primary_key}
    return insert.on_conflict_do_update(index_elements=table.primary_key.columns, set_=values)
