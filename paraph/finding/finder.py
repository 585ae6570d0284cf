"""Runs the finder on a whole page: which way is up, and where the signatures are."""

from dataclasses import dataclass

import cv2
import numpy as np

from paraph.arrays import Floats
from paraph.finding.thumbnails import FINDER_CELL_PX, finder_scale, resized, strokes_of
from paraph.networks import network
from paraph.scans import Page

LEAST_SCORE = 0.5
LEAST_VOTE = 0.2
SAME_SIGNATURE = 0.5  # of the smaller box's area
VOTING_OVERLAP = 0.5  # of two boxes' union
SAME_LINE = 0.6  # of the lower box's height
SURELY_UPRIGHT = 0.9
MOSTLY_UPRIGHT = 0.25  # the head start of a page as it lies
LIKELY_TURN = 0.05


@dataclass(frozen=True, eq=False)
class Survey:
    """A page, small and upright."""

    strokes: Floats
    boxes: Floats  # left, top, right, bottom
    scores: Floats  # of each box
    to_page: Floats  # 3 x 3, from these pixels to the page's own
    confidence: float


def survey(page: Page) -> Survey:
    height, width = page.grey.shape
    scale = finder_scale((height * page.pixel_height, width))
    size = (max(1, round(width * scale)), max(1, round(height * page.pixel_height * scale)))
    strokes = strokes_of(resized(page.grey, size))
    to_page = np.diag([width / size[0], height / size[1], 1])
    as_it_lies, chances = _survey(strokes, to_page)
    if chances[0] > SURELY_UPRIGHT:
        return as_it_lies
    # The way up that looks most upright wins, and a clear signature speaks for it too.
    surveys = [as_it_lies]
    for turns in range(1, 4):
        to_page = to_page @ [[0, 1, 0], [-1, 0, len(strokes)], [0, 0, 1]]
        strokes = cv2.rotate(strokes, cv2.ROTATE_90_CLOCKWISE)
        if chances[turns] > LIKELY_TURN:
            surveys.append(_survey(strokes, to_page)[0])
    return max(surveys, key=lambda one: one.confidence + MOSTLY_UPRIGHT * (one is as_it_lies))


def _survey(strokes: Floats, to_page: Floats) -> tuple[Survey, Floats]:
    below, beside = (-side % (2 * FINDER_CELL_PX) for side in strokes.shape)
    padded = cv2.copyMakeBorder(strokes, 0, below, 0, beside, cv2.BORDER_CONSTANT)
    [cells], [turns] = network("finder").run(None, {"input": padded[None, None]})
    chances = np.exp(turns - turns.max())
    chances /= chances.sum()
    scores = 1 / (1 + np.exp(-cells[0].clip(-30)))
    found = _boxes(scores, cells[1:])
    boxes = found[:, :4].clip(0, strokes.shape[::-1] * 2)
    return Survey(strokes, boxes, found[:, 4], to_page, chances[0] + scores.max() / 4), chances


def _boxes(scores: Floats, edges: Floats) -> Floats:
    """Edges and score. Each cell votes for a box; the surest takes the mean of its like, and silences those in it."""
    rows, columns = np.nonzero(scores > LEAST_VOTE)
    votes = scores[rows, columns]
    centres = np.column_stack([columns, rows, columns, rows]) + 0.5
    boxes = (centres + edges[:, rows, columns].T * (-1, -1, 1, 1)) * FINDER_CELL_PX
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    found: list[Floats] = []
    while votes.max(initial=0) > LEAST_SCORE:
        best = votes.argmax()
        shared = (np.minimum(boxes[:, 2:], boxes[best, 2:]) - np.maximum(boxes[:, :2], boxes[best, :2])).clip(0).prod(1)
        is_alike = shared >= VOTING_OVERLAP * (areas + areas[best] - shared)
        _add(found, np.append(np.average(boxes, axis=0, weights=is_alike * votes**2), votes[best]))
        votes = np.where(shared >= SAME_SIGNATURE * np.minimum(areas, areas[best]), 0, votes)
    return np.reshape(sorted(found, key=lambda box: (box[1], box[0])), (-1, 5))


def _add(found: list[Floats], box: Floats) -> None:
    """Boxes that overlap on one line are the words of one long signature."""
    for place, other in enumerate(found):
        across, down = np.minimum(box[2:4], other[2:4]) - np.maximum(box[:2], other[:2])
        if across > 0 and down > SAME_LINE * min(box[3] - box[1], other[3] - other[1]):
            found[place] = np.append(np.minimum(box[:2], other[:2]), np.maximum(box[2:], other[2:]))
            return
    found.append(box)
