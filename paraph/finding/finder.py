"""Runs the finder on a whole page: which way is up, and where the signatures may be."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.finding.rulings import without_rulings
from paraph.finding.thumbnails import FINDER_CELL_PX, finder_scale, strokes_of
from paraph.ink.paper import resized
from paraph.networks import chances_of, network
from paraph.scans import Page

LEAST_SCORE = 0.2
LEAST_VOTE = 0.15
SAME_SIGNATURE = 0.5  # of the smaller box's area
VOTING_OVERLAP = 0.5  # of two boxes' union
SAME_LINE = 0.6  # of the lower box's height
TOUCHING = 0.15  # of the narrower box's width
SURELY_UPRIGHT = SURELY_WHOLE = 0.9
MOSTLY_UPRIGHT = 0.25  # the head start of a page as it lies
LIKELY_TURN = 0.05
LIKELY = 0.5
FAINT_MARK = (0.15, 0.5)
FAINT_SHARE = (0.0004, 0.01)  # of the page


@dataclass(frozen=True, eq=False)
class Survey:
    """What the finder saw on a page, which has been scaled down and turned upright."""

    strokes: Floats  # (height, width): the darkness of thin marks, from 0 to 1
    boxes: Floats  # (n, 4): left, top, right and bottom
    scores: Floats  # (n)
    to_page: Floats  # (3, 3): maps these pixels to the page's own
    confidence: float
    is_ruled: bool  # the lines of notepaper have been taken out of `strokes`
    unturned: Survey | None = None  # the survey of the page as it lay, if it has been turned


def survey(page: Page, overview: Pixels) -> Survey:
    """Tries the likely quarter turns, and keeps the one that looks most upright and shows the clearest signature."""
    as_it_lies, chances = _survey(page, overview, 0)
    if chances[0] > SURELY_UPRIGHT:
        return as_it_lies
    others = [_survey(page, overview, turns)[0] for turns in (1, 2, 3) if chances[turns] > LIKELY_TURN]
    best = max([as_it_lies, *others], key=lambda one: one.confidence + MOSTLY_UPRIGHT * (one is as_it_lies))
    return best if best is as_it_lies else replace(best, unturned=as_it_lies)


def _survey(page: Page, overview: Pixels, turns: int) -> tuple[Survey, Floats]:
    """Surveys the page after `turns` quarter turns clockwise. Also gives the probabilities of 0 to 3 further turns."""
    height, width = page.grey.shape
    sides = (width, height * page.pixel_height)
    scale = min(1, finder_scale(*sides[:: -1 if turns % 2 else 1]))
    small = resized(overview, (max(1, round(sides[0] * scale)), max(1, round(sides[1] * scale))))
    to_page = np.diag([width / small.shape[1], height / len(small), 1])
    for _ in range(turns):
        to_page = to_page @ [[0, 1, 0], [-1, 0, len(small)], [0, 0, 1]]
        small = cv2.rotate(small, cv2.ROTATE_90_CLOCKWISE)
    with_rulings = strokes_of(small)
    strokes = without_rulings(with_rulings)
    scores, edges, chances = _run(strokes)
    if scores.max() < LIKELY and (stronger := _with_faint_marks_darkened(strokes)) is not None:
        scores, edges, _ = _run(stronger)
    found = _boxes(scores, edges)
    boxes = found[:, :4].clip(0, small.shape[::-1] * 2)
    is_on_page = (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
    confidence, is_ruled = chances[0] + scores.max() / 4, strokes is not with_rulings
    return Survey(strokes, boxes[is_on_page], found[is_on_page, 4], to_page, confidence, is_ruled), chances


def _run(strokes: Floats) -> tuple[Floats, Floats, Floats]:
    """Each cell's score and its four distances to the box's edges, and the chance of each quarter turn."""
    below, beside = (-side % (2 * FINDER_CELL_PX) for side in strokes.shape)
    padded = cv2.copyMakeBorder(strokes, 0, below, 0, beside, cv2.BORDER_CONSTANT)
    [cells], [ways] = network("finder").run(None, {"input": padded[None, None]})
    return 1 / (1 + np.exp(-cells[0].clip(-30))), cells[1:], chances_of(ways)


def _with_faint_marks_darkened(strokes: Floats) -> Floats | None:
    """Darkens a pale pen beside black print. Gives None if there are no faint marks, or a whole ground of them."""
    is_faint = (strokes > FAINT_MARK[0]) & (cv2.dilate(strokes, np.ones((3, 3), np.uint8)) < FAINT_MARK[1])
    if not FAINT_SHARE[0] < np.count_nonzero(is_faint) / strokes.size < FAINT_SHARE[1]:
        return None
    return np.where(is_faint, strokes / np.float32(FAINT_MARK[1]), strokes)


def _boxes(scores: Floats, edges: Floats) -> Floats:
    """Non-maximum suppression with box voting. Gives rows of left, top, right, bottom and score.

    Takes each cell's score (rows, columns) and its distances to its box's edges (4, rows, columns).
    """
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
    """Adds the box, or merges it with one that it overlaps on the same line: those are words of one signature.

    Two whole signatures that barely touch are neighbours on a card, and stay apart.
    """
    for place, other in enumerate(found):
        across, down = np.minimum(box[2:4], other[2:4]) - np.maximum(box[:2], other[:2])
        leeway = TOUCHING * min(box[2] - box[0], other[2] - other[0]) if min(box[4], other[4]) > SURELY_WHOLE else 0
        if across > leeway and down > SAME_LINE * min(box[3] - box[1], other[3] - other[1]):
            found[place] = np.append(np.minimum(box[:2], other[:2]), np.maximum(box[2:], other[2:]))
            return
    found.append(box)
