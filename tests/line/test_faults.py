"""Exactly one result for each scan, whatever breaks."""

import io

import pytest

import paraph
from paraph.folder_store import file_name_of
from tests.commands import eventually, json_lines
from tests.line.storm import FAULTS, run_storm
from tests.signatures import fresh, genuine, session_of

pytestmark = pytest.mark.usefixtures("enrolled")

BURST = 60


@pytest.fixture(scope="module")
def enrolled(line):
    line.put_specimen("alice/visit.json", session_of(1))
    line.enrollment("alice", 5)


@pytest.mark.both_databases
def test_a_storm_of_faults_loses_nothing_and_doubles_nothing(line):
    outcome = run_storm(line, scans=360, signers=12)
    assert outcome.wrong == []
    assert outcome.pauses.keys() == FAULTS.keys()


def test_an_empty_redis_changes_no_result_and_forgets_no_waiting_scan(line):
    line.put_scan("alice/kept", genuine(1))
    line.put_scan("awaited/scan", genuine(2))
    line.wait_for("alice/kept"), line.wait_for("awaited/")
    before = sorted(line.results(), key=lambda result: result["id"])
    line.redis.flushall()
    assert sorted(json_lines(line.run("results", "--json")), key=lambda result: result["id"]) == before
    line.put_specimen("awaited/visit.json", session_of(2))
    eventually(lambda: [result["decision"] for result in line.results("awaited/")] == ["accept"])


def test_a_backlog_of_scans_holds_up_neither_an_enrolment_nor_an_urgent_scan(line):
    with line.frozen("verify"):
        for number in range(BURST):
            line.put_scan(f"alice/queue/{number}", genuine(1))
        line.put_scan("alice/queue/urgent", genuine(1), urgent="true")
        line.put_specimen("newcomer/visit.json", session_of(3))
        line.enrollment("newcomer", 5)
        eventually(lambda: line.redis.hlen("paraph:verify:jobs") > BURST)
    keys = [result["key"] for result in line.wait_for("alice/queue/", BURST + 1)]
    assert keys.index("alice/queue/urgent") < BURST / 3


@pytest.mark.both_databases
def test_a_scan_that_keeps_failing_ends_as_failed_and_can_be_retried(line, template):
    def store(content):
        line.s3.put_object("templates", file_name_of("broken"), io.BytesIO(content), len(content))

    store(template.to_bytes()[:-5])
    line.put_scan("broken/scan", genuine(1))
    [result] = line.wait_for("broken/")
    assert result["decision"] == "failed"
    assert "template is cut short" in result["reason"]
    failures = eventually(
        lambda: [t for t in line.flower("/api/tasks").json().values() if "template" in str(t["exception"])]
    )
    assert failures[0]["uuid"].startswith(result["id"].partition("-")[0])
    assert "paraph retry" in line.run("status").stdout

    store(template.to_bytes())
    assert line.run("retry").stdout == "Scans sent again: 1\n"
    assert [result["decision"] for result in line.wait_for("broken/")] == ["accept"]


@pytest.mark.both_databases
def test_without_any_events_the_listing_feeds_the_line(line):
    for bucket in ("scans", "enrollments"):
        line.s3.delete_bucket_notification(bucket)
    line.put_scan("unheard/a b+c%.png", genuine(2))
    line.put_scan("unheard/a b+c%.png", genuine(3))
    line.put_scan("unheard/by-metadata", fresh(1), signer="alice")
    line.wait_for("unheard/", 3)
    line.put_specimen("unheard/visit.json", session_of(2))
    expected = [("alice", "accept"), ("unheard", "accept"), ("unheard", "reject")]
    eventually(
        lambda: sorted((result["signer"], result["decision"]) for result in line.results("unheard/")) == expected
    )

    line.put_specimen("unheard/later.json", session_of(2, range(5, 8)))
    line.put_scan("unheard/later", genuine(2))
    assert (
        line.wait_for("unheard/later")[0]["score"]
        == paraph.verify(paraph.enroll(session_of(2, range(8))), genuine(2)).score
    )
    assert line.run("setup").returncode == 0
