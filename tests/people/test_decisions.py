"""What the server asks of a decision: that it fits its case, its policy and the list of reasons."""

import csv
import io
import re

import pytest

from tests.commands import eventually, json_lines
from tests.people.desk import reviews_of
from tests.signatures import forged, fresh, fresh_cheque


def send(line, result, decision, token="PARAPH_API_TOKEN", **more):
    return line.api("POST", f"/cases/{result['id']}/reviews", {"decision": decision, **more}, token)


def exported(line, query):
    return list(csv.DictReader(io.StringIO(line.http(f"/api/v1/export?{query}", timeout=60).data.decode("utf-8-sig"))))


def outcome(line, result):
    return line.api("GET", f"/results/{result['id']}")[1]["outcome"]


def waits(line, result):
    return result["id"] in [case["id"] for case in line.cases()]


@pytest.mark.both_databases
@pytest.mark.usefixtures("empty_desk")
def test_it_takes_two_people_to_reject_and_two_to_take_that_back(line, enrol, tokens):
    assert line.run("policy", "set", "ballots", "--two-to-reject").returncode == 0
    result, other = line.verify(enrol(), fresh(1), policy="ballots"), tokens["reviewer"]
    assert send(line, result, "reject")[1]["pending"]
    assert (outcome(line, result), send(line, result, "reject")[0]) == ("refer", 409)
    assert line.api("POST", "/cases/claim")[1] == {"waiting": 1, "case": None}
    assert send(line, result, "reject", corrects=True)[1]["pending"]
    assert line.api("POST", "/cases/claim", token=other)[1]["case"]["id"] == result["id"]
    assert not send(line, result, "reject", other)[1]["pending"]
    assert (outcome(line, result), waits(line, result)) == ("return", False)

    assert send(line, result, "accept", corrects=True, add_reference=True)[0] == 409
    for seconds_word, then in (("reject", "return"), ("accept", "pay")):
        assert send(line, result, "accept", corrects=True)[1]["pending"]
        assert (outcome(line, result), waits(line, result)) == ("refer", True)
        send(line, result, seconds_word, other)
        assert (outcome(line, result), waits(line, result)) == (then, False)


def test_one_person_accepts_alone_unless_they_have_proposed_to_reject(line, enrol, tokens):
    line.api("PUT", "/policies/two", {"two_to_reject": True})
    signer = enrol()
    plain, withdrawn, overruled = (line.verify(signer, forged(1, attempt), policy="two") for attempt in range(3))
    send(line, plain, "accept")
    for result, second in ((withdrawn, "PARAPH_API_TOKEN"), (overruled, tokens["reviewer"])):
        send(line, result, "reject")
        send(line, result, "accept", second, corrects=True)
    assert [outcome(line, result) for result in (plain, withdrawn, overruled)] == ["pay", "refer", "pay"]


@pytest.mark.both_databases
def test_a_rejection_needs_a_listed_reason_and_keeps_its_text(line, enrol, reasons, tokens):
    result = line.verify(enrol(), forged(1))
    for wrong in ({}, {"reason_code": "OTHER"}):
        status, answer = send(line, result, "reject", **wrong)
        assert (status, "MISMATCH, UNSIGNED" in answer["detail"]) == (422, True)
    assert send(line, result, "accept", reason_code="MISMATCH")[0] == 422
    assert line.api("PUT", "/reasons/OTHER", {"text": "Any"}, tokens["reviewer"])[0] == 403
    assert line.run("reason", "set", "OTHER", "Signed by a witness").returncode == 0
    send(line, result, "reject", reason_code="OTHER")
    assert line.run("reason", "remove", "OTHER").returncode == 0
    assert [(one["reason_code"], one["reason"]) for one in reviews_of(line, result)] == [
        ("OTHER", "Signed by a witness")
    ]
    assert list(line.api("GET", "/reasons")[1]) == list(reasons)


@pytest.mark.both_databases
def test_only_rejections_that_stand_are_listed_as_people_to_contact(line, enrol, reasons, tokens):
    line.api("PUT", "/policies/two", {"two_to_reject": True})
    signer, other, names = enrol(), tokens["reviewer"], ("confirmed", "pending", "cured")
    for attempt, name in enumerate(names):
        line.put_scan(f"{signer}/{name}", forged(1, attempt), policy="two", batch=signer, columns="address=%3D1%20Road")
    confirmed, pending, cured = (line.wait_for(f"{signer}/{name}")[0] for name in names)
    for result, people in ((confirmed, 2), (pending, 1), (cured, 2)):
        for token in ("PARAPH_API_TOKEN", other)[:people]:
            send(line, result, "reject", token, reason_code="MISMATCH")
    for token in (other, "PARAPH_API_TOKEN"):
        send(line, cured, "accept", token, corrects=True)
    [row] = exported(line, f"records=contacts&batch={signer}")
    assert (row["signer"], row["file"], row["address"]) == (signer, "confirmed", "'=1 Road")
    assert (row["reason_code"], row["reason"]) == ("MISMATCH", reasons["MISMATCH"])
    assert (row["rejected_by"], row["confirmed_by"]) == ("token:PARAPH_API_TOKEN", "token:reviewer")
    printed = json_lines(line.run("export", "contacts", "--batch", signer, "--format=jsonl"))
    assert [contact["id"] for contact in printed] == [confirmed["id"]]


def test_a_decision_is_refused_where_its_signer_box_or_references_do_not_hold(line, enrol):
    signer = enrol()
    result, box = line.verify(signer, fresh_cheque(1)), {"page": 1, "x": 0, "y": 0, "width": 100, "height": 100}
    for wrong in ({"signer": "another"}, {"box": box | {"x": 1400}}, {"box": box | {"page": 2}}):
        assert send(line, result, "accept", **wrong)[0] == 422
    with line.stores.database.read() as db:
        shown = db.samples.of(signer)
    seen = {"revision": 0, "references": [sample.id for sample in shown]}
    line.api("DELETE", "/specimens", signer=signer, name=shown[0].name)
    assert "references have changed" in send(line, result, "accept", seen=seen)[1]["detail"]
    assert reviews_of(line, result) == []


def test_a_decision_that_is_sent_twice_is_recorded_once(line, enrol):
    result = line.verify(signer := enrol(), forged(1))
    answers = [send(line, result, "accept", add_reference=True, seen={"revision": 0}, request_id="1") for _ in range(2)]
    assert answers == [(201, review) for review in reviews_of(line, result)] * 2
    assert line.statuses(signer, 6) == ["used"] * 6


def test_a_persons_decision_outlives_a_late_comparison_and_comes_back_if_that_disagrees(line, enrol):
    undecided, agreed, doubted = (line.verify("late", scan) for scan in (fresh(2), fresh(1), fresh(3)))
    assert all(waits(line, result) for result in (undecided, agreed, doubted))
    for result in (agreed, doubted):
        line.rule(result["id"], "accept")
    enrol(1, "late")
    eventually(lambda: all(result["score"] is not None for result in line.results(signer="late")))
    assert send(line, undecided, "accept", seen={"revision": 0, "machine_decision": "unknown_signer"})[0] == 409
    assert [waits(line, result) for result in (undecided, agreed, doubted)] == [True, False, True]
    assert send(line, doubted, "reject")[1]["revision"] == 2


@pytest.mark.both_databases
def test_only_draws_count_as_audits_and_their_overruling_is_measured(line, enrol):
    def audits():
        text = line.http("/metrics", token="PARAPH_METRICS_TOKEN", timeout=60).data.decode()
        return {name: float(value) for name, value in re.findall(r"^paraph_(audit\w+) (.*)", text, re.MULTILINE)}

    signer, before = enrol(), audits()
    upheld, overruled = (line.verify(signer, fresh(1)) for _ in range(2))
    with line.stores.database.write() as db:  # this line draws every accept
        undrawn = db.results.get(upheld["id"]).model_copy(update={"id": upheld["id"][:21] + "0" * 20, "audit": False})
        db.results.add(undrawn)
    kinds = [line.rule(case, word)["kind"] for case, word in ((upheld["id"], "accept"), (overruled["id"], "reject"))]
    assert [*kinds, line.rule(undrawn.id, "reject")["kind"]] == ["audit", "audit", "document"]
    marks = {row["id"]: row["audit"] for row in exported(line, "records=results")}
    assert (marks[upheld["id"]], marks[undrawn.id]) == ("True", "False")
    after = audits()
    assert [after[name] - before[name] for name in ("audits_decided", "audits_overruled")] == [2, 1]
    assert after["audit_overrule_ratio"] == pytest.approx(after["audits_overruled"] / after["audits_decided"])
