"""Cases, reviews and signers, through the API and the command line."""

import csv
import io
import json

import pytest
from minio.commonconfig import ENABLED
from minio.versioningconfig import VersioningConfig
from sqlalchemy import update

from paraph.common.records.scans import now
from paraph.common.stores.sql import schema
from tests.commands import json_lines
from tests.signatures import blank, forged, fresh, genuine, session_of, trace_of

pytestmark = pytest.mark.both_databases


@pytest.mark.usefixtures("empty_desk")
def test_urgent_and_old_cases_come_first_and_never_to_two_reviewers(line, enrol, tokens):
    signer = enrol()
    for name, scan in {
        "old": forged(1),
        "blank": blank(),
        "good": fresh(1),
        "broken": b"",
        "urgent": genuine(2),
    }.items():
        line.put_scan(f"{signer}/{name}", scan, urgent=str(name == "urgent"))
        line.wait_for(f"{signer}/{name}")
    cases = line.cases()
    assert [(case["result"]["key"].partition("/")[2], case["kind"]) for case in cases] == [
        ("urgent", "document"),
        ("old", "document"),
        ("blank", "document"),
        ("good", "audit"),
        ("broken", "document"),
    ]
    first, second = (
        line.api("POST", "/cases/claim", token=token)[1]["case"] for token in (tokens["reviewer"], "PARAPH_API_TOKEN")
    )
    assert [first, second] == cases[:2]
    assert line.api("POST", f"/cases/{first['id']}/reviews", {"decision": "accept"})[0] == 409
    with line.stores.database.write() as db:  # the reviewer went home
        db.connection.execute(update(schema.cases).where(schema.cases.c.id == first["id"]).values(held_until=now()))
    assert line.api("POST", "/cases/claim")[1]["case"] == first


def test_a_review_is_appended_beside_the_machines_decision(line, enrol):
    result = line.verify(enrol(), forged(1))
    reviews = f"/cases/{result['id']}/reviews"
    assert line.api("POST", reviews, {"decision": "accept"})[0] == 201
    assert line.api("POST", reviews, {"decision": "reject"})[0] == 409
    assert line.api("POST", reviews, {"decision": "reject", "corrects": True})[0] == 201
    assert [(one["revision"], one["decision"]) for one in line.api("GET", reviews)[1]] == [(1, "accept"), (2, "reject")]
    listed = line.api("GET", f"/results/{result['id']}")[1]
    assert (listed.pop("review")["revision"], listed.pop("outcome")) == (2, "return")
    assert listed == result
    assert result["id"] not in [case["id"] for case in line.cases()]


def test_reviews_cases_tokens_and_policies_survive_the_loss_of_redis(line, enrol, tokens):
    signer = enrol()
    decided, open_case = (line.verify(signer, forged(1, attempt))["id"] for attempt in range(2))
    review = line.api("POST", f"/cases/{decided}/reviews", {"decision": "reject", "note": "shaky"})[1]
    line.api("PUT", "/policies/kept", {"stricter_by": 1})
    line.api("POST", "/enrollments", trace_of(2, 0), signer=signer)
    assert line.statuses(signer, 6)[-1] == "held"
    line.redis.flushall()
    assert line.api("GET", "/policies", token=tokens["clerk"])[1]["kept"]["stricter_by"] == 1
    assert signer in line.api("GET", "/signers", starting=signer)[1]["signers"]
    assert line.api("GET", f"/cases/{decided}/reviews")[1] == [review]
    ours = {
        case["kind"]: case["id"]
        for case in line.api("GET", "/cases", limit=1000)[1]["cases"]
        if case["signer"] == signer
    }
    assert (len(ours), ours["document"]) == (2, open_case)


def test_an_export_keeps_text_as_text(line, enrol):
    result = line.verify(enrol(name='=HYPERLINK("x"), Zoë'), genuine(2))
    line.api("POST", f"/cases/{result['id']}/reviews", {"decision": "reject", "note": "\t@SUM(1)\nmore"})
    table = line.http("/api/v1/export").data.decode("utf-8-sig")
    [row] = [row for row in csv.DictReader(io.StringIO(table)) if row["id"] == result["id"]]
    assert (row["signer"], row["review_note"]) == ("'" + result["signer"], "'\t@SUM(1)\nmore")
    assert (float(row["score"]), row["decision"], row["review_decision"]) == (result["score"], "reject", "reject")
    assert json_lines(line.run("export", "reviews", "--format=jsonl"))[-1]["note"] == "\t@SUM(1)\nmore"


@pytest.mark.usefixtures("empty_desk")
def test_a_held_specimen_counts_only_once_a_person_accepts_it(line, enrol):
    signer = enrol()
    line.api("POST", "/enrollments", session_of(2, range(2)), signer=signer)
    assert line.statuses(signer, 7)[5:] == ["held", "held"]
    for case, decision in zip(line.cases(), ("accept", "reject"), strict=True):
        assert line.api("POST", f"/cases/{case['id']}/reviews", {"decision": decision})[0] == 201
    assert line.statuses(signer, 7)[5:] == ["used", "retired"]
    assert line.cases() == []


def test_a_reviewer_adds_and_retires_references_and_the_machine_does_neither(line, enrol):
    signer = enrol()
    line.verify(signer, fresh(1))
    before = line.verify(signer, forged(1))
    assert line.statuses(signer, 5) == ["used"] * 5
    reviews = f"/cases/{before['id']}/reviews"
    assert line.api("POST", reviews, {"decision": "reject", "add_reference": True})[0] == 409
    assert line.api("POST", reviews, {"decision": "accept", "add_reference": True})[0] == 201
    added = line.enrollment(signer, 6)["samples"][-1]
    assert added["status"] == "used"
    assert line.verify(signer, forged(1))["score"] > before["score"]
    assert line.run("retire", signer, added["name"]).returncode == 0
    assert line.verify(signer, forged(1))["score"] == before["score"]


def stored(line):
    listings = (line.s3.list_objects(bucket, "", True, include_version=True) for bucket in ("enrollments", "templates"))
    return {found.object_name for listing in listings for found in listing}


def test_erasing_leaves_only_scans_and_results_even_while_the_signer_is_being_learned(line, enrol):
    line.s3.set_bucket_versioning("templates", VersioningConfig(ENABLED))
    line.wait_until_idle()
    before, signer = stored(line), enrol(name="c/o Zoë")
    result = line.verify(signer, genuine(1))
    line.put_specimen("c%2Fo Zoë/other-spelling.json", session_of(2, range(2)))
    line.enrollment(signer, 7)
    for _ in range(2):
        line.put_specimen("c%2Fo%20Zo%C3%AB/overwritten.json", session_of(1, range(5, 25)))
    assert line.api("DELETE", "/signers", signer=signer)[0] == 204
    line.wait_until_idle()
    assert stored(line) == before
    assert json.dumps(signer) not in line.run("signers", "--json").stdout
    assert line.cases(signer) == []
    assert line.api("GET", f"/results/{result['id']}")[1]["decision"] == "accept"
    assert line.verify(signer, fresh(1))["decision"] == "unknown_signer"
    enrol(name=signer)
    assert line.verify(signer, genuine(1))["decision"] == "accept"  # nothing remembers the first time
    declined = line.run("erase", signer, typed="n\n")
    assert (declined.returncode, "Their scans stay" in declined.stdout) == (1, True)
    assert json_lines(line.run("enrollment", signer, "--json"))[0]["samples"]
    assert line.run("erase", signer, "--yes").returncode == 0
    line.wait_until_idle()
    assert stored(line) == before
