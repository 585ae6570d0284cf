"""Estimates the strokes of a scanned reference, by skeletonising its ink and cutting the skeleton at junctions."""

import cv2
import numpy as np
from skimage.morphology import skeletonize

from paraph.arrays import Floats, Pixels
from paraph.pen.smoothing import low_pass, resample

PIXEL_NOISE_SIGMA_PX = 3.0


def centre_lines(mask: Pixels) -> list[Floats]:
    """Returns paths of shape (points, 2), with x and y in the mask's pixels."""
    thin = skeletonize(mask > 0).astype(np.uint8)
    thin[_neighbours(thin) > 2] = 0
    is_end = _neighbours(thin) == 1
    outlines, nesting = cv2.findContours(thin, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    paths = [_one_way(outline[:, 0], is_end) for place, outline in enumerate(outlines) if nesting[0, place, 3] < 0]
    return [resample(low_pass(path.astype(float), PIXEL_NOISE_SIGMA_PX)) for path in paths]


def _neighbours(thin: Pixels) -> Pixels:
    return cv2.boxFilter(thin, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT) - thin


def _one_way(outline: Floats, is_end: Pixels) -> Floats:
    """The contour of an open line runs along it and back, so only one half is kept. A loop's contour is kept whole."""
    ends = np.flatnonzero(is_end[outline[:, 1], outline[:, 0]])
    return outline[ends[0] : ends[1] + 1] if len(ends) > 1 else outline
