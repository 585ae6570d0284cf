"""Separates a signature's ink from the paper, by thresholding."""

import math
from itertools import accumulate

import cv2
import numpy as np

from paraph.arrays import Indices, Pixels
from paraph.ink.ink import Ink
from paraph.results import Box

FAINTEST_INK = 24  # the lowest threshold, on the darkness scale of 0 to 255
FAINT_STROKE = 0.7  # a factor on Otsu's threshold, which by itself would break a ballpoint's light strokes
OTSU_ROWS = 60  # this many rows are enough for Otsu's histogram
SPECK_SHARE = 0.004  # a contour shorter than this share of all contours is a speck
MARGIN_PX = 4
RULED_TOLERANCE_PX = 3
SHORTEST_SIDE_PX = 24
LEAST_OUTLINE = 2.3  # the contours' length over the bounding box's diagonal: a dot has 2.2, a straight line 2


def lift_ink(darkness: Pixels, dpi: float | None = None) -> Ink | None:
    """Takes a crop with no print on it, and returns its ink. None where nothing on it could be a signature."""
    otsu, _ = cv2.threshold(darkness[:: 1 + len(darkness) // OTSU_ROWS], 0, 255, cv2.THRESH_OTSU)
    _, mask = cv2.threshold(darkness, max(FAINT_STROKE * otsu, FAINTEST_INK), 255, cv2.THRESH_BINARY)
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    if not outlines:
        return None
    longest_first = sorted(outlines, key=len, reverse=True)
    speck = min(SPECK_SHARE * sum(map(len, outlines)), 0.1 * len(longest_first[0]))
    strokes = [outline for outline in longest_first if len(outline) >= speck]
    x, y, width, height = cv2.boundingRect(np.concatenate(strokes))
    if not _looks_written(strokes, width, height):
        return None
    left, top = max(x - MARGIN_PX, 0), max(y - MARGIN_PX, 0)
    crop = np.s_[top : y + height + MARGIN_PX, left : x + width + MARGIN_PX]
    return Ink(mask[crop].copy(), darkness[crop].copy(), dpi, Box(1, left, top, *mask[crop].shape[::-1]))


def _looks_written(strokes: list[Indices], width: int, height: int) -> bool:
    """False for dust, a dot, a plain line or a frame.

    The contours come longest first, which lets most checks end early.
    """
    shortest_stroke, diagonal = max(SHORTEST_SIDE_PX / 2, max(width, height) / 25), math.hypot(width, height)
    lengths = accumulate(cv2.arcLength(stroke, closed=True) for stroke in strokes)
    return (
        max(width, height) >= SHORTEST_SIDE_PX
        and any(max(cv2.boundingRect(stroke)[2:]) >= shortest_stroke for stroke in strokes)
        and any(length >= LEAST_OUTLINE * diagonal for length in lengths)
        and not all(map(_is_ruled, strokes))
    )


def _is_ruled(outline: Indices) -> bool:
    """True for the contour of a printed line or frame, which a polygon with four corners follows closely."""
    return len(cv2.approxPolyDP(outline, RULED_TOLERANCE_PX, closed=True)) <= 4
