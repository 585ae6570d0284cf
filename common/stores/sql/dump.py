"""Reads and writes every table as plain rows, for backups. The rows are the same on both databases."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import delete, select, tuple_

from paraph.common.stores.sql import schema
from paraph.common.stores.sql.queries import Queries

ROWS = 1000
Rows = Sequence[dict[str, Any]]
LOGINS = (schema.accounts, schema.tokens)


class Dump(Queries):
    def batches(self) -> Iterator[tuple[str, Rows]]:
        """Yields batches of rows with their table's name. Keyset pagination keeps the memory use constant."""
        for table in schema.metadata.sorted_tables:
            key = table.primary_key.columns
            query = first = select(table).order_by(*key).limit(ROWS)
            while rows := [dict(row) for row in self._run(query).mappings()]:
                yield table.name, rows
                query = first.where(tuple_(*key) > tuple(rows[-1][column.name] for column in key))

    def load(self, table_name: str, rows: Rows) -> None:
        """Inserts the rows, and skips those that exist already."""
        self._add(schema.metadata.tables[table_name], *rows)

    def is_empty(self) -> bool:
        return not any(self._run(select(table).limit(1)).first() for table in (schema.results, schema.samples))

    def clear(self) -> None:
        """Empties every table except the accounts and tokens, which this line's operator is still using."""
        for table in schema.metadata.sorted_tables:
            if table not in LOGINS:
                self._run(delete(table))
