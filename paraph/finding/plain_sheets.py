"""On a sheet with nothing but signatures, the marks themselves say where each one begins and ends."""

import cv2
import numpy as np

from paraph.arrays import Floats
from paraph.finding.checker import chance_of_handwriting
from paraph.finding.finder import Survey

LEAST_CHANCE = 0.2
SHRINK = 2
WINDOW_PX = 5
FAINTEST_WRITING = 0.1  # of the boxes' strongest
LEAST_FOUND_SHARE = 0.35  # of all the writing on the sheet
LEAST_SHARE = 0.2  # of a usual signature's writing
SMALLEST_WORD = 0.05  # likewise
SAME_LINE = 0.6  # of the lower one's height
OVERLAP = 0.35  # of the smaller one's area
LONGEST_WORD = 2.3  # times its height. Two longer things side by side are two signatures
LOWEST = 0.55  # of a usual signature's height
WORD_GAP = 1.2  # of the taller one's height


def boxes_on_a_plain_sheet(page: Survey) -> Floats | None:
    """The finder's boxes, with the words and the signatures that it missed. None where there is much other writing."""
    boxes = [np.append(box[:2], box[2:] + SHRINK).astype(int) // SHRINK for box in page.boxes if _is_written(page, box)]
    if not boxes:
        return None
    writing = _writing(page.strokes)
    writing[writing < FAINTEST_WRITING * max(_within(writing, box).max(initial=0) for box in boxes)] = 0
    rest = writing.copy()
    for box in boxes:
        _within(rest, box)[:] = 0
    if rest.sum() >= (1 - LEAST_FOUND_SHARE) * writing.sum():
        return None
    usual = np.median([_within(writing, box).sum() for box in boxes])
    _, _, blots, _ = cv2.connectedComponentsWithStats(
        cv2.dilate((rest > 0).astype(np.uint8), np.ones((3, 5), np.uint8))
    )
    words = [np.append(blot[:2], blot[:2] + blot[2:4]) for blot in blots[1:]]
    lines = _joined(boxes + [word for word in words if _within(rest, word).sum() > SMALLEST_WORD * usual])
    lowest = LOWEST * np.median([box[3] - box[1] for box in boxes])
    found = [box for box in lines if _within(writing, box).sum() > LEAST_SHARE * usual and box[3] - box[1] > lowest]
    return np.reshape(sorted(found, key=lambda box: (box[1], box[0])), (-1, 4)) * float(SHRINK)


def _is_written(page: Survey, box: Floats) -> bool:
    strokes = _within(page.strokes, np.append(box[:2], box[2:] + 1).astype(int))
    return chance_of_handwriting(cv2.convertScaleAbs(strokes * strokes, alpha=255)) > LEAST_CHANCE


def _writing(strokes: Floats) -> Floats:
    """High where edges run in several directions, and so not on rules, the edge of the paper or the grain of a desk."""
    small = cv2.resize(strokes, [max(1, side // SHRINK) for side in strokes.shape[::-1]], interpolation=cv2.INTER_AREA)
    return cv2.cornerMinEigenVal(small * small, WINDOW_PX)


def _within(picture: Floats, box: Floats) -> Floats:
    return picture[box[1] : box[3], box[0] : box[2]]


def _joined(boxes: list[Floats]) -> list[Floats]:
    """Words that stand close together on one line become one box."""
    lines: list[Floats] = []
    for box in boxes:
        while near := [place for place, line in enumerate(lines) if _are_neighbours(box, line)]:
            line = lines.pop(near[0])
            box = np.append(np.minimum(box[:2], line[:2]), np.maximum(box[2:], line[2:]))
        lines.append(box)
    return lines


def _are_neighbours(first: Floats, second: Floats) -> bool:
    across, down = np.minimum(first[2:], second[2:]) - np.maximum(first[:2], second[:2])
    lower, taller = sorted((first[3] - first[1], second[3] - second[1]))
    is_part = min(across, down) > 0 and across * down > OVERLAP * min(
        (box[2:] - box[:2]).prod() for box in (first, second)
    )
    is_a_word = any(box[2] - box[0] < LONGEST_WORD * (box[3] - box[1]) for box in (first, second))
    return bool(is_part or (down > SAME_LINE * lower and -across < WORD_GAP * taller * is_a_word))
