"""The ink at its true proportions and at one standard size. Position and the pen's shade are gone from it."""

from typing import NamedTuple

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.ink.ink import Ink

SPREAD_PX = 85  # the geometric mean of the ink's standard deviations along its two principal axes
WIDEST_SPREAD_PX = 330  # along the longer axis, which bounds the sheet of a signature that is nearly a line
LONGEST_PX = 2048
BLUR_PX = 1.1
MARGIN_PX = 3
MOMENT_ROWS = 80  # enough to measure the spread by
GREY_AREA_PX = 20_000  # a smaller picture keeps its grey edges


class Sheet(NamedTuple):
    cover: Pixels  # blurred: 0 on paper, up to 255 in a wide stroke
    scale: float  # the sheet's pixels for each of the source's


def cover_of(ink: Ink) -> Pixels:
    """The ink's mask. A tiny picture has most of its detail in its grey edges, so it keeps them."""
    if ink.mask.size > GREY_AREA_PX or ink.darkness is ink.mask:
        return ink.mask
    edge, *_ = cv2.minMaxLoc(ink.darkness, ink.mask)
    near = cv2.bitwise_and(ink.darkness, cv2.dilate(ink.mask, np.ones((3, 3), np.uint8)))
    return ink.mask if edge > 127 else cv2.convertScaleAbs(near, alpha=128 / max(edge, 1))


def make_sheet(cover: Pixels) -> Sheet:
    """The scale does not depend on the signature's angle."""
    longer, shorter = _spreads(cover)
    scale = min(SPREAD_PX / np.sqrt(longer * shorter), WIDEST_SPREAD_PX / longer, LONGEST_PX / max(cover.shape))
    rest = scale
    # Halving is exact and fast, unlike area averaging by an arbitrary factor.
    while rest < 0.6 and min(cover.shape) > 2:
        cover, rest = cv2.pyrDown(cover), 2 * rest
    if rest > 1.5:
        cover = cv2.GaussianBlur(cover, (3, 3), 0.5)  # else the source's pixels would show as steps
    resized = cv2.resize(cover, [max(1, round(side * rest)) for side in cover.shape[::-1]])
    framed = cv2.copyMakeBorder(resized, MARGIN_PX, MARGIN_PX, MARGIN_PX, MARGIN_PX, cv2.BORDER_CONSTANT)
    return Sheet(cv2.GaussianBlur(framed, (5, 5), BLUR_PX), float(scale))


def _spreads(cover: Pixels) -> tuple[float, float]:
    """The ink's standard deviations along its principal axes, the longer first."""
    step = 2 if min(cover.shape) > 2 * MOMENT_ROWS else 1
    moments = cv2.moments(cv2.resize(cover, None, fx=1 / step, fy=1 / step))
    across, down, mixed = (moments[name] / (moments["m00"] or 1) for name in ("mu20", "mu02", "mu11"))
    mean, half_gap = (across + down) / 2, np.hypot((across - down) / 2, mixed)
    return step * np.sqrt(mean + half_gap + 1), step * np.sqrt(mean - half_gap + 1)
