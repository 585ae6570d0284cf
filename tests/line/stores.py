"""A line's real stores without any of its roles, for tests that call the workflows themselves."""

from contextlib import contextmanager, suppress

from paraph.common.settings import Settings
from paraph.common.stores.line import Line
from paraph.workers.stack.layout import Layout
from paraph.workers.stack.processes import stores
from tests.commands import eventually


def line_for(environment, **settings):
    given = {name.removeprefix("PARAPH_").lower(): value for name, value in environment.items()}
    return Line(Settings(**{name: given[name] for name in given.keys() & Settings.model_fields.keys()} | settings))


@contextmanager
def stores_alone(folder, postgres=None, **settings):
    for name in ("database", "logs", "minio", "pids", "redis"):
        (folder / name).mkdir(exist_ok=True)
    layout = Layout.of(folder)
    layout.postgresql_url = postgres and postgres.new_database()
    line, processes = line_for(layout.environment(), **settings), stores(folder, layout)

    def answer():
        with suppress(Exception):
            return line.redis.ping() and line.buckets.client.list_buckets() is not None

    try:
        for process in processes:
            process.start()
        eventually(answer)
        line.folder, line.layout, line.environment = folder, layout, layout.environment()
        yield line
    finally:
        for process in processes:
            process.ask_to_stop()
            process.wait_or_kill()
