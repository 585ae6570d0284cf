"""Connections and transactions, on SQLite or PostgreSQL.

Write transactions are serialised by one lock. SQLite does that anyway, and on PostgreSQL it is an advisory lock. So
whatever a write transaction has read stays true until it commits, and results become visible in the order of their
positions. Nothing slow may happen inside one.
"""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, create_engine, event, exc, make_url

from paraph.common.settings import Settings
from paraph.common.stores.errors import DatabaseError, FullError
from paraph.common.stores.sql.accounts import Accounts, Policies, Tokens
from paraph.common.stores.sql.batches import Batches
from paraph.common.stores.sql.cases import Cases, Reviews
from paraph.common.stores.sql.cheques import Mandates, Presentments, RoutingRules
from paraph.common.stores.sql.dump import Dump
from paraph.common.stores.sql.imprints import Imprints
from paraph.common.stores.sql.reasons import Reasons
from paraph.common.stores.sql.results import Results
from paraph.common.stores.sql.signers import Samples, Signers
from paraph.common.stores.sql.specimen_files import SpecimenFiles
from paraph.common.stores.sql.state import State
from paraph.common.stores.sql.statistics import Statistics
from paraph.common.stores.sql.uploads import Uploads
from paraph.errors import ConfigurationError

LOCK_SECONDS = 20
DISK_FULL = ("SQLITE_FULL", "53100")  # SQLite's and PostgreSQL's error codes
BEGIN_WRITING = {
    "sqlite": "BEGIN IMMEDIATE",
    # The idle timeout releases the lock if the process that holds it is cut off from the network.
    "postgresql": "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10s'; "
    f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s'; SELECT pg_advisory_xact_lock({int.from_bytes(b'paraph')})",
}
BEGIN_SNAPSHOT = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}
POSTGRESQL_OPTIONS = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "15000",
}


class Transaction:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.state, self.statistics, self.dump = State(connection), Statistics(connection), Dump(connection)
        self.results, self.uploads, self.imprints = Results(connection), Uploads(connection), Imprints(connection)
        self.cases, self.reviews, self.reasons = Cases(connection), Reviews(connection), Reasons(connection)
        self.signers, self.samples = Signers(connection), Samples(connection)
        self.batches, self.presentments = Batches(connection), Presentments(connection)
        self.mandates, self.routing_rules = Mandates(connection), RoutingRules(connection)
        self.specimen_files = SpecimenFiles(connection)
        self.accounts, self.tokens, self.policies = Accounts(connection), Tokens(connection), Policies(connection)


class Database:
    def __init__(self, settings: Settings) -> None:
        self._engine = _engine_for(settings)
        if sys.platform != "win32":
            os.register_at_fork(before=self._engine.dispose)  # a connection must not be carried across a fork

    @property
    def file(self) -> Path | None:
        """The path of SQLite's file. None on PostgreSQL."""
        return Path(self._engine.url.database or "") if self._engine.name == "sqlite" else None

    def read(self) -> AbstractContextManager[Transaction]:
        """Each statement sees what was committed before it."""
        return self._transaction(None)

    def write(self) -> AbstractContextManager[Transaction]:
        return self._transaction(BEGIN_WRITING[self._engine.name])

    def snapshot(self) -> AbstractContextManager[Transaction]:
        """A read-only transaction in which every statement sees the same snapshot. It does not block writers."""
        return self._transaction(BEGIN_SNAPSHOT[self._engine.name])

    @contextmanager
    def _transaction(self, begin: str | None) -> Iterator[Transaction]:
        try:
            with self._engine.begin() as connection:
                if begin:
                    connection.exec_driver_sql(begin)
                yield Transaction(connection)
        except (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError) as error:
            original = getattr(error, "orig", "every connection is in use")
            cause = str(original).partition("\n")[0]
            if getattr(original, "sqlite_errorname", getattr(original, "sqlstate", None)) in DISK_FULL:
                raise FullError(f"The database's disk is full ({cause}).") from None
            raise DatabaseError(f"The database does not answer ({cause}).") from None


def _engine_for(settings: Settings) -> Engine:
    # AUTOCOMMIT keeps the drivers from beginning transactions, so that `_transaction` can send its own BEGIN.
    options: dict[str, Any] = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True, "pool_use_lifo": True}
    text = settings.database_url.get_secret_value()
    if text.startswith("sqlite:///"):
        engine = create_engine(text, connect_args={"timeout": LOCK_SECONDS}, **options)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    if not text.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
        raise ConfigurationError("PARAPH_DATABASE_URL must begin with postgresql:// or sqlite:///.")
    url = make_url(text).set(drivername="postgresql+psycopg")
    trust = {"sslrootcert": str(settings.ca_file)} if settings.ca_file and "sslmode" in url.query else {}
    return create_engine(url.set(query={**POSTGRESQL_OPTIONS, **trust, **url.query}), **options)


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # With these, readers never wait for a writer, a commit survives a power cut, and deleted data is overwritten.
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
