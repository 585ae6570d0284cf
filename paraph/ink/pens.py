"""Data augmentation that changes the stroke width.

In the corpora, forgers used other pens than the genuine writers did. A model must not learn to tell them apart by that.
"""

import cv2
import numpy as np
from scipy.special import ndtr

from paraph.arrays import Pixels
from paraph.ink.ink import Ink, pen_width

PEN_WIDTH_PX = (3.7, 7.0)
EDGE_SHIFT_PX = (-0.4, 2.0)  # how far a stroke's edge may move; more thinning would erase light strokes
MARGIN_PX = 4


def another_pen(cover: Pixels, rng: np.random.Generator) -> tuple[Pixels, float]:
    """Returns the blurred ink, and the threshold that turns it into strokes of a randomly chosen width."""
    wanted = np.exp(rng.uniform(*np.log(PEN_WIDTH_PX)))
    shift = np.clip((wanted - pen_width(cv2.inRange(cover, np.array(128), np.array(255)))) / 2, *EDGE_SHIFT_PX)
    blur = max(rng.uniform(0.6, 1.1), shift / 1.3)
    return cv2.GaussianBlur(cover, (0, 0), blur), 255 * ndtr(-shift / blur)


def redrawn(ink: Ink, rng: np.random.Generator) -> Ink:
    soft, level = another_pen(np.pad(ink.mask, MARGIN_PX), rng)
    return Ink.from_mask(cv2.threshold(soft, level, 255, cv2.THRESH_BINARY)[1], ink.dpi)
