import cv2
import numpy as np
import pytest
import torch
from PIL import Image, ImageFilter

import paraph
from paraph import steps
from paraph.finding.signatures import signatures_in
from paraph.ink.drawing import draw_ink
from paraph.ink.ink import Ink
from paraph.methods.elastic import panel
from paraph.methods.elastic.bearings import likely_turns, moments_of
from paraph.methods.elastic.comparison import TYPICAL_DISTANCE, slid
from paraph.methods.elastic.description import describe, outline_of
from paraph.methods.elastic.matcher import ElasticMatcher
from paraph.methods.elastic.outline import trace_outline
from paraph.methods.elastic.sheet import make_sheet
from paraph.methods.elastic.sliding import best_matches, keys_of
from paraph.methods.elastic.verdict import judge
from paraph.pen import Trace, session
from paraph.pen.smoothing import trace_skeleton
from paraph.synthetic import Signer
from paraph.training.distortion import distorted
from tests.signatures import copied, forged, genuine, opened, saved, session_of


def turned(scan, degrees):
    picture = opened(scan)
    return saved(picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=picture.getpixel((0, 0))))


def tiny(scan):
    picture = opened(scan)
    picture.thumbnail((150, 90))
    return saved(picture, "JPEG")


def thick(scan):
    return saved(opened(scan).filter(ImageFilter.MinFilter(13)))


def ink_of(scan):
    return next(signatures_in(scan))


def reason_for_review(template, scan):
    work = steps.extract(template, steps.overlay(template, steps.preprocess(template, ink_of(scan))))
    [result] = steps.classify(template, [work], stricter_by=20)
    assert result.decision == "review"
    return result.reason


@pytest.mark.parametrize("xp", [np, torch])
def test_each_window_finds_its_nearest_in_each_reference(xp):
    rng = np.random.default_rng(0)
    questioned, references = rng.normal(size=(2, 7, 3)), rng.normal(size=(4, 7, 3))
    distances = ((questioned[:, None, :, None] - references[None, :, None]) ** 2).sum(-1)
    places, costs = best_matches(xp.asarray(questioned), keys_of(xp.asarray(references), xp), xp)
    assert places.tolist() == distances.argmin(-1).tolist()
    assert np.allclose(costs.tolist(), distances.min(-1))


def test_the_outline_of_a_disc_keeps_its_radius_and_turns_evenly():
    outline = trace_outline(make_sheet(cv2.circle(np.zeros((300, 300), np.uint8), (150, 150), 100, 255, -1)))
    radii = np.hypot(*(outline.places - outline.places.mean(axis=1, keepdims=True)))
    assert np.abs(radii - 170).max() < 3  # a disc's standard deviation is half its radius, and the sheet's is 85
    angles = np.unwrap(np.arctan2(*outline.steps[1::-1].astype(float)))
    assert abs(angles[-1] - angles[0]) == pytest.approx(2 * np.pi, abs=0.4)


def test_training_mirrors_an_outline_as_a_mirror_would():
    mask = ink_of(genuine(1)).mask
    plain, mirrored = (trace_outline(make_sheet(one)) for one in (mask, mask[:, ::-1].copy()))
    parts = (plain.steps, plain.places, np.diag([-1, 1]).astype(np.float32), np.zeros((4, 5), np.float32), 7)
    [steps], [places] = distorted(*(torch.tensor(part)[None] for part in parts))
    centred = mirrored.places - mirrored.places.mean(axis=1, keepdims=True)
    nearest = ((places.numpy().T[:, None] - centred.T) ** 2).sum(axis=2).argmin(axis=1)
    assert (
        min(np.corrcoef(ours, theirs[nearest])[0, 1] for ours, theirs in zip(steps, mirrored.steps, strict=True)) > 0.6
    )


@pytest.mark.parametrize("degrees", [-90, -20, 12, 90, 170])
def test_the_angle_between_two_signings_is_found(degrees):
    ours, theirs = (moments_of(outline_of(ink_of(scan))) for scan in (turned(genuine(1), degrees), genuine(1, 3)))
    assert np.degrees(likely_turns(ours, theirs, 0)[0]) == pytest.approx(degrees, abs=5)


@pytest.mark.parametrize("degrees", [-90, -20, 12, 90, 180])
def test_a_crop_may_lie_any_way_up_and_a_forger_gains_nothing_by_it(template, degrees):
    own, forger = (paraph.verify(template, turned(scan, degrees)) for scan in (genuine(1), forged(1)))
    assert own.decision == "accept"
    assert forger.score < 0


@pytest.mark.parametrize(("sign", "asked"), [(genuine, 1), (forged, 3)])
def test_a_doubt_is_put_to_every_member_and_a_sure_match_to_the_first_alone(monkeypatch, sign, asked):
    template, members = paraph.enroll([genuine(1, occasion) for occasion in range(5)]), []
    monkeypatch.setattr(panel, "judge", lambda case: members.append(case.member) or judge(case))
    paraph.verify(template, sign(1, 0))
    assert members == [1, 2, 3][:asked]


def test_a_mirrored_outline_is_the_outline_of_the_mirrored_ink():
    [ink] = signatures_in(genuine(1))
    in_a_mirror = describe(outline_of(Ink.from_mask(ink.mask[:, ::-1].copy())), 1)
    outline = outline_of(ink)
    mirrored, plain = (slid(one, in_a_mirror, 1).distances[0] for one in (outline.mirrored(), outline))
    assert mirrored < TYPICAL_DISTANCE / 3 < TYPICAL_DISTANCE < plain


def test_a_tilt_costs_some_of_the_score(template):
    scans = [genuine(1, occasion) for occasion in range(50, 56)]
    upright, tilted = (sum(paraph.verify(template, turned(scan, by)).score for scan in scans) for by in (0, 15))
    assert tilted < upright


def test_references_may_lie_different_ways_up():
    scans = [turned(genuine(1, occasion), degrees) for occasion, degrees in enumerate((90, 0, 180, 0, 20))]
    template = paraph.Template.from_bytes(paraph.enroll(scans).to_bytes())
    assert (template.references, template.is_disputed) == (5, False)
    assert paraph.verify(template, genuine(1)).decision == "accept"


def test_a_card_that_is_scanned_twice_counts_once():
    scans = [genuine(1, occasion) for occasion in range(3)]
    template = paraph.enroll([*scans, *map(copied, scans)])
    assert [sample.status for sample in template.samples] == ["used"] * 3 + ["duplicate"] * 3


def test_references_that_hardly_differ_do_not_reject_their_signer():
    strokes, rng = Signer(1).sign(0).strokes, np.random.default_rng(0)
    alike = [Trace.of([stroke + rng.normal(0, (0.15, 0.15, 0)) for stroke in strokes], 1) for _ in range(5)]
    template = paraph.enroll([session.write(alike)])
    assert template.references > 1
    assert "reject" not in {paraph.verify(template, genuine(1, occasion)).decision for occasion in range(50, 56)}


@pytest.mark.parametrize(("spoil", "cause"), [(tiny, "few pixels"), (thick, "thick")])
def test_poor_references_are_warned_of_and_named_as_the_reason_for_a_review(spoil, cause):
    template = paraph.enroll([spoil(genuine(1, occasion)) for occasion in range(5)])
    assert cause in " ".join(template.warnings)
    assert cause in reason_for_review(template, genuine(1)).partition("the references are")[2]


def test_a_poor_scan_is_named_as_the_reason_for_a_review_and_a_good_one_is_not(template):
    assert "it is only a few pixels" in reason_for_review(template, tiny(genuine(1)))
    assert "because" not in reason_for_review(template, genuine(1))


@pytest.mark.parametrize("spoil", [tiny, thick])
def test_a_poor_capture_weakens_the_evidence_and_does_not_reverse_it(template, spoil):
    def mean_score(scans):
        return np.mean([paraph.verify(template, scan).score for scan in scans])

    own, others = [genuine(1, occasion) for occasion in range(50, 54)], [forged(1, attempt) for attempt in range(4)]
    assert 0 < mean_score(map(spoil, own)) < mean_score(own)
    assert mean_score(map(spoil, others)) < 0


def test_tiny_references_are_stored_with_their_grey_edges():
    learned = paraph.enroll([tiny(genuine(1, occasion)) for occasion in range(3)]).learned
    again = ElasticMatcher().refresh(type(learned)(**vars(learned) | {"model": "older"}))
    assert len(np.unique(learned.decoded_inks()[0].mask)) > 2
    assert np.array_equal(again.descriptions[0].codes, learned.descriptions[0].codes)


def widths_along(xs, pressures):
    darkness = draw_ink(trace_skeleton(Trace.of([np.column_stack([xs, 0 * xs, pressures])], 1)).strokes).darkness
    return [part.sum(axis=0).mean() for part in np.array_split(darkness, 4, axis=1)[1:3]]


def test_a_drawn_stroke_swells_where_the_pen_presses():
    light, heavy = widths_along(np.linspace(0, 40, 200), np.repeat([100, 200], 100))
    assert heavy > 1.25 * light


def test_without_pressure_a_drawn_stroke_thins_where_the_pen_is_fast():
    slow, fast = widths_along(np.r_[np.linspace(0, 20, 200), np.linspace(20.5, 40, 40)], np.ones(240))
    assert slow > 1.1 * fast


def test_five_references_fit_in_150_kilobytes():
    assert len(paraph.enroll([session_of(1)]).to_bytes()) < 150_000
