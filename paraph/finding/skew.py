"""How crookedly a page went through the scanner."""

import cv2
import numpy as np

from paraph.finding.finder import Survey

STEEPEST, STEP, NEGLIGIBLE = np.radians((12, 0.5, 0.9))
MOST_POINTS = 2500
LEAST_POINTS = 400
LEAST_GAIN = 1.15  # in sharpness, over the page as it lies


def skew_of(page: Survey) -> float:
    """Gives the clockwise angle in radians at which the print's projection profile is sharpest."""
    printed = (page.strokes > 0.55).astype(np.uint8)
    for left, top, right, bottom in page.boxes.astype(int):
        printed[max(top - 8, 0) : bottom + 8, max(left - 8, 0) : right + 8] = 0
    if cv2.countNonZero(printed) < LEAST_POINTS:
        return 0
    points = cv2.findNonZero(printed).reshape(-1, 2)
    across, down = points[:: len(points) // MOST_POINTS + 1].T.astype(np.float32)
    angles = np.arange(-STEEPEST, STEEPEST + STEP / 2, STEP, dtype=np.float32)
    reach = len(printed) + printed.shape[1]
    rows = (down - np.tan(angles)[:, None] * across + printed.shape[1] / 2).astype(np.int32) // 2
    counts = np.bincount((rows + reach * np.arange(len(angles))[:, None]).ravel(), minlength=reach * len(angles))
    sharpness = (np.diff(counts.reshape(len(angles), reach), axis=1) ** 2).sum(axis=1)
    best = sharpness.argmax()
    is_clear = sharpness[best] > LEAST_GAIN * max(sharpness[len(angles) // 2], 1.5 * np.median(sharpness))
    return float(angles[best]) if is_clear and abs(angles[best]) > NEGLIGIBLE else 0
