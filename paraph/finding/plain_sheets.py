"""On a sheet with nothing but signatures, the marks themselves say where each one begins and ends."""

import cv2
import numpy as np

from paraph.arrays import Floats
from paraph.finding.checker import chance_of_handwriting
from paraph.finding.finder import SURELY_WHOLE, Survey
from paraph.finding.lists import MOST_WORDS, are_alike, runs_of

LEAST_CHANCE = 0.2
SURE_SCORE = 0.7  # of a box that the finder takes for a whole signature
SHRINK = 2
WINDOW_PX = 5
FAINTEST_WRITING = 0.1  # of the boxes' strongest
LEAST_FOUND_SHARE = 0.35  # of all the writing on the sheet
LITTLE_ELSE = 0.2  # likewise
LEAST_SHARE = 0.25  # of a usual signature's writing
SMALLEST_WORD = 0.05  # likewise
SAME_LINE = 0.6  # of the lower one's height
OVERLAP = 0.35  # of the smaller one's area
LONGEST_WORD = 2.3  # times its height. Two longer things side by side are two signatures
LOWEST = 0.72  # of a usual signature's height
FAINTEST_STROKE, CLEAR_STROKE = 0.35, 0.6
LONGEST_STROKE = 0.65  # of the page. A longer one is a printed line or the paper's edge
FEWEST_LINES, MOST_LINES = 3, 20
LINE_GAP_PX = 11  # a flourish that is nearer belongs to its name
SHORTEST_LINE = 0.6  # of the longest
WORD_GAP = 1.2  # of the taller one's height


def boxes_on_a_plain_sheet(page: Survey) -> Floats | None:
    """Completes the finder's boxes with the words and signatures that it missed. Gives None for a printed page."""
    is_written = [
        score > SURELY_WHOLE or _is_written(page, box) for box, score in zip(page.boxes, page.scores, strict=True)
    ]
    if not any(is_written):
        return None
    boxes = list((page.boxes[is_written] + np.array([0, 0, SHRINK, SHRINK])).astype(int) // SHRINK)
    sure = np.array(boxes)[page.scores[is_written] > SURE_SCORE]
    writing = _writing(page.strokes)
    writing[writing < FAINTEST_WRITING * max(_within(writing, box).max(initial=0) for box in boxes)] = 0
    rest = writing.copy()
    for box in boxes:
        _within(rest, box)[:] = 0
    if rest.sum() >= (1 - LEAST_FOUND_SHARE) * writing.sum():
        return None
    if len(sure) == 2 and rest.sum() < LITTLE_ELSE * writing.sum() and _are_one_name(sure, writing):
        sure = _around(sure)[None]
        boxes.append(sure[0])
    usual = np.median([_within(writing, box).sum() for box in boxes])
    lines = _joined(
        boxes + [word for word in _words_in(rest) if _within(rest, word).sum() > SMALLEST_WORD * usual], sure
    )
    lowest = LOWEST * np.median([box[3] - box[1] for box in (sure if len(sure) else boxes)])

    def is_a_signature(box: Floats) -> bool:
        is_large_enough = _within(writing, box).sum() > LEAST_SHARE * usual and box[3] - box[1] > lowest
        return bool(_holds(box, sure).any() or (is_large_enough and _is_written(page, box * SHRINK)))

    found = list(filter(is_a_signature, lines))
    if len(found) <= MOST_WORDS and len(sure) < 2:  # on a card, frames and neighbours would be taken for strokes
        found = _joined(_with_whole_strokes(found, page.strokes), sure, longest_word=np.inf)
    return np.reshape(sorted(found, key=lambda box: (box[1], box[0])), (-1, 4)) * float(SHRINK)


def repeated_lines_on(page: Survey) -> Floats | None:
    """Gives a box for each line of a sheet on which one name is written again and again, and nothing else.

    Small, level writing on lines looks to the finder like the answers on a form.
    """
    if np.count_nonzero(page.scores > SURE_SCORE) > 1:  # it does see the signatures, and a line may hold several
        return None
    writing = _writing(page.strokes)
    mask = np.uint8(255) * (writing > FAINTEST_WRITING * writing.max())
    runs = runs_of(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((LINE_GAP_PX, 1), np.uint8)).max(axis=1))
    if not FEWEST_LINES <= len(runs) <= MOST_LINES:
        return None
    runs = runs[np.ptp(runs, axis=1) > LOWEST * np.median(np.ptp(runs, axis=1))]
    lines = [mask[top:bottom] for top, bottom in runs]
    lefts, _, widths, _ = np.transpose([cv2.boundingRect(line) for line in lines])
    if len(lines) < FEWEST_LINES or widths.min() < SHORTEST_LINE * widths.max() or not are_alike(lines):
        return None
    boxes = np.column_stack([lefts, runs[:, 0], lefts + widths, runs[:, 1]]) * float(SHRINK)
    return boxes if 2 * sum(_is_written(page, box) for box in boxes) > len(boxes) else None


def lone_mark_on(page: Survey) -> Floats:
    """Gives a box (1, 4) around all the ink if that keeps together, or else none. The finder misses plain loops."""
    x, y, width, height = cv2.boundingRect((page.strokes > CLEAR_STROKE).astype(np.uint8))
    is_together = 0 < width < LONGEST_STROKE * page.strokes.shape[1] and height < LONGEST_STROKE * len(page.strokes)
    return np.array([[x, y, x + width, y + height]], float)[: int(is_together)]


def _words_in(writing: Floats) -> list[Floats]:
    joined = cv2.dilate((writing > 0).astype(np.uint8), np.ones((3, 5), np.uint8))
    _, _, blots, _ = cv2.connectedComponentsWithStats(joined)
    return [np.append(blot[:2], blot[:2] + blot[2:4]) for blot in blots[1:]]


def _are_one_name(pair: Floats, writing: Floats) -> bool:
    """Two boxes (2, 4) that touch, or are a word's gap apart, hold one name unless they repeat each other."""
    across, down = pair[:, 2:].min(axis=0) - pair[:, :2].max(axis=0)
    parts = [np.uint8(255) * (_within(writing, box) > 0) for box in pair]
    is_near = down > 0 and -across < WORD_GAP * (pair[:, 3] - pair[:, 1]).max()
    return bool(is_near and not (all(map(np.any, parts)) and are_alike(parts)))


def _around(boxes: Floats) -> Floats:
    return np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))


def _is_written(page: Survey, box: Floats) -> bool:
    strokes = _within(page.strokes, np.append(box[:2], box[2:] + 1).astype(int))
    return chance_of_handwriting(cv2.convertScaleAbs(strokes * strokes, alpha=255)) > LEAST_CHANCE


def _writing(strokes: Floats) -> Floats:
    """The Shi-Tomasi corner response. It is high on writing, and low on rules, the paper's edge and wood grain."""
    small = cv2.resize(strokes, [max(1, side // SHRINK) for side in strokes.shape[::-1]], interpolation=cv2.INTER_AREA)
    return cv2.cornerMinEigenVal(small * small, WINDOW_PX)


def _within(picture: Floats, box: Floats) -> Floats:
    return picture[box[1] : box[3], box[0] : box[2]]


def _with_whole_strokes(boxes: list[Floats], strokes: Floats) -> list[Floats]:
    """Grows each box around the strokes that run out of it, such as a loop or a long tail."""
    is_dark = cv2.dilate((strokes > FAINTEST_STROKE).astype(np.uint8), np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(is_dark[::SHRINK, ::SHRINK])
    edges = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])
    is_stroke = (stats[:, 2:4] < LONGEST_STROKE * np.array(labels.shape[::-1])).all(axis=1)
    grown = []
    for box in boxes:
        parts = np.vstack([box, *(edges[label] for label in np.unique(_within(labels, box)) if is_stroke[label])])
        grown.append(_around(parts))
    return grown


def _joined(boxes: list[Floats], sure: Floats, longest_word: float = LONGEST_WORD) -> list[Floats]:
    """Words that stand close together on one line become one box, but no box takes in two of the `sure` ones."""
    lines: list[Floats] = []

    def belong_together(first: Floats, second: Floats) -> bool:
        ours, theirs = _holds(first, sure), _holds(second, sure)
        are_two = ours.any() and theirs.any() and not (ours & theirs).any()
        return not are_two and _are_neighbours(first, second, longest_word)

    for box in boxes:
        while near := [place for place, line in enumerate(lines) if belong_together(box, line)]:
            box = _around(np.array([box, lines.pop(near[0])]))
        lines.append(box)
    return lines


def _holds(box: Floats, others: Floats) -> Floats:
    """Tells for each of the other boxes (n, 4) whether its centre lies in this one."""
    centres = (others[:, :2] + others[:, 2:]) / 2
    return ((box[:2] <= centres) & (centres <= box[2:])).all(axis=1)


def _are_neighbours(first: Floats, second: Floats, longest_word: float) -> bool:
    across, down = np.minimum(first[2:], second[2:]) - np.maximum(first[:2], second[:2])
    lower, taller = sorted((first[3] - first[1], second[3] - second[1]))
    is_part = min(across, down) > 0 and across * down > OVERLAP * min(
        (box[2:] - box[:2]).prod() for box in (first, second)
    )
    is_a_word = any(box[2] - box[0] < longest_word * (box[3] - box[1]) for box in (first, second))
    return bool(is_part or (down > SAME_LINE * lower and -across < WORD_GAP * taller * is_a_word))
