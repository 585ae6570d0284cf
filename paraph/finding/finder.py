"""Runs the finder on a whole page: which way is up, and where the signatures may be."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.finding.thumbnails import FINDER_CELL_PX, finder_scale, strokes_of
from paraph.ink.paper import resized
from paraph.networks import chances_of, network
from paraph.scans import Page

LEAST_SCORE = 0.2
LEAST_VOTE = 0.15
SAME_SIGNATURE = 0.5  # of the smaller box's area
VOTING_OVERLAP = 0.5  # of two boxes' union
SAME_LINE = 0.6  # of the lower box's height
SURELY_UPRIGHT = 0.9
MOSTLY_UPRIGHT = 0.25  # the head start of a page as it lies
LIKELY_TURN = 0.05
LIKELY = 0.5
FAINT_MARK = (0.15, 0.5)
FAINT_SHARE = (0.0004, 0.01)  # of the page


@dataclass(frozen=True, eq=False)
class Survey:
    """A page, small and upright."""

    strokes: Floats
    boxes: Floats  # left, top, right, bottom
    scores: Floats  # of each box
    to_page: Floats  # 3 x 3, from these pixels to the page's own
    confidence: float
    unturned: Survey | None = None  # where it has been turned


def survey(page: Page, overview: Pixels) -> Survey:
    """The way up that looks most upright wins, and a clear signature speaks for it too."""
    as_it_lies, chances = _survey(page, overview, 0)
    if chances[0] > SURELY_UPRIGHT:
        return as_it_lies
    others = [_survey(page, overview, turns)[0] for turns in (1, 2, 3) if chances[turns] > LIKELY_TURN]
    best = max([as_it_lies, *others], key=lambda one: one.confidence + MOSTLY_UPRIGHT * (one is as_it_lies))
    return best if best is as_it_lies else replace(best, unturned=as_it_lies)


def _survey(page: Page, overview: Pixels, turns: int) -> tuple[Survey, Floats]:
    """After so many quarter turns clockwise. Also gives the chances that it needs none to three more."""
    height, width = page.grey.shape
    sides = (width, height * page.pixel_height)
    scale = min(1, finder_scale(*sides[:: -1 if turns % 2 else 1]))
    small = resized(overview, (max(1, round(sides[0] * scale)), max(1, round(sides[1] * scale))))
    to_page = np.diag([width / small.shape[1], height / len(small), 1])
    for _ in range(turns):
        to_page = to_page @ [[0, 1, 0], [-1, 0, len(small)], [0, 0, 1]]
        small = cv2.rotate(small, cv2.ROTATE_90_CLOCKWISE)
    strokes = strokes_of(small)
    scores, edges, chances = _run(strokes)
    if scores.max() < LIKELY and (stronger := _with_faint_marks_darkened(strokes)) is not None:
        scores, edges, _ = _run(stronger)
    found = _boxes(scores, edges)
    boxes = found[:, :4].clip(0, small.shape[::-1] * 2)
    is_on_page = (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
    return Survey(strokes, boxes[is_on_page], found[is_on_page, 4], to_page, chances[0] + scores.max() / 4), chances


def _run(strokes: Floats) -> tuple[Floats, Floats, Floats]:
    """Each cell's score and its four distances to the box's edges, and the chance of each quarter turn."""
    below, beside = (-side % (2 * FINDER_CELL_PX) for side in strokes.shape)
    padded = cv2.copyMakeBorder(strokes, 0, below, 0, beside, cv2.BORDER_CONSTANT)
    [cells], [ways] = network("finder").run(None, {"input": padded[None, None]})
    return 1 / (1 + np.exp(-cells[0].clip(-30))), cells[1:], chances_of(ways)


def _with_faint_marks_darkened(strokes: Floats) -> Floats | None:
    """A pale pen beside black print. None where there is no such mark, or so many that they are a security ground."""
    is_faint = (strokes > FAINT_MARK[0]) & (cv2.dilate(strokes, np.ones((3, 3), np.uint8)) < FAINT_MARK[1])
    if not FAINT_SHARE[0] < np.count_nonzero(is_faint) / strokes.size < FAINT_SHARE[1]:
        return None
    return np.where(is_faint, strokes / np.float32(FAINT_MARK[1]), strokes)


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
