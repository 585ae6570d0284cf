"""What a sender asks for is applied in full, and no copy is accepted."""

import io
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image

import paraph
from tests.signatures import cash_letter, fresh, fresh_cheque, genuine, opened, saved, session_of


def test_a_signer_named_beside_the_joint_ones_must_sign_too_unless_it_is_a_mere_account(line, enrol, tmp_path):
    alice, bob = enrol(1), enrol(3)
    claims = {
        "bob-alone": ([alice, "--joint", bob], (3,), "reject"),
        "both": ([alice, "--joint", bob], (1, 3), "accept"),
        "account": (["account", "--joint", alice, "--joint", bob], (3, 1), "accept"),
    }
    for name, ((signer, *options), hands, decision) in claims.items():
        (tmp_path / name).write_bytes(fresh_cheque(*hands))
        line.run("submit", signer, name, *options, cwd=tmp_path)
        assert line.wait_for(f"{signer}/{name}")[0]["decision"] == decision


def test_one_hand_never_counts_as_two(line, enrol):
    alice, alias = enrol(1), enrol(1)
    twice = line.verify("account", fresh_cheque(1), signers=f"{alice},{alice}")
    assert (twice["decision"], twice["signers"]) == ("review", [alice, alice])
    one_hand = line.verify("account", fresh_cheque(1, 1), signers=f"{alice},{alias}")
    assert (one_hand["decision"], "one person" in one_hand["reason"]) == ("review", True)


def test_a_cash_letters_claim_holds_for_each_cheque(line, enrol):
    enrol(1, "000000000-55")
    line.put_scan("joint.x937", cash_letter([("55/", fresh_cheque(1)), ("55/", fresh_cheque(1, 3))]), signers=enrol(3))
    line.put_scan("need.x937", cash_letter([("55/", fresh_cheque(1))]), need="2")
    assert sorted((one["item"], one["decision"]) for one in line.wait_for("joint.x937", 2)) == [
        (1, "reject"),
        (2, "accept"),
    ]
    assert line.wait_for("need.x937")[0]["decision"] == "review"


def test_the_same_key_and_bytes_with_another_claim_are_another_scan(line, enrol):
    signer, scan = enrol(), fresh(1)
    line.api("PUT", "/policies/confirmed", {"always_review": True})
    claims = [{}, {"policy": "confirmed"}, {"signers": enrol(3)}, {}]
    results = [line.verify(signer, scan, name="cheque", **claim) for claim in claims]
    assert [result["decision"] == "accept" for result in results] == [True, False, False, True]
    assert len(line.results(f"{signer}/")) == 3


def test_an_event_without_metadata_drops_no_rule(line, enrol):
    signer = enrol()
    with line.frozen("sweeper"):
        line.s3.delete_bucket_notification("scans")
        stored = line.put_scan(f"{signer}/bare", fresh(1), policy="unheard-of")
        line.send_events([(f"{signer}/bare", stored.version_id)])
        [result] = line.wait_for(f"{signer}/bare")
    line.run("setup")
    assert (result["decision"], result["policy"]) == ("review", "unheard-of")


@pytest.mark.both_databases
def test_a_composed_and_a_decomposed_id_are_one_signer(line, enrol):
    enrol(1, "Zo\u00eb")
    line.put_specimen(quote("Zoe\u0308/intruder.json"), session_of(2))
    assert line.statuses("Zoe\u0308", 10)[5:] == ["held"] * 5
    line.put_scan("Zoe\u0308/scan", fresh(1))
    assert [(one["signer"], one["decision"]) for one in line.wait_for("Zoe\u0308/")] == [("Zo\u00eb", "accept")]


@pytest.mark.parametrize("name", ["Ж" * 48, "অ" * 29, "অ/" * 100], ids=["russian", "bengali", "longest"])
@pytest.mark.both_databases
def test_a_long_name_in_any_script_enrols_verifies_and_is_erased(line, enrol, name):
    result = line.verify(enrol(1, name), fresh(1), name="Щ" * 60)
    assert (result["signer"], result["decision"]) == (name, "accept")
    line.api("DELETE", "/signers", signer=name)
    assert line.verify(name, fresh(1))["decision"] == "unknown_signer"


def test_a_copy_of_a_drawn_reference_is_named_even_once_that_is_retired(line, enrol):
    signer = enrol()
    name = line.enrollment(signer, 5)["samples"][2]["name"]
    drawn = saved(Image.fromarray(np.pad(~paraph.enroll(session_of(1)).inks()[2].mask, 30, constant_values=255)))
    for _ in range(2):
        result = line.verify(signer, drawn)
        assert (result["decision"], result["copy_of"], result["copied_reference"]) == ("review", "reference", name)
        line.run("retire", signer, name)


@pytest.mark.both_databases
def test_every_signature_of_an_earlier_document_is_remembered(line, enrol):
    alice, bob = enrol(1), enrol(3)
    pages = [fresh_cheque(1), fresh_cheque(1), fresh_cheque(3)]
    document = io.BytesIO()
    opened(pages[0]).save(document, "TIFF", save_all=True, append_images=[opened(page) for page in pages[1:]])
    original = line.verify("account", document.getvalue(), signers=[alice, bob], need="any")
    assert original["decision"] == "accept"
    copies = [line.verify(signer, page)["copy_of"] for signer, page in zip((alice, alice, bob), pages, strict=True)]
    assert copies == [original["id"]] * 3
    assert line.verify(alice, genuine(1, 77))["decision"] == "accept"


def test_a_signature_by_another_of_the_household_goes_to_review_under_their_name(line, enrol):
    ann, bob = enrol(1), enrol(3)
    own, swapped = (line.verify(ann, fresh(hand), household=f"{ann},{bob}") for hand in (1, 3))
    assert (own["decision"], own["signed_by"]) == ("accept", None)
    assert (swapped["decision"], swapped["signed_by"], swapped["signer"]) == ("review", bob, ann)
    assert line.verify(ann, fresh(1), household="never-enrolled")["decision"] == "review"
