"""Tells when a capture has lost so much detail that a comparison says less."""

from collections.abc import Sequence
from enum import StrEnum
from math import sqrt

import cv2

from paraph.ink.ink import Ink

# A signature's size is the geometric mean of its width and height. Of the training writers' scans at 300 dpi, fewer
# than 1 in 50 passes either limit.
SMALLEST_PX = 130
THICKEST_PEN = 0.033  # of the size
EDGE_PIXELS_PER_PX = 0.9  # along an outline, averaged over its directions
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Flaw(StrEnum):
    TINY = "only a few pixels across"
    THICK = "in very thick strokes"


def flaw_of(ink: Ink) -> Flaw | None:
    size = sqrt(ink.mask.size)
    if size < SMALLEST_PX:
        return Flaw.TINY
    # A stroke's width is its area over half of its outline. Counting edge pixels is far faster than following them.
    area, inner = cv2.countNonZero(ink.mask), cv2.countNonZero(cv2.erode(ink.mask, CROSS))
    return Flaw.THICK if 2 * area * EDGE_PIXELS_PER_PX > THICKEST_PEN * size * (area - inner) else None


def flaw_of_most(inks: Sequence[Ink]) -> Flaw | None:
    """The commoner flaw, if more than half of the inks have one."""
    flaws = [flaw for flaw in map(flaw_of, inks) if flaw]
    return max(Flaw, key=flaws.count) if 2 * len(flaws) > len(inks) else None
