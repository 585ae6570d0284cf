"""Detects captures that have lost so much detail that a comparison is less reliable."""

from collections.abc import Sequence
from enum import StrEnum
from math import sqrt

import cv2

from paraph.ink.ink import Ink

# A signature's size is the geometric mean of its width and height. Fewer than 1 in 50 of the training writers' scans at
# 300 dpi is beyond either limit.
SMALLEST_PX = 130
THICKEST_PEN = 0.033  # the stroke width as a share of the size
EDGE_PIXELS_PER_PX = 0.9  # edge pixels for each pixel of contour length, averaged over all directions
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Flaw(StrEnum):
    TINY = "only a few pixels across"
    THICK = "in very thick strokes"


def flaw_of(ink: Ink) -> Flaw | None:
    size = sqrt(ink.mask.size)
    if size < SMALLEST_PX:
        return Flaw.TINY
    # A stroke's width is its area over half its perimeter. Counting edge pixels is much faster than tracing contours.
    area, inner = cv2.countNonZero(ink.mask), cv2.countNonZero(cv2.erode(ink.mask, CROSS))
    return Flaw.THICK if 2 * area * EDGE_PIXELS_PER_PX > THICKEST_PEN * size * (area - inner) else None


def flaw_of_most(inks: Sequence[Ink]) -> Flaw | None:
    """The more common flaw, if more than half of the inks have a flaw. Otherwise None."""
    flaws = [flaw for flaw in map(flaw_of, inks) if flaw]
    return max(Flaw, key=flaws.count) if 2 * len(flaws) > len(inks) else None
