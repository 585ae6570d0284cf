import numpy as np
import pytest
from PIL import Image

import paraph
from paraph.enrollment.judging import judge_against
from paraph.enrollment.screening import Screening
from paraph.enrollment.specimen_files import read_specimens
from paraph.pen import Trace, session
from paraph.synthetic import Signer
from tests.signatures import blank, genuine, session_of, trace_of


def statuses(template):
    return [sample.status for sample in template.samples]


def test_good_samples_are_all_used_and_each_has_a_fit(template):
    assert statuses(template) == ["used"] * 5
    assert all(sample.fit > 1 for sample in template.samples)
    assert not template.warnings


@pytest.mark.parametrize("method", ["elastic", "envelope"])
def test_a_blank_a_copy_and_a_stranger_are_left_out_and_reported(method):
    template = paraph.enroll([trace_of(2, 0), session_of(1), blank(), trace_of(1, 0)], method=method)
    assert statuses(template) == ["stranger", *["used"] * 5, "blank", "duplicate"]
    assert all(sample.note for sample in template.samples if sample.status != "used")
    assert paraph.verify(template, genuine(2)).decision == "reject"


def test_two_samples_by_one_stranger_do_not_vouch_for_each_other():
    assert (
        statuses(paraph.enroll([session_of(1, range(3)), session_of(2, range(2))])) == ["used"] * 3 + ["stranger"] * 2
    )


def test_a_sloppy_sample_is_kept():
    sloppy = Trace.of([stroke @ [[1.15, 0.05, 0], [0.3, 0.9, 0], [0, 0, 1]] for stroke in Signer(1).sign(9).strokes], 1)
    template = paraph.enroll([session_of(1), session.write([sloppy])])
    assert statuses(template) == ["used"] * 6
    assert template.samples[-1].fit == min(sample.fit for sample in template.samples)


def test_where_no_hand_has_the_majority_nobody_is_accepted():
    template = paraph.enroll([session_of(1, range(2)), session_of(2, range(2))])
    assert "one person's" in " ".join(template.warnings)
    assert {paraph.verify(template, genuine(signer)).decision for signer in (1, 2)} == {"review"}


def test_later_samples_can_neither_outvote_the_references_nor_pass_without_any():
    files = [session_of(1), session_of(2, range(8)), trace_of(1, 20), trace_of(1, 0)]
    screening = Screening([specimen for file in files for specimen in read_specimens(file)])
    judged = judge_against(screening, range(5, 15), references=range(5), known=range(5))
    assert list(judged.statuses.values()) == ["held"] * 8 + ["used", "duplicate"]
    assert set(judge_against(screening, range(5, 14), references=[], known=range(5)).statuses.values()) == {"held"}


def test_a_copy_of_a_reference_is_named_whether_that_was_scanned_or_drawn():
    template = paraph.enroll([session_of(1, range(3)), genuine(1, 7)])
    drawn = Image.fromarray(np.pad(~template.inks()[1].mask, 30, constant_values=255))
    results = [paraph.verify(template, copy) for copy in (drawn, genuine(1, 7))]
    assert [(one.decision, one.copy_of) for one in results] == [("review", "reference")] * 2
    assert [one.copied_reference for one in results] == ["source 1 #2", "source 2"]
    assert "source 1 #2" in results[0].reason


def test_the_newest_twenty_count():
    template = paraph.enroll([session_of(1, range(22))])
    assert statuses(template) == ["superseded"] * 2 + ["used"] * 20
    assert template.references == 20


def test_a_trace_and_its_own_scan_are_one_reference():
    template = paraph.enroll([session_of(1, range(3)), *(genuine(1, occasion) for occasion in (2, 0, 1, 7))])
    assert statuses(template) == ["used"] * 7
    assert (template.references, template.from_tablet) == (4, False)


def test_one_sample_is_enough_and_the_template_says_what_that_costs():
    assert "Five are best" in paraph.enroll(trace_of(1, 0)).warnings[0]


def test_a_plain_tick_is_called_too_simple():
    ticks = [Trace.of([np.array([(0, 0), (6, 9 + slip), (25, -14 + 2 * slip)])], 1) for slip in range(3)]
    assert "too simple" in " ".join(paraph.enroll([session.write(ticks)]).warnings)


@pytest.mark.parametrize("sources", [[], [blank()], [session.write([Trace.of([np.zeros((5, 2))])])]], ids=range(3))
def test_nothing_to_learn_from_is_an_error(sources):
    with pytest.raises(paraph.EnrollmentError, match="No sample holds a signature"):
        paraph.enroll(sources)


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "card.png").write_bytes(genuine(1)[:500])
    with pytest.raises(paraph.UnreadableError, match=r"card\.png.*cut short"):
        paraph.enroll([session_of(1), tmp_path / "card.png"])
