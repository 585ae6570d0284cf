import pytest

from tests.line.running import RunningLine


@pytest.fixture(scope="module")
def line(tmp_path_factory, database_server):
    with RunningLine(tmp_path_factory.mktemp("line"), postgres=database_server) as running:
        yield running
