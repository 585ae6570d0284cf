import numpy as np
import pytest

import paraph
from paraph.finding.signatures import signatures_in
from paraph.methods.radon.alignment import align
from paraph.methods.radon.matcher import RadonMatcher, ReferenceSet
from paraph.methods.radon.transform import ANGLES, full_turn, observations, radon_transform
from paraph.methods.radon.warping import extreme_points, warped_distances
from tests.signatures import genuine, opened


def bumps(*peaks):
    places = np.arange(96)
    return sum(height * np.exp(-(((places - place) / 9) ** 2)) for place, height in peaks)[None].astype(np.float32)


def test_each_projection_holds_all_the_ink():
    cover = np.ones((10, 30), np.uint8)
    beams = radon_transform(cover)
    assert beams.sum(axis=1) == pytest.approx(300)
    assert beams[0, :30] == pytest.approx(10)
    assert beams[ANGLES // 2, :10] == pytest.approx(30, abs=0.01)


def test_gaps_and_specks_do_not_count():
    near, far = np.zeros((2, 200, 400), np.uint8)
    near[20:180, 100:140] = near[20:180, 200:240] = far[20:180, 100:140] = far[20:180, 200:240] = 255
    far[5, 390] = 255
    assert observations(far) == pytest.approx(observations(near))
    assert observations(near)[0].min() > 0


def test_extreme_points_alternate_from_valley_to_valley():
    places, _, last = extreme_points(bumps((24, 1), (70, 1)))
    assert places[: last[0] + 1, 0].tolist() == [0, 24, 47, 70, 95]


def test_warping_forgives_a_shifted_peak_but_not_a_lower_one():
    reference, shifted, lower = bumps((24, 3), (70, 2)), bumps((30, 3), (66, 2)), bumps((24, 1), (70, 2))
    assert warped_distances(shifted, reference)[0] < np.linalg.norm(shifted - reference) / 3
    assert warped_distances(lower, reference)[0] == pytest.approx(np.linalg.norm(lower - reference), rel=0.1)


def test_warping_skips_a_ripple_that_has_no_partner():
    rippled, reference = bumps((22, 3), (50, 0.3), (78, 3)), bumps((27, 3), (73, 3))
    assert warped_distances(rippled, reference)[0] < np.linalg.norm(rippled - reference) / 2


def test_the_best_cyclic_shift_is_found():
    sequence = observations(next(signatures_in(genuine(1))).mask)
    turned = np.roll(full_turn(sequence), 171, axis=0)[:ANGLES]
    assert align(turned, sequence[None]) == pytest.approx(0, abs=1e-4)


def test_the_distances_are_normalised_by_the_reference_set():
    references = ReferenceSet(np.empty(0), d_min=2, d_max=6)
    assert RadonMatcher().extract(references, np.array([5, 4, 8])).tolist() == [6 / 8, 2 / 4]


@pytest.mark.parametrize("degrees", [30, 90, 180])
def test_a_turned_scan_scores_as_an_upright_one(templates, degrees):
    scan = opened(genuine(1))
    turned = scan.rotate(degrees, resample=3, expand=True, fillcolor=int(np.median(scan)))
    upright = paraph.verify(templates["radon"], scan).score
    assert paraph.verify(templates["radon"], turned).score == pytest.approx(upright, abs=0.5)
