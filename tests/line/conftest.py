import pytest

from tests.line.running import RunningLine


@pytest.fixture(scope="module")
def line(tmp_path_factory):
    with RunningLine(tmp_path_factory.mktemp("line")) as running:
        yield running
