import cv2
import numpy as np
import pytest

import paraph
from paraph.ink.ink import Ink
from paraph.methods.envelope.classifiers import Vote
from paraph.methods.envelope.features import ASPECT, OUTSIDE, SLANT, measure, turn_between
from paraph.methods.envelope.foreground import find_foreground
from paraph.methods.envelope.learning import _most_distant
from paraph.methods.envelope.strokes import curvature, simple_strokes
from paraph.methods.envelope.thinning import centre_lines
from paraph.methods.envelope.windows import Envelope, Window
from paraph.pen.smoothing import distance_along, low_pass, resample
from tests.signatures import genuine, opened, saved


def line(start, end):
    return resample(np.array([start, end], float))


def ink_of(*segments, dpi=300):
    mask = np.zeros((600, 800), np.uint8)
    for start, end in segments:
        cv2.line(mask, start, end, 255, 4)
    return find_foreground(Ink.from_mask(mask, dpi))


def test_the_low_pass_filter_removes_jitter():
    jittery = np.column_stack([np.arange(200) / 2, np.resize([0.2, -0.2], 200)])
    assert np.abs(low_pass(jittery)[10:-10, 1]).max() < 0.02


def test_the_spline_follows_a_circle_between_sparse_samples():
    angles = np.linspace(0, 2 * np.pi, 17)
    skeleton = resample(100 * np.column_stack([np.cos(angles), np.sin(angles)]))
    assert np.hypot(*skeleton[20:-20].T) == pytest.approx(100, abs=0.3)  # straight chords would be off by 1.9
    assert np.diff(distance_along(skeleton)) == pytest.approx(2, abs=0.1)


def test_a_quarter_circle_is_one_simple_stroke():
    angles = np.linspace(0, np.pi / 2, 80)
    arc = 100 * np.column_stack([np.cos(angles), np.sin(angles)])
    assert curvature(arc) == pytest.approx(10 / 100, abs=0.002)  # chords of 10 px on a radius of 100
    assert [len(stroke) for stroke in simple_strokes(arc)] == [80]


def test_a_corner_is_complex_and_parts_two_simple_strokes():
    first, second = simple_strokes(np.vstack([line((0, 0), (100, 0))[:-1], line((100, 0), (100, 100))]))
    assert first[:, 0].max() < 100
    assert second[:, 1].min() > 0


def test_a_window_is_as_long_as_its_stroke_and_as_wide_as_asked():
    cells = Window(np.array([(0, 0), (100, 0), (200, 0)]), 80).cells() * 4
    assert (cells.min(axis=0).tolist(), cells.max(axis=0).tolist()) == ([0, -40], [200, 40])


def test_ink_without_a_trace_gives_its_centre_line():
    mask = cv2.line(np.zeros((60, 240), np.uint8), (20, 30), (220, 30), 255, 7)
    [path] = centre_lines(mask)
    assert distance_along(path)[-1] == pytest.approx(200, abs=10)
    assert path[:, 1] == pytest.approx(30, abs=1.5)


def test_directions_are_subtracted_on_the_circle():
    assert np.degrees(turn_between(np.radians(89), np.radians(-89))) == pytest.approx(2)


def test_the_centre_of_gravity_leans_to_the_darker_stroke():
    darkness = np.zeros((100, 400), np.uint8)
    darkness[10:90, 96:104], darkness[10:90, 296:304] = 240, 160
    assert find_foreground(Ink(darkness, darkness, 300, None)).centre == pytest.approx((179.5, 49.5), abs=0.5)


def test_the_features_of_a_sloping_line():
    envelope = Envelope([Window(np.array([(0, 0), (150, 87), (300, 173)]), 80)])
    features = measure(envelope, ink_of(((100, 100), (620, 400))))
    assert np.exp(features.overall[ASPECT]) == pytest.approx(520 / 300, rel=0.02)
    assert features.overall[OUTSIDE] == pytest.approx(1 - 1 / np.sqrt(3), abs=0.02)
    assert np.degrees([features.overall[SLANT], *features.directions]) == pytest.approx(30, abs=1.5)
    assert features.densities == pytest.approx(0.5, abs=0.02)


def test_resolutions_are_made_equal():
    coarse, fine = ink_of(((50, 50), (350, 200)), dpi=150), ink_of(((100, 100), (700, 400)))
    assert coarse.spread == pytest.approx(fine.spread, rel=0.02)


def test_the_learning_takes_the_width_that_makes_a_pair_most_alike():
    # The second signature's stroke lies 60 px aside, where only the widest window still sees it.
    plain = ink_of(((100, 300), (700, 300)))
    parted = ink_of(((100, 240), (700, 240)), ((100, 360), (700, 360)))
    envelope = _most_distant({0: Envelope.around([line((-200, 0), (200, 0))])}, [plain, parted])
    assert [window.width for window in envelope.windows] == [120]


def test_the_prototype_is_the_signature_of_the_most_distant_pair():
    level, steep = ink_of(((100, 300), (700, 300))), ink_of(((400, 50), (400, 550)))
    one_window, two_windows = [line((-200, 0), (200, 0))], [line((-200, 0), (0, 0)), line((0, 0), (200, 0))]
    envelopes = {0: Envelope.around(one_window), 1: Envelope.around(two_windows)}
    assert len(_most_distant(envelopes, [level, level, steep]).windows) == 2


def test_two_features_far_off_cannot_outvote_five():
    all_near, two_far, three_far = Vote().decide({}, np.array([[1] * 7, [1] * 5 + [6] * 2, [1] * 4 + [6] * 3]))
    assert all_near == two_far > three_far


def test_the_template_is_small_and_holds_no_picture(templates):
    content = templates["envelope"].to_bytes()
    assert len(content) < 6000
    assert b"PNG" not in content


def test_a_missing_resolution_earns_no_better_score_for_the_wrong_size(templates):
    scan = opened(genuine(1))
    true_score = paraph.verify(templates["envelope"], genuine(1)).score
    assert paraph.verify(templates["envelope"], saved(scan, dpi=(150, 150))).decision != "accept"
    assert paraph.verify(templates["envelope"], np.asarray(scan)).score <= true_score + 0.2
