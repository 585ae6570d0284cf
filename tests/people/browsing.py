"""Devices, bad networks and outages for the tests in a browser."""

import os
import signal
from contextlib import contextmanager

import psutil
import psycopg

from paraph.common.stores.sql import schema
from tests.commands import eventually

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True}


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def slow_network(page, latency_ms=400):
    conditions = {"offline": False, "latency": latency_ms, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", conditions)


def lose_answer(page, pattern):
    """The next such request reaches the gateway, and its answer never reaches the page."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route(pattern, lose, times=1)


@contextmanager
def store_down(line, store):
    """`minio`, `redis` or `database` fails alone. Redis comes back empty, which ends every session."""
    with _without_database(line) if store == "database" else _without_process(line, store):
        yield
    eventually(lambda: line.http("/readyz").status == 200)


@contextmanager
def _without_process(line, role):
    victim = psutil.Process(line.pid(role))
    os.kill(line.supervisor.pid, signal.SIGSTOP)  # or it would start the store again at once
    try:
        victim.kill()
        eventually(lambda: victim.status() == psutil.STATUS_ZOMBIE)
        yield
    finally:
        os.kill(line.supervisor.pid, signal.SIGCONT)


@contextmanager
def _without_database(line):
    """PostgreSQL turns every connection away. SQLite has no server, so its tables go missing instead."""
    if line.postgres:
        name = line.environment["PARAPH_DATABASE_URL"].rpartition("/")[2]
        server = psycopg.connect(line.postgres.url("postgres"), autocommit=True)
        ending = f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
        with server:
            server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            server.execute(ending)
            try:
                yield
            finally:
                server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        return
    with tables_missing(line, *schema.metadata.tables.keys() - {schema.state.name}):
        yield


@contextmanager
def tables_missing(line, *tables):
    """On SQLite, a request then fails at the statement that needs one of them."""

    def rename(pattern):
        with line.stores.database.write() as db:
            for table in tables:
                db.connection.exec_driver_sql(pattern.format(table))

    rename("ALTER TABLE {0} RENAME TO missing_{0}")
    try:
        yield
    finally:
        rename("ALTER TABLE missing_{0} RENAME TO {0}")
