import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import paraph
from paraph import steps
from paraph.finding.signatures import signatures_in
from paraph.methods import PACKAGES
from paraph.packing import pack, unpack
from paraph.pen import Trace, session
from paraph.synthetic import Signer
from tests.signatures import blank, copied, forged, genuine, session_of, trace_of

every_method = pytest.mark.parametrize("method", PACKAGES)

ENROLMENTS = {
    "one trace": lambda: [trace_of(1, 0)],
    "one scan": lambda: [genuine(1, 0)],
    "traces": lambda: [session_of(1)],
    "scans": lambda: [genuine(1, occasion) for occasion in range(3)],
    "both": lambda: [trace_of(1, 0), trace_of(1, 1), genuine(1, 1), genuine(1, 2)],
    "unknown unit": lambda: [
        session.write([Trace.of(stroke * (731, 731, 1) for stroke in Signer(1).sign(n).strokes) for n in range(3)])
    ],
}


@every_method
@pytest.mark.parametrize("enrolment", ENROLMENTS)
def test_the_signer_scores_above_a_forger_and_a_stranger(method, enrolment):
    template = paraph.enroll(ENROLMENTS[enrolment](), method=method)
    own, forger, stranger = (paraph.verify(template, scan) for scan in (genuine(1), forged(1), genuine(2)))
    assert own.score > max(forger.score, stranger.score, 0)
    assert stranger.decision != "accept"


@every_method
def test_packing_between_the_steps_changes_nothing(templates, method):
    template = templates[method]
    work = steps.preprocess(template, next(signatures_in(genuine(1))))
    stored, passed = paraph.Template.from_bytes(template.to_bytes()), work
    for step in (steps.overlay, steps.extract):
        work, passed = step(template, work), step(stored, unpack(pack(passed)))
    assert passed.value.tolist() == work.value.tolist()  # to the last bit, or a score could round another way
    assert steps.classify(stored, [passed]) == [paraph.verify(template, genuine(1))]


@every_method
def test_a_result_names_what_produced_it(templates, method):
    result = paraph.verify(templates[method], genuine(1))
    assert (result.method, result.template) == (method, templates[method].id)
    assert result.model.startswith(PACKAGES[method])
    assert result.thresholds.reject < result.thresholds.accept


@every_method
def test_a_copy_of_a_reference_scores_well_and_goes_to_review(method):
    scans = [genuine(1, occasion) for occasion in range(5)]
    template = paraph.Template.from_bytes(paraph.enroll(scans, method=method).to_bytes())
    for copy in (scans[0], copied(scans[3])):
        result = paraph.verify(template, copy)
        assert (result.decision, result.copy_of, result.score > 0) == ("review", "reference", True)
    assert paraph.verify(template, genuine(1)).copy_of is None


@pytest.mark.parametrize("method", ["elastic", "envelope", "radon"])
def test_the_picture_of_a_forgery_is_redder(templates, method):
    def redness(scan):
        picture = np.asarray(paraph.explain(templates[method], scan), float)[:-70]
        return (picture[..., 0] - picture[..., 2]).mean()

    assert redness(forged(1)) > redness(genuine(1))


def test_an_unsigned_scan_has_a_picture_too(template):
    assert np.asarray(paraph.explain(template, blank())).min() < 100  # the caption


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(paraph.ConfigurationError, match="envelope-vote"):
        paraph.enroll([session_of(1)], method="magic")


@pytest.mark.parametrize("method", ["elastic", "envelope", "radon"])
@given(width=st.integers(1, 900), height=st.integers(1, 300), strokes=st.integers(1, 12), seed=st.integers(0, 999))
@settings(max_examples=25)
def test_no_scribble_is_accepted_or_breaks_a_method(templates, method, width, height, strokes, seed):
    rng, paper = np.random.default_rng(seed), np.full((height, width), 255, np.uint8)
    cv2.polylines(paper, list(rng.integers((width, height), size=(strokes, 3, 2))), False, 0, int(rng.integers(1, 30)))
    result = paraph.verify(templates[method], paper)
    assert result.decision == "unsigned" or (result.decision != "accept" and np.isfinite(result.score))
