import psutil

import paraph
from tests.commands import eventually, run
from tests.line.running import RunningLine
from tests.signatures import genuine, session_of


def test_a_line_is_private_stops_cleanly_and_keeps_its_data(tmp_path, templates):
    folder = tmp_path / 'a line\'s "folder" é'
    with RunningLine(folder, PARAPH_METHOD="envelope") as line:
        processes = psutil.Process(line.supervisor.pid).children(recursive=True)
        listeners = [c.laddr.ip for process in processes for c in process.net_connections() if c.status == "LISTEN"]
        assert set(listeners) <= {"127.0.0.1", "::1"}
        assert (folder / "env").stat().st_mode & 0o777 == 0o600
        assert "Another `paraph up`" in run("up", "--dir", folder).stderr
        assert (folder / "env").exists()
        line.put_specimen("alice/visit.json", session_of(1))
        line.put_scan("alice/before", genuine(1))
        before = line.wait_for("alice/")
    assert line.supervisor.returncode == 0
    assert not (folder / "env").exists()
    assert not psutil.wait_procs(processes, timeout=10)[1]

    with RunningLine(folder) as again:
        assert again.results() == before
        again.put_scan("alice/after", genuine(1))
        [after] = again.wait_for("alice/after")
        assert (after["method"], after["score"]) == ("envelope", paraph.verify(templates["envelope"], genuine(1)).score)

        again.run("enrollment", "alice", "--again")
        again.put_scan("alice/relearned", genuine(1))
        assert again.wait_for("alice/relearned")[0]["method"] == "elastic"


def test_old_results_leave_redis_and_are_still_listed_once(tmp_path):
    with RunningLine(tmp_path, PARAPH_RESULTS_IN_REDIS_SECONDS="1") as line:
        line.put_scan("nobody/waiting", genuine(1))
        for number in range(5):
            line.put_scan(f"nobody/{number}", b"")
        before = line.wait_for("nobody/", 6)
        eventually(lambda: line.redis.xlen("paraph:results:stream") == 1)  # the one that waits for its signer
        assert line.results() == before
        assert line.http(f"/api/v1/results/{before[-1]['id']}").json() == before[-1]

        line.redis.flushall()
        line.put_scan("nobody/0", b"")
        line.put_scan("nobody/last", b"")
        after = line.wait_for("nobody/", 7)
        assert sorted(result["key"] for result in after) == sorted(["nobody/last", *(r["key"] for r in before)])


def test_a_role_that_cannot_start_is_named_with_its_cause(tmp_path):
    finished = run("up", "--dir", tmp_path, environment={"PARAPH_THRESHOLDS": str(tmp_path / "missing.json")})
    assert finished.returncode == 2
    assert "missing.json is not a file of thresholds" in finished.stderr
