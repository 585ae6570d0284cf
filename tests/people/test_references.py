"""References change only by a clear match or by a person."""

import io
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from minio.commonconfig import ENABLED
from minio.versioningconfig import SUSPENDED, VersioningConfig

from paraph.common.stores.buckets import Entry
from paraph.common.stores.specimens import specimens_among
from paraph.folder_store import file_name_of
from paraph.synthetic import Signer
from paraph.synthetic.documents import card_of
from tests.signatures import copied, forged, fresh, genuine, session_of, trace_of


def names(line, signer, count):
    return [sample["name"] for sample in line.enrollment(signer, count)["samples"]]


def decisions(line, signer):
    """For the hands 1 and 2."""
    return [line.verify(signer, fresh(hand))["decision"] for hand in (1, 2)]


def test_held_samples_stay_held_when_every_reference_is_retired_and_a_retirement_can_be_corrected(line, enrol):
    signer = enrol()
    line.put_specimen(f"{signer}/intruder.json", session_of(2))
    own = names(line, signer, 10)[:5]
    for name in own:
        assert line.api("DELETE", "/specimens", signer=signer, name=name)[0] == 200
    line.put_specimen(f"{signer}/more.json", session_of(2, range(5, 8)))
    assert line.statuses(signer, 13) == ["retired"] * 5 + ["held"] * 8
    assert decisions(line, signer) == ["unknown_signer"] * 2
    for name in own:
        assert line.run("admit", signer, name).returncode == 0
    assert decisions(line, signer) == ["accept", "reject"]


@pytest.mark.both_databases
def test_deleting_every_specimen_does_not_open_the_name_and_the_same_file_comes_back_as_it_was(line):
    line.put_specimen("emptied/visit.json", session_of(1))
    line.run("retire", "emptied", names(line, "emptied", 5)[0])
    line.s3.remove_object("enrollments", "emptied/visit.json")
    line.enrollment("emptied", 0)
    line.put_specimen("emptied/visit.json", session_of(2))
    assert line.statuses("emptied", 5) == ["held"] * 5
    line.put_specimen("emptied/another name.json", session_of(1))
    assert line.statuses("emptied", 10) == ["retired"] + ["used"] * 4 + ["held"] * 5
    assert decisions(line, "emptied") == ["accept", "reject"]


@pytest.mark.both_databases
def test_two_cards_in_one_command_are_one_enrolment_whose_dispute_only_a_person_ends(line, tmp_path):
    for hand in (1, 2):
        (tmp_path / f"{hand}.tif").write_bytes(card_of([Signer(hand).sign(occasion) for occasion in range(4)]))
    line.run("submit", "contested", "1.tif", "2.tif", "--enroll", cwd=tmp_path)
    assert line.enrollment("contested", 8)["disputed"]
    line.put_specimen("contested/again.json", session_of(1, range(10, 15)))
    assert line.statuses("contested", 13)[8:] == ["held"] * 5
    line.s3.remove_object("enrollments", "contested/1.tif")
    good = names(line, "contested", 9)[4:]
    assert "accept" not in decisions(line, "contested")

    assert line.run("afresh", "contested", *good).returncode == 0
    assert line.statuses("contested", 9) == ["retired"] * 4 + ["used"] * 5
    assert decisions(line, "contested") == ["accept", "reject"]
    assert not [case for case in line.cases("contested") if case["kind"] == "specimen"]


def test_a_slow_second_file_is_waited_for_where_the_sender_said_so(line):
    line.api("POST", "/enrollments", session_of(1), signer="slow", together="visit:2")
    status, _ = line.api("POST", "/verify", fresh(1), signer="slow", wait=2.5)
    line.api("POST", "/enrollments", session_of(2), signer="slow", together="visit:2")
    assert (status, line.enrollment("slow", 10)["disputed"]) == (202, True)


def test_starting_afresh_with_nothing_opens_the_name(line, enrol):
    signer = enrol()
    assert line.run("afresh", signer, typed="n\n").returncode != 0
    assert line.api("PUT", "/references", {"samples": []}, signer=signer)[0] == 204
    line.put_specimen(f"{signer}/new.json", session_of(2))
    assert line.statuses(signer, 10) == ["retired"] * 5 + ["used"] * 5
    assert decisions(line, signer) == ["reject", "accept"]


def test_a_ruling_on_one_held_sample_changes_no_other_and_its_correction_takes_back_what_it_let_in(line, enrol):
    signer = enrol()
    line.put_specimen(f"{signer}/intruder.json", session_of(2, range(6)))
    line.enrollment(signer, 11)
    mistakes = line.cases(signer)[:3]
    for case in mistakes:
        line.rule(case["id"], "accept")
    assert sorted(line.statuses(signer, 11)[5:]) == ["held"] * 3 + ["used"] * 3
    assert len(line.cases(signer)) == 3
    line.put_specimen(f"{signer}/later.json", session_of(2, range(6, 9)))
    line.enrollment(signer, 14)
    for case in mistakes:
        line.rule(case["id"], "reject", corrects=True)
    assert sorted(line.statuses(signer, 14)[5:]) == ["held"] * 6 + ["retired"] * 3
    assert decisions(line, signer) == ["accept", "reject"]


@pytest.mark.both_databases
def test_keeping_twice_replaces_and_a_correction_takes_the_reference_back(line, enrol):
    signer = enrol()
    case, before = line.verify(signer, forged(1))["id"], line.verify(signer, forged(1, 1))["score"]
    for corrects in (False, True):
        line.rule(case, "accept", add_reference=True, corrects=corrects)
        assert line.statuses(signer, 6) == ["used"] * 6
    line.rule(case, "reject", corrects=True)
    assert line.statuses(signer, 5) == ["used"] * 5
    assert line.verify(signer, forged(1, 1))["score"] == before


@pytest.mark.parametrize(("method", "owners"), [("elastic", "used"), ("envelope", "held")])
def test_no_upload_replaces_a_template_that_was_copied_in(line, templates, method, owners):
    signer, template = f"copied-{method}", templates[method]
    content, adopted = template.to_bytes(), len(template.inks())
    line.s3.put_object("templates", file_name_of(signer), io.BytesIO(content), len(content))
    line.put_specimen(f"{signer}/intruder.json", session_of(2))
    assert line.statuses(signer, adopted + 5) == ["used"] * adopted + ["held"] * 5
    assert line.verify(signer, fresh(2))["template"] == template.id
    line.put_specimen(f"{signer}/owner.json", session_of(1, range(5, 7)))
    assert line.statuses(signer, adopted + 7)[-2:] == [owners] * 2
    assert decisions(line, signer)[1] != "accept"


def test_overwriting_a_specimen_from_before_versioning_does_not_replace_the_signer(line):
    line.s3.set_bucket_versioning("enrollments", VersioningConfig(SUSPENDED))
    with line.frozen("enroll"):
        line.put_specimen("early/visit.json", session_of(1))
        line.s3.set_bucket_versioning("enrollments", VersioningConfig(ENABLED))
        line.put_specimen("early/visit.json", session_of(2, range(3)))
    assert line.statuses("early", 8) == ["used"] * 5 + ["stranger"] * 3
    assert decisions(line, "early") == ["accept", "reject"]


def test_a_retired_reference_does_not_come_back_through_a_copy(line):
    for occasion in range(4):
        line.put_specimen(f"twice/{occasion}.png", genuine(1, occasion))
    line.put_specimen("twice/same bytes.png", genuine(1, 0))
    line.put_specimen("twice/saved again.png", genuine(1, 0) + b"\0")
    assert line.statuses("twice", 5) == ["used"] * 4 + ["duplicate"]
    line.run("retire", "twice", names(line, "twice", 5)[0])
    line.put_specimen("twice/photocopy.jpg", copied(genuine(1, 0)))
    assert line.statuses("twice", 6) == ["retired"] + ["used"] * 3 + ["duplicate"] * 2


def test_a_sample_that_fits_is_admitted_without_a_person(line, enrol):
    signer = enrol()
    line.put_specimen(f"{signer}/later.json", trace_of(1, 9))
    assert line.statuses(signer, 6) == ["used"] * 6


def test_a_specimen_that_is_deleted_and_uploaded_again_within_one_second_counts():
    first = Entry("a/card.png", "1", "x", datetime(2027, 1, 1, tzinfo=UTC), is_latest=False)
    deletion, again = replace(first, version="2", is_deletion=True), replace(first, version="3", is_latest=True)
    assert specimens_among([again, first, deletion]) == [again]
    assert specimens_among([first, replace(deletion, is_latest=True)]) == []
