"""The bank's rules: cash letters, joint accounts, policies, profiles and copies."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.commands import eventually
from tests.signatures import cash_letter, cheque, copied, fresh, fresh_cheque, genuine


@pytest.mark.both_databases
def test_a_cash_letter_gives_one_result_for_each_cheque_even_when_it_comes_again(line, enrol):
    enrol(1, "000000000-77")
    items = [("77/1001", fresh_cheque(1)), ("1002/7-7/", fresh_cheque(3)), ("88/", cheque(1)), ("77/", None)]
    for _ in range(2):
        line.put_scan("sent-twice.x937", cash_letter(items, "cp037"))
    line.put_scan("cut.x937", cash_letter(items)[:-100])
    results = sorted(line.wait_for("sent-twice", 4), key=lambda result: result["item"])
    assert [(result["item"], result["signer"][10:], result["decision"]) for result in results] == [
        (1, "77", "accept"),
        (2, "77", "reject"),
        (3, "88", "unknown_signer"),
        (4, "77", "unreadable"),
    ]
    assert "cut short" in line.wait_for("cut.x937")[0]["reason"]
    enrol(1, "000000000-88")
    eventually(lambda: line.api("GET", f"/results/{results[2]['id']}")[1]["decision"] == "accept")


@pytest.mark.parametrize(
    ("named", "signed", "need", "decision"),
    [
        ((1, 3), (3, 1), "all", "accept"),
        ((1, 3), (1,), "all", "reject"),
        ((1, 3), (1, 1), "all", "reject"),
        ((1, 1), (1,), "2", "reject"),
        ((1, 3), (3,), "any", "accept"),
        ((1, 2, 3), (1, 3), "2", "accept"),
        ((1, 3), (1, 3), "3", "review"),
        ((1, 3), (), "any", "unsigned"),
    ],
)
def test_each_signer_of_a_joint_account_needs_a_signature_of_their_own(line, enrol, named, signed, need, decision):
    result = line.verify("joint", fresh_cheque(*signed), signers=[enrol(hand) for hand in named], need=need)
    assert result["decision"] == decision
    boxes = [str(match["box"]) for match in result["matches"]]
    assert len(boxes) == len(set(boxes))


@pytest.mark.both_databases
def test_a_joint_scan_waits_for_the_signer_who_is_missing(line, enrol):
    line.put_scan("waiting/joint", cheque(1, 3), signers=f"{enrol(1)}, late%2C%20comer")
    assert line.wait_for("waiting/")[0]["awaits"] == ["late, comer"]
    enrol(3, "late, comer")
    eventually(lambda: [result["decision"] for result in line.results("waiting/")] == ["accept"])
    assert [result["key"] for result in line.api("GET", "/results", signer="late, comer")[1]["results"]] == [
        "waiting/joint"
    ]


def test_a_policy_makes_an_accept_harder_and_an_unknown_one_means_review(line, enrol):
    signer = enrol()
    assert line.run("policy", "set", "large", "--stricter-by=9").returncode == 0
    line.api("PUT", "/policies/checked", {"always_review": True})
    line.api("PUT", "/policies/usual", {})
    results = {name: line.verify(signer, fresh(1), policy=name) for name in ("large", "checked", "usual", "other")}
    assert [result["decision"] for result in results.values()] == ["review", "review", "accept", "review"]
    assert results["large"]["thresholds"]["accept"] == pytest.approx(results["usual"]["thresholds"]["accept"] + 9)
    assert "'other' is unknown" in results["other"]["reason"]


def test_a_profile_says_where_to_look(line, enrol):
    signer = enrol()
    assert line.verify(signer, fresh_cheque(3, 1), profile="left")["decision"] == "accept"
    assert line.verify(signer, fresh_cheque(1, 3), profile="left")["decision"] == "reject"
    assert "'right' is unknown" in line.verify(signer, fresh_cheque(1), profile="right")["reason"]


def test_a_copy_goes_to_review_with_its_score_and_its_original(line, enrol):
    signer = enrol()
    original = line.verify(signer, genuine(1), name="first")
    assert original["decision"] == "accept"
    assert line.verify(signer, genuine(1), name="first") == original
    twice, photocopy = line.verify(signer, genuine(1)), line.verify(signer, copied(genuine(1)))
    assert (twice["decision"], twice["copy_of"], twice["score"]) == ("review", original["id"], original["score"])
    assert (photocopy["decision"], photocopy["copy_of"]) == ("review", original["id"])
    assert line.verify(signer, fresh(1))["decision"] == "accept"


@pytest.mark.both_databases
def test_of_racing_copies_only_one_is_accepted(line, enrol):
    signer = enrol()
    for _ in range(3):
        with ThreadPoolExecutor(6) as scanners:
            results = list(scanners.map(line.verify, [signer] * 6, [fresh(1)] * 6))
        [original] = [result["id"] for result in results if result["decision"] == "accept"]
        assert [result["copy_of"] for result in results].count(original) == 5
