import os

import pytest
from hypothesis import settings

import paraph
from paraph.methods import PACKAGES
from paraph.synthetic.corpus import write_corpus
from tests.line.postgres import Postgres
from tests.signatures import session_of

pytest_plugins = ["tests.scheduling"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# A shell that has loaded a line's settings must not have its line touched by the tests.
for variable in [name for name in os.environ if name.startswith("PARAPH_")]:
    del os.environ[variable]
# No test may ask a cloud's metadata service for credentials.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.fixture(scope="session")
def templates():
    """Synthetic signer 1, enrolled from a tablet with each method."""
    return {method: paraph.enroll([session_of(1)], method=method) for method in PACKAGES}


@pytest.fixture(scope="session")
def template(templates):
    return templates["elastic"]


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpus")
    write_corpus(root, writers=5, genuine=7, forged=3)
    return root


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def database_server(request):
    """None stands for SQLite. Tests with the mark `both_databases` run a second time, with a PostgreSQL server."""
    return request.getfixturevalue("postgres") if request.param == "postgresql" else None
