import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from PIL import Image

import paraph
from paraph.workers.stack.log_rotation import KEPT, MOST_BYTES
from tests.commands import eventually, run
from tests.line.containers import ROOT
from tests.line.running import RunningLine
from tests.signatures import genuine, saved, session_of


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


def test_a_role_that_cannot_start_is_named_with_its_cause(tmp_path):
    finished = run("up", "--dir", tmp_path, environment={"PARAPH_THRESHOLDS": str(tmp_path / "missing.json")})
    assert finished.returncode == 2
    assert "missing.json is not a file of thresholds" in finished.stderr


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["crashes", "hangs"])
def test_a_document_that_brings_down_its_worker_fails_and_blocks_nothing(tmp_path, blow):
    page = Image.new("1", (8000, 8000), "white")
    slow = saved(page, "TIFF", compression="group4", save_all=True, append_images=[page] * 11)
    with RunningLine(tmp_path, PARAPH_MAX_TRIES="2", PARAPH_STEP_LIMIT_SECONDS="8") as line:
        line.put_scan("poison", slow)
        for attempt in ("1", "2"):
            eventually(lambda attempt=attempt: attempt in line.redis.hvals("paraph:verify:tries"), pause=0.01)
            for child in psutil.Process(line.pid("verify")).children():
                child.send_signal(blow)
        line.put_scan("next", b"")
        results = {result["key"]: result for result in line.wait_for("", 2)}
        assert (results["poison"]["decision"], results["next"]["decision"]) == ("failed", "unreadable")
        assert "after 2 tries. Its worker crashed" in results["poison"]["reason"]


def check_that_logs_are_rotated(line):
    log = line.folder / "logs/verify.log"
    for _ in range(KEPT + 1):
        with log.open("ab") as file:
            file.write(b"." * MOST_BYTES)
        eventually(lambda: log.stat().st_size < MOST_BYTES)
    assert sorted(file.name for file in log.parent.glob("verify.log.*")) == [f"verify.log.{n}" for n in (1, 2, 3, 4)]
    line.verify("alice", genuine(1))
    eventually(lambda: b'"decided"' in log.read_bytes())
    assert b"\0" not in log.read_bytes()


def test_a_folder_that_was_open_to_all_is_made_private_and_redis_writes_nothing_to_it(tmp_path):
    (tmp_path / "redis").mkdir()
    for folder in (tmp_path, tmp_path / "redis"):
        folder.chmod(0o755)
    with RunningLine(tmp_path) as line:
        line.put_specimen("alice/visit.json", session_of(1))
        line.verify("alice", genuine(1))
        check_that_logs_are_rotated(line)
        assert [entry for entry in (tmp_path, *tmp_path.iterdir()) if entry.stat().st_mode & 0o077] == []
    assert list((tmp_path / "redis").iterdir()) == []

    shutil.rmtree(tmp_path / "database")
    finished = run("up", "--dir", tmp_path)
    assert (finished.returncode, "not of one line" in finished.stderr) == (2, True)


def test_status_names_a_full_disk_and_the_line_goes_on_once_there_is_room(tmp_path):
    isolated = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*isolated, "mount", "-t", "tmpfs", "tmpfs", tmp_path]).returncode:
        pytest.skip("needs the right to mount a file system in a namespace")
    assert subprocess.run([*isolated, sys.executable, "-m", "tests.line.full_disk", tmp_path], cwd=ROOT).returncode == 0
