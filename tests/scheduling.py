"""A pytest plugin that chooses each test's databases, and shares the tests out among the processes of `make test`."""

import os

import pytest

DATABASES = ("sqlite", "postgresql")
SLOWEST_FIRST = ("line", "people", "project", "cli", "engine")
MOST_PROCESSES = 6


def pytest_addoption(parser):
    parser.addoption("--both-databases", action="store_true", help="Run every test of the line on PostgreSQL too.")


def pytest_generate_tests(metafunc):
    if "database_server" in metafunc.fixturenames:
        on_both = metafunc.definition.get_closest_marker("both_databases") or metafunc.config.option.both_databases
        metafunc.parametrize("database_server", DATABASES if on_both else DATABASES[:1], indirect=True, scope="session")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, because a test of the line spends much of its time waiting."""
    return min(os.cpu_count() + 1, MOST_PROCESSES)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """One process runs all of a file's tests on one database, in their written order, so they can share a line."""
    written_order = {item: place for place, item in enumerate(items)}
    for item in items:
        item.add_marker(pytest.mark.xdist_group(f"{item.path.stem}-{_database_of(item)}"))
    yield
    items.sort(key=lambda item: (_rank_of_folder(item), _database_of(item), written_order[item]))


def _database_of(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return DATABASES.index(parameters.get("database_server", DATABASES[0]))


def _rank_of_folder(item):
    folder = item.path.parent.name
    return SLOWEST_FIRST.index(folder) if folder in SLOWEST_FIRST else -1
