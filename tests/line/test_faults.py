"""Exactly one result for each scan, whatever breaks."""

import io
import os
import signal
from contextlib import contextmanager

import psutil
import pytest

import paraph
from paraph.folder_store import file_name_of
from tests.commands import eventually, json_lines
from tests.signatures import forged, genuine, session_of

pytestmark = pytest.mark.usefixtures("enrolled")

SCANS = [genuine(1, 50), forged(1), genuine(1, 51)]
BURST = 60


@pytest.fixture(scope="module")
def enrolled(line):
    line.put_specimen("alice/visit.json", session_of(1))
    line.enrollment("alice", 5)


@contextmanager
def frozen(line, role):
    parent = psutil.Process(line.pid(role))
    processes = [parent, *parent.children()]
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            process.resume()


def put_burst(line, prefix):
    """With the worker frozen, so that the fault finds a backlog."""
    with frozen(line, "verify"):
        for number in range(BURST):
            line.put_scan(f"{prefix}{number}", SCANS[number % len(SCANS)])
        eventually(lambda: line.redis.hlen("paraph:verify:jobs") >= BURST)


def kill_the_workers_child(line):
    for child in psutil.Process(line.pid("verify")).children():
        os.kill(child.pid, signal.SIGKILL)


FAULTS = {
    "child": kill_the_workers_child,
    **{role: lambda line, role=role: line.kill(role) for role in ("verify", "gateway", "sweeper", "redis", "minio")},
    "empty-redis": lambda line: line.redis.flushall(),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_mid_burst_loses_nothing_and_doubles_nothing(line, template, fault):
    prefix = f"alice/{fault}/"
    put_burst(line, prefix)
    eventually(lambda: line.redis.hlen("paraph:verify:jobs") < BURST)
    FAULTS[fault](line)
    scores = [paraph.verify(template, scan).score for scan in SCANS]
    expected = [(f"{prefix}{number}", scores[number % len(SCANS)]) for number in range(BURST)]
    assert sorted((result["key"], result["score"]) for result in line.wait_for(prefix, BURST)) == sorted(expected)


def test_an_empty_redis_is_refilled_with_the_very_same_results(line):
    line.put_scan("alice/kept", genuine(1))
    line.put_scan("awaited/scan", genuine(2))
    line.wait_for("alice/kept"), line.wait_for("awaited/")
    before = sorted(line.results(), key=lambda result: result["id"])
    line.redis.flushall()
    assert sorted(json_lines(line.run("results", "--json")), key=lambda result: result["id"]) == before
    line.put_specimen("awaited/visit.json", session_of(2))
    eventually(lambda: [result["decision"] for result in line.results("awaited/")] == ["accept"])


def test_a_backlog_of_scans_holds_up_neither_an_enrolment_nor_an_urgent_scan(line):
    with frozen(line, "verify"):
        for number in range(BURST):
            line.put_scan(f"alice/queue/{number}", genuine(1))
        line.put_scan("alice/queue/urgent", genuine(1), urgent="true")
        line.put_specimen("newcomer/visit.json", session_of(3))
        line.enrollment("newcomer", 5)
        eventually(lambda: line.redis.hlen("paraph:verify:jobs") > BURST)
    keys = [result["key"] for result in line.wait_for("alice/queue/", BURST + 1)]
    assert keys.index("alice/queue/urgent") < BURST / 3


def test_a_scan_that_keeps_failing_ends_as_failed_and_can_be_retried(line, template):
    def store(content):
        line.s3.put_object("templates", file_name_of("broken"), io.BytesIO(content), len(content))

    store(template.to_bytes()[:-5])
    line.put_scan("broken/scan", genuine(1))
    [result] = line.wait_for("broken/")
    assert result["decision"] == "failed"
    assert "template is cut short" in result["reason"]
    assert "paraph retry" in line.run("status").stdout

    store(template.to_bytes())
    assert line.run("retry").stdout == "Scans sent again: 1\n"
    assert [result["decision"] for result in line.wait_for("broken/")] == ["accept"]


def test_without_any_events_the_listing_feeds_the_line(line):
    for bucket in ("scans", "enrollments"):
        line.s3.delete_bucket_notification(bucket)
    line.put_scan("unheard/a b+c%.png", genuine(2))
    line.put_scan("unheard/a b+c%.png", forged(2))
    line.put_scan("unheard/by-metadata", genuine(1), signer="alice")
    line.wait_for("unheard/", 3)
    line.put_specimen("unheard/visit.json", session_of(2))
    expected = [("alice", "accept"), ("unheard", "accept"), ("unheard", "reject")]
    eventually(
        lambda: sorted((result["signer"], result["decision"]) for result in line.results("unheard/")) == expected
    )
    assert line.run("setup").returncode == 0
