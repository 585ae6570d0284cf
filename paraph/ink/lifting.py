"""Lifts a signature's ink off the paper."""

import cv2
import numpy as np

from paraph.arrays import Floats, Indices, Pixels
from paraph.ink.ink import Ink
from paraph.results import Box
from paraph.scans.page import probe_of

PAPER_REACH = np.ones((9, 9), np.uint8)
FAINTEST_INK = 24  # grey levels below the paper
FAINT_STROKE = 0.7  # of Otsu's threshold, which alone cuts a ballpoint's light strokes
OTSU_ROWS = 100  # enough for its histogram
SPECK_SHARE = 0.004  # of the whole outline
MARGIN_PX = 4
RULED_TOLERANCE_PX = 3
SHORTEST_SIDE_PX = 24
LEAST_OUTLINE = 2.3  # in diagonals of the ink's box: a dot has 2.2, a straight line 2


def lift_ink(darkness: Pixels, dpi: float | None = None) -> Ink | None:
    """The ink on a crop without print, or None where there is nothing that a pen could have signed."""
    otsu, _ = cv2.threshold(darkness[:: 1 + len(darkness) // OTSU_ROWS], 0, 255, cv2.THRESH_OTSU)
    _, mask = cv2.threshold(darkness, max(FAINT_STROKE * otsu, FAINTEST_INK), 255, cv2.THRESH_BINARY)
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return None
    lengths = np.array([cv2.arcLength(outline, closed=True) for outline in outlines])
    boxes = np.array([cv2.boundingRect(outline) for outline in outlines])
    is_stroke = lengths >= min(SPECK_SHARE * lengths.sum(), 0.1 * lengths.max())
    left, top = boxes[is_stroke, :2].min(axis=0)
    right, bottom = (boxes[is_stroke, :2] + boxes[is_stroke, 2:]).max(axis=0)
    if not _looks_written(lengths[is_stroke], boxes[is_stroke, 2:], right - left, bottom - top):
        return None
    if all(_is_ruled(outline) for outline, counts in zip(outlines, is_stroke, strict=True) if counts):
        return None
    left, top = max(left - MARGIN_PX, 0), max(top - MARGIN_PX, 0)
    crop = np.s_[top : bottom + MARGIN_PX, left : right + MARGIN_PX]
    height, width = mask[crop].shape
    return Ink(mask[crop].copy(), darkness[crop].copy(), dpi, Box(1, int(left), int(top), width, height))


def darkness_of(grey: Pixels) -> Pixels:
    """How far each pixel lies below the paper around it, so that tints and shadows do not count."""
    paper = cv2.morphologyEx(cv2.medianBlur(probe_of(grey), 3), cv2.MORPH_CLOSE, PAPER_REACH)
    return cv2.subtract(cv2.resize(paper, grey.shape[::-1], interpolation=cv2.INTER_LINEAR), grey)


def _looks_written(lengths: Floats, sizes: Floats, width: int, height: int) -> bool:
    """False for dust, a dot or a bare line."""
    has_a_stroke = sizes.max() >= max(SHORTEST_SIDE_PX / 2, max(width, height) / 25)
    winds = lengths.sum() >= LEAST_OUTLINE * np.hypot(width, height)
    return bool(has_a_stroke and winds and max(width, height) >= SHORTEST_SIDE_PX)


def _is_ruled(outline: Indices) -> bool:
    """True for the edge of a printed line or frame."""
    return len(cv2.approxPolyDP(outline, RULED_TOLERANCE_PX, closed=True)) <= 4
