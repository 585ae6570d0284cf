"""Each fact has one home, and nothing that happens to Redis or to the clock changes it."""

import re
import time
from datetime import timedelta

import pytest
from alembic import command

from paraph.common.records.scans import ScanResult, now
from paraph.common.stores.sql.migrations import configured
from paraph.common.stores.sql.state import Fact
from tests.commands import eventually, json_lines
from tests.line.storm import insist
from tests.signatures import cash_letter, cheque, forged, genuine, session_of

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("enrolled")]


@pytest.fixture(scope="module")
def enrolled(line):
    line.put_specimen("alice/visit.json", session_of(1))
    line.enrollment("alice", 5)


def page(line, path):
    answer = line.http(path)
    assert answer.status == 200
    return answer.data.decode()


def test_the_migrations_make_the_tables_that_the_schema_describes(line):
    with line.stores.database.write() as db:
        command.check(configured(db.connection))  # raises where they differ


def test_a_replaced_result_counts_once_and_a_retirement_is_no_review(line):
    for number in range(3):
        line.put_scan(f"counted/{number}", genuine(2, number + 10))
    line.wait_for("counted/", 3)
    line.put_specimen("counted/visit.json", session_of(2))
    eventually(lambda: [result["decision"] for result in line.results("counted/")] == ["accept"] * 3)
    line.run("retire", "counted", line.enrollment("counted", 5)["samples"][0]["name"])
    overview = page(line, "/overview")
    assert re.search(r"<b>(\d+)</b> results in 24", overview)[1] == str(len(line.results()))
    assert "Nothing has been reviewed" in overview


def test_an_old_result_is_found_by_id_signer_file_day_and_decision(line):
    then = now() - timedelta(days=400)
    upload = {"version": None, "etag": "", "signer": "ancient", "decision": "unreadable", "reason": ""}
    olds = [
        ScanResult(id=f"{n:020}-{n:020}", key=f"ancient/M%C3%A4rz-{n}.png", finished_at=then + timedelta(n), **upload)
        for n in range(3)
    ]
    with line.stores.database.write() as db:
        for position, old in enumerate(olds, 1):
            db.results.add(old, position)
    assert line.api("GET", f"/results/{olds[1].id}")[0] == 200
    day = f"{olds[1].finished_at:%Y-%m-%d}"
    for query in ({"file": "März-1.png"}, {"day": day}, {"day": day, "signer": "ancient", "decision": "unreadable"}):
        assert [result["id"] for result in line.results(**query)] == [olds[1].id]
    assert line.results(day="2001-01-01") == line.results(signer="ancient", decision="accept") == []
    assert [result["id"] for result in json_lines(line.run("results", "--day", day, "--json"))] == [olds[1].id]
    assert page(line, "/results?signer=ancient&file=&day=&decision=").count("/desk?case=") == 3


def test_an_older_copy_of_redis_brings_back_no_token_and_takes_away_no_review(line):
    token = line.run("token", "add", "gone", "--role=administrator").stdout.strip()
    case = line.verify("alice", forged(1))["id"]
    assert line.api("GET", "/signers", token=token)[0] == 200
    line.redis.save()
    line.run("token", "remove", "gone")
    review = line.rule(case, "reject")
    line.redis.set("newer than the copy", 1)
    line.kill("redis")
    assert insist(line.redis.dbsize) > 0
    assert not line.redis.exists("newer than the copy")
    (line.folder / "redis/dump.rdb").unlink()
    assert line.api("GET", "/signers", token=token)[0] == 401
    assert line.api("GET", f"/results/{case}")[1]["review"] == review
    assert case not in [waiting["id"] for waiting in line.cases()]


def test_the_pages_show_everything_the_moment_that_redis_is_empty(line):
    line.verify("alice", forged(1, 1), name="still-here")
    with line.frozen("sweeper"):
        line.redis.flushall()
        assert "still-here" in page(line, "/results")
        assert "alice" in page(line, "/signers")
        assert line.cases("alice")


def test_a_follower_misses_nothing_after_the_clock_stepped_back(line):
    """The webhook and the API's cursor go by the same positions."""
    tomorrow = time.time_ns() + 86_400 * 10**9
    early = ScanResult(
        id="a" * 20 + "-" + "a" * 20, key="clock/0", version=None, etag="", signer=None, decision="failed", reason=""
    )
    with line.stores.database.write() as db:
        db.results.add(early, tomorrow)
    cursor = line.api("GET", "/results", file="0", decision="failed")[1]["cursor"]
    with line.stores.database.write() as db:
        db.results.remove(early)
        assert db.state.get(Fact.RETIRED_POSITION) == str(tomorrow)
    line.redis.flushall()
    line.put_scan("clock/1", b"")
    line.wait_for("clock/1")
    assert [result["key"] for result in line.api("GET", "/results", after=cursor)[1]["results"]] == ["clock/1"]


def test_a_scan_that_expires_before_its_signer_enrols_has_one_result(line):
    version = line.put_scan("expired/scan", genuine(3)).version_id
    [waiting] = line.wait_for("expired/")
    line.s3.remove_object("scans", "expired/scan", version)
    line.put_specimen("expired/visit.json", session_of(3))
    eventually(lambda: line.results("expired/")[-1]["decision"] == "unreadable")
    line.send_events([("expired/scan", version)])
    assert [result["id"] for result in line.wait_for("expired/")] == [waiting["id"]]


def test_a_failed_cash_letter_that_is_retried_leaves_only_its_cheques(line):
    with line.frozen("verify"):
        line.put_scan("retried.x937", cash_letter([("1/", cheque(1)), ("2/", cheque(2))]))
        [job] = eventually(lambda: line.redis.hkeys("paraph:verify:jobs"))
        line.redis.hset("paraph:verify:tries", job, 99)
    assert [result["decision"] for result in line.wait_for("retried")] == ["failed"]
    [case] = [case for case in line.cases() if case["result"]["key"] == "retried.x937"]
    assert "The check itself failed" in page(line, f"/desk/cases/{case['id']}")
    line.run("retry")
    assert sorted(result["item"] for result in line.wait_for("retried", 2)) == [1, 2]
    assert line.api("GET", "/batches/retried.x937")[1]["expected"]["count"] == 2
    assert line.api("GET", "/cases")[1]["waiting"] == len(line.cases())


def test_the_cheques_of_a_cash_letter_outlast_the_loss_of_redis(line):
    line.put_scan("long.x937", cash_letter([("3/", cheque(1))] * 100))
    eventually(lambda: line.results("long.x937"), pause=0.01)
    line.redis.flushall()
    assert sorted(result["item"] for result in line.wait_for("long.x937", 100)) == list(range(1, 101))
    batch = line.api("GET", "/batches/long.x937")[1]
    assert (batch["is_complete"], batch["expected"]["count"], batch["finished"]["count"]) == (True, 100, 100)


def test_a_retry_outlasts_the_loss_of_redis(line):
    with line.frozen("verify"):
        line.put_scan("alice/retried", genuine(2))
        [job] = eventually(lambda: line.redis.hkeys("paraph:verify:jobs"))
        line.redis.hset("paraph:verify:tries", job, 99)
    line.wait_for("alice/retried")
    with line.frozen("verify"):
        line.run("retry")
        line.redis.flushall()
    eventually(lambda: [result["decision"] for result in line.results("alice/retried")] == ["reject"])


def test_scans_that_wait_for_their_signer_leave_nothing_in_redis_to_be_read_again(line):
    for number in range(40):
        line.put_scan(f"nobody/{number}", genuine(1))
    line.wait_for("nobody/", 40)
    lengths = {"set": line.redis.scard, "hash": line.redis.hlen, "zset": line.redis.zcard, "list": line.redis.llen}
    for key in line.redis.keys("paraph:*"):
        if (kind := line.redis.type(key)) in lengths and "metrics" not in key:
            assert lengths[kind](key) < 20, key
