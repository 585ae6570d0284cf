"""The backlog's moves, on a real Redis of their own."""

import subprocess

import pytest
from redis import Redis

from paraph.common.stores.redis.backlog import Backlog
from paraph.workers.stack.programs import find_program
from tests.commands import eventually


@pytest.fixture
def backlog(tmp_path_factory):
    socket = tmp_path_factory.mktemp("r") / "s"
    command = [find_program("redis-server"), "--port", "0", "--unixsocket", socket, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        eventually(socket.exists)
        yield Backlog(Redis(unix_socket_path=str(socket), decode_responses=True), "test", capacity=5)
        server.terminate()


def take(backlog, count=10):
    return [lease for lease, _ in backlog.take(count, "queue")]


def test_jobs_come_in_order_with_the_urgent_first(backlog):
    for job in "cab":
        backlog.add(job, "")
    backlog.add("urgent", "", urgent=True)
    assert [lease.job for lease in take(backlog, 2) + take(backlog)] == ["urgent", "c", "a", "b"]


def test_a_job_is_taken_once_however_often_it_is_added(backlog):
    assert [backlog.add("job", ""), backlog.add("job", "")] == [True, False]
    assert backlog.unknown_among(["job", "other"]) == ["other"]
    assert len(take(backlog)) == 1


def test_a_full_backlog_takes_only_what_is_urgent(backlog):
    assert [backlog.add(job, "") for job in "abcdef"] == [True] * 5 + [False]
    assert not backlog.has_room()
    assert backlog.add("f", "", urgent=True)


def test_a_job_asked_for_again_never_runs_beside_itself(backlog):
    backlog.add("signer", "")
    [lease] = take(backlog)
    backlog.add("signer", "", again=True)
    assert take(backlog) == []
    backlog.finish(lease)
    assert "signer" in backlog
    assert len(take(backlog)) == 1


def test_a_run_that_lost_its_lease_is_shut_out(backlog):
    backlog.add("job", "")
    [old] = take(backlog)
    assert (backlog.silent(60), backlog.silent(0)) == ([], [old])
    backlog.fail(old, "crashed", delay=0)
    [new] = take(backlog)
    backlog.finish(old)
    assert (backlog.touch(old), backlog.touch(new)) == (False, True)


def test_only_the_jobs_own_failures_count_as_tries(backlog):
    backlog.add("job", "")
    tries = []
    for put_back in (backlog.postpone, lambda lease, delay: backlog.fail(lease, "a bug", delay), backlog.postpone):
        [lease] = take(backlog)
        tries.append(backlog.begin(lease))
        put_back(lease, delay=0)
    assert tries == [1, 1, 2]
    assert backlog.last_cause("job") == "a bug"
