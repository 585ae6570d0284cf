"""The small pictures that the networks of this package see, in training and in use."""

import math

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.ink.paper import above_the_grain, darkness_under, resized

SORTER_GLANCE, SORTER_SIZE = (256, 144), (160, 96)
FINDER_CELL_PX = 16
# The long side by the page's height over its width, which puts a letter and a cheque both at about 75 dpi.
FINDER_LONG_SIDE_PX = {0.53: 640, 0.75: 704, 1.2: 800}
CHECKER_SIZE = (160, 48)
PAPER_REACH = np.ones((13, 13), np.uint8)
FAINTEST_PAGE = 50
ROOTS = np.sqrt(np.arange(256, dtype=np.float32))


def scaled(picture: Pixels, scale: float) -> Pixels:
    return resized(picture, (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))))


def overview_of(grey: Pixels) -> Pixels:
    """Halves the picture until it is near the finder's size, so that a huge one is read only once."""
    halves = max(0, math.floor(math.log2(max(grey.shape) / max(FINDER_LONG_SIDE_PX.values()))))
    return resized(grey, (max(1, grey.shape[1] >> halves), max(1, len(grey) >> halves))) if halves else grey


def sorter_picture(grey: Pixels) -> tuple[Floats, Floats]:
    """The marks without the margins, and their edges in shares of the picture's sides.

    Margins say nothing, and would take the room that tells a ruled line from a drawn one.
    """
    darkness = _thin_darkness(resized(grey, SORTER_GLANCE))
    x, y, width, height = cv2.boundingRect(cv2.threshold(darkness, darkness.max() // 4, 255, cv2.THRESH_BINARY)[1])
    marked = darkness[max(y - 3, 0) : y + height + 3, max(x - 3, 0) : x + width + 3]
    return _spread(resized(marked, SORTER_SIZE)), np.divide((x, y, x + width + 1, y + height + 1), SORTER_GLANCE * 2)


def finder_scale(width: float, height: float) -> float:
    long_side = np.interp(height / width, list(FINDER_LONG_SIDE_PX), list(FINDER_LONG_SIDE_PX.values()))
    return float(long_side / max(width, height))


def strokes_of(small: Pixels) -> Floats:
    """A black top-hat, scaled from 0 to 1. It keeps thin marks, and drops tints, shadows and black borders."""
    return _spread(_thin_darkness(small))


def checker_picture(darkness: Pixels) -> Floats:
    """Writing that runs down the picture is laid on its side."""
    along = darkness if darkness.shape[1] >= 0.8 * len(darkness) else cv2.rotate(darkness, cv2.ROTATE_90_CLOCKWISE)
    return _spread(above_the_grain(resized(along, CHECKER_SIZE)))


def _thin_darkness(small: Pixels) -> Pixels:
    return above_the_grain(darkness_under(cv2.morphologyEx(small, cv2.MORPH_CLOSE, PAPER_REACH), small))


def _spread(darkness: Pixels) -> Floats:
    return cv2.LUT(darkness, ROOTS / ROOTS[max(darkness.max(), FAINTEST_PAGE)])
