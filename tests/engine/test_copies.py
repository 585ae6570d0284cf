import cv2
import numpy as np
import pytest
from PIL import Image

from paraph.copies import Imprint, sketch
from paraph.enrollment.specimen_files import from_trace
from paraph.ink.ink import Ink
from paraph.synthetic import Signer

MASKS = [np.pad(from_trace(Signer(1).sign(occasion)).ink.mask, 60) for occasion in range(12)]
CODES = [Imprint.of(Ink.from_mask(mask)).code for mask in MASKS]
COPIED = 7


def original_of(mask, codes=CODES):
    return Imprint.of(Ink.from_mask(mask)).original_among(codes)


def turned(mask, degrees):
    return np.asarray(Image.fromarray(mask).rotate(degrees, expand=True))


def with_a_stray_mark(mask):
    return cv2.line(mask.copy(), (30, 30), (80, 35), 255, 5)


def cut_short(mask):
    x, _, width, _ = cv2.boundingRect(mask)
    return mask[:, : x + width * 96 // 100]


@pytest.mark.parametrize("degrees", [0, 7, -25, 90, 115, 180, 252])
@pytest.mark.parametrize("size", [None, sketch.BYTES], ids=["with rings", "without"])
def test_a_copy_is_known_any_way_up(degrees, size):
    assert original_of(turned(MASKS[COPIED], degrees), [code[:size] for code in CODES]) == COPIED


@pytest.mark.parametrize("degrees", [0, 110])
@pytest.mark.parametrize(
    "change",
    [with_a_stray_mark, cut_short, lambda mask: cv2.dilate(mask, np.ones((4, 4))), lambda mask: mask[::2, ::2].copy()],
    ids=["stray mark", "cut short", "thicker pen", "half the size"],
)
def test_a_copy_is_known_whether_it_or_its_original_was_changed(change, degrees):
    changed = turned(change(MASKS[COPIED]), degrees)
    assert original_of(changed) == COPIED
    assert original_of(MASKS[COPIED], [*CODES[:3], Imprint.of(Ink.from_mask(changed)).code]) == 3


def test_another_signing_is_no_copy():
    assert [original_of(mask, CODES[:place] + CODES[place + 1 :]) for place, mask in enumerate(MASKS)] == [None] * 12


def test_the_first_original_is_named_among_many_codes_of_both_sizes():
    others = CODES[:COPIED] * 140
    assert original_of(MASKS[COPIED], [*others, CODES[COPIED], *[CODES[COPIED]] * 30]) == len(others)
    assert original_of(MASKS[COPIED], [*others, CODES[COPIED][: sketch.BYTES], CODES[COPIED]]) == len(others)


@pytest.mark.parametrize("mask", [np.zeros((9, 9), np.uint8), np.full((1, 300), 255, np.uint8)], ids=["blank", "line"])
def test_what_is_no_signature_is_no_copy_and_no_original(mask):
    assert original_of(mask) is None
    assert original_of(MASKS[0], [Imprint.of(Ink.from_mask(mask)).code]) is None
    assert original_of(MASKS[0], []) is None
