"""Strokes for a reference that no tablet saw: the ink's centre lines, cut where they cross."""

import cv2
import numpy as np
from skimage.morphology import skeletonize

from paraph.arrays import Floats, Pixels
from paraph.pen.smoothing import low_pass, resample

PIXEL_NOISE_SIGMA_PX = 3.0


def centre_lines(mask: Pixels) -> list[Floats]:
    thin = skeletonize(mask > 0).astype(np.uint8)
    thin[_neighbours(thin) > 2] = 0
    is_end = _neighbours(thin) == 1
    outlines, nesting = cv2.findContours(thin, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    paths = [_one_way(outline[:, 0], is_end) for place, outline in enumerate(outlines) if nesting[0, place, 3] < 0]
    return [resample(low_pass(path.astype(float), PIXEL_NOISE_SIGMA_PX)) for path in paths]


def _neighbours(thin: Pixels) -> Pixels:
    return cv2.boxFilter(thin, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT) - thin


def _one_way(outline: Floats, is_end: Pixels) -> Floats:
    """The outline of an open line runs out and back; that of a loop runs round once."""
    ends = np.flatnonzero(is_end[outline[:, 1], outline[:, 0]])
    return outline[ends[0] : ends[1] + 1] if len(ends) > 1 else outline
