"""What a cheque's shape says about the signatures on it."""

import cv2
import numpy as np

from paraph.arrays import Floats
from paraph.finding.finder import Survey

CHEQUE_SHAPE = 1.9  # times as wide as it is high
WIDEST_SIGNATURE = 0.53  # of the cheque's width
LEAST_SCORE_IF_HIGH = 0.8
GAP_PX = 15


def is_a_cheque(page: Survey) -> bool:
    return page.strokes.shape[1] > CHEQUE_SHAPE * len(page.strokes)


def boxes_on_a_cheque(page: Survey, least_score: float) -> Floats:
    """Leaves out doubtful boxes in the upper half, where the payee and the amount are written.

    A box that is too wide for one signature is cut, since two holders who sign close together can look like one name.
    """
    is_low = page.boxes[:, 1] + page.boxes[:, 3] > len(page.strokes)
    boxes = page.boxes[page.scores > np.where(is_low, least_score, LEAST_SCORE_IF_HIGH)]
    widest = WIDEST_SIGNATURE * page.strokes.shape[1]
    parts = [part for box in boxes for part in (_halves(page, box) if box[2] - box[0] > widest else [box])]
    return np.reshape(parts, (-1, 4))


def _halves(page: Survey, box: Floats) -> list[Floats]:
    """Cuts where the middle third has the least ink."""
    left, top, right, bottom = box.astype(int)
    ink = cv2.blur(page.strokes[top : bottom + 1, left:right], (GAP_PX, 1)).sum(axis=0)
    third = len(ink) // 3
    cut = left + third + ink[third:-third].argmin()
    return [np.array([left, top, cut, bottom], float), np.array([cut, top, right, bottom], float)]
