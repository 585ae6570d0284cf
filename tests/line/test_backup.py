"""A backup of a line on SQLite, restored onto a new object store and either database."""

import os
import shutil
import subprocess
import time

import pytest

from tests.commands import PARAPH, eventually, json_lines
from tests.line.running import RunningLine
from tests.signatures import cash_letter, cheque, forged, fresh, genuine, session_of

pytestmark = pytest.mark.both_databases

FILLERS = 150  # so that a restore lasts long enough to be interrupted


def everything(line):
    signers = line.api("GET", "/signers")[1]["signers"]
    return {
        "results": line.results(),
        "reviews": json_lines(line.run("export", "reviews", "--format=jsonl")),
        "cases": line.cases(),
        "samples": {signer: line.api("GET", f"/signers/{signer}")[1]["samples"] for signer in signers},
        "policies": line.api("GET", "/policies")[1],
        "mandates": line.api("GET", "/mandates")[1],
        "batches": line.api("GET", "/batches")[1],
    }


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The backup's folder, what the line showed, and a reviewer's token."""
    folder = tmp_path_factory.mktemp("original")
    with RunningLine(folder / "line") as line:
        line.put_specimen("alice/visit.json", session_of(1))
        line.enrollment("alice", 5)
        line.put_specimen("alice/visit.json", session_of(2, range(8)))
        line.enrollment("alice", 13)
        for case in line.cases()[:7]:
            line.rule(case["id"], "reject")
        line.api("PUT", "/policies/large", {"stricter_by": 0.1})
        line.api("PUT", "/mandates/99", {"tiers": [{"holders": ["alice"], "need": 1}]})
        for scan in (genuine(1), forged(1)):
            line.put_scan("alice/overwritten", scan, policy="large")
        line.put_scan("night", cash_letter([("88/", cheque(3))]))
        for number in range(FILLERS):
            line.put_scan(f"filler/{number}", b"")
        line.wait_for("", FILLERS + 3)
        line.s3.remove_object("scans", "alice/overwritten")
        token = line.run("token", "add", "reader", "--role=reviewer").stdout.strip()
        assert line.run("backup", folder / "backup").returncode == 0
        assert "not empty" in line.run("backup", folder / "backup").stderr
        assert "only into an empty one" in line.run("restore", folder / "backup").stderr
        return folder / "backup", everything(line), token


def test_a_backup_is_private(original):
    assert original[0].stat().st_mode & 0o777 == 0o700


def test_a_damaged_backup_is_refused_before_anything_changes(line, original, tmp_path):
    damaged = shutil.copytree(original[0], tmp_path / "damaged")
    max((file for file in (damaged / "objects").rglob("*") if file.is_file()), key=os.path.getsize).write_bytes(b"")
    assert "damaged" in line.run("restore", damaged).stderr
    (damaged / "backup.json").unlink()
    assert "unfinished" in line.run("restore", damaged).stderr
    assert line.api("GET", "/results")[1]["results"] == []


def test_an_interrupted_restore_keeps_the_line_closed_and_then_brings_back_everything(line, original):
    folder, before, token = original
    with subprocess.Popen([*PARAPH, "restore", folder], env=os.environ | line.environment) as first_try:
        eventually(lambda: next(line.s3.list_objects("scans", recursive=True), None), pause=0.005)
        first_try.kill()
    status, answer = line.api("GET", "/results")
    assert (status, "being restored" in answer["detail"]) == (503, True)
    assert line.run("restore", folder).returncode == 0

    assert [line.verify("alice", fresh(hand), name=f"new-{hand}")["decision"] for hand in (1, 2)] == [
        "accept",
        "reject",
    ]
    line.wait_until_idle()
    after = everything(line)
    after["results"] = after["results"][: len(before["results"])]
    after["cases"] = [case for case in line.cases() if "new-" not in str(case["result"])]
    assert after == before
    assert len(line.results()) == len(before["results"]) + 2

    [good, bad] = sorted(line.results("alice/overwritten"), key=lambda result: result["decision"])
    assert line.verify("alice", genuine(1))["copy_of"] == good["id"]
    assert b'alt="The questioned signature' in line.http(f"/desk/cases/{bad['id']}", token=token).data
    line.put_specimen("000000000-88/visit.json", session_of(3))
    eventually(lambda: [result["decision"] for result in line.results("night")] == ["accept"])


def test_a_backup_taken_under_load_ends_with_exactly_one_result_for_each_scan_in_it(tmp_path):
    with RunningLine(tmp_path / "busy") as busy:
        busy.put_specimen("alice/visit.json", session_of(1))
        with subprocess.Popen([*PARAPH, "backup", tmp_path / "backup"], env=os.environ | busy.environment) as backup:
            sent = 0
            while backup.poll() is None and sent < 200:
                busy.put_scan(f"alice/{(sent := sent + 1)}", genuine(1))
                time.sleep(0.02)
        originals = {result["key"]: result["id"] for result in busy.wait_for("alice/", sent)}
    assert backup.returncode == 0
    with RunningLine(tmp_path / "restored") as line:
        assert line.run("restore", tmp_path / "backup").returncode == 0
        keys = [found.object_name for found in line.s3.list_objects("scans", recursive=True)]
        results = line.wait_for("alice/", len(keys))
    assert sorted((one["key"], one["id"]) for one in results) == [(key, originals[key]) for key in sorted(keys)]
    assert [result["decision"] for result in results].count("accept") == 1  # all the others are its copies
