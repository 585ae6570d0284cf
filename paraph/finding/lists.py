"""Tells several signatures under each other from one signature in two lines, or in words that lie on their side."""

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.ink.ink import Ink

LOWEST_LINE = 0.5  # of the tallest line of ink; a lower one is an underline or an accent
WIDEST_LINE_GAP = 0.4  # likewise
FLATTEST_WORD = 0.6  # a word on its side is at least this tall, as a share of the ink's width
MOST_WORDS = 4  # in one signature
THUMBNAIL_PX, THUMBNAIL_BLUR_PX = 24, 1.2
ALIKE = 0.55  # the mean correlation between the lines' thumbnails; set on the training writers


def is_a_list(ink: Ink) -> bool:
    has_ink = np.concatenate([[False], ink.mask.max(axis=1) > 0, [False]])
    runs = np.flatnonzero(has_ink[1:] != has_ink[:-1]).reshape(-1, 2).tolist()
    tallest = max(bottom - top for top, bottom in runs)
    lines = [(top, bottom) for top, bottom in runs if bottom - top > LOWEST_LINE * tallest]
    if len(lines) < 2 or (len(lines) == 2 and lines[1][0] - lines[0][1] <= WIDEST_LINE_GAP * tallest):
        return False
    if len(lines) > MOST_WORDS or tallest < FLATTEST_WORD * ink.mask.shape[1]:
        return True
    # The signatures on a card repeat each other, and the words of a name do not.
    return likeness_of([ink.mask[top:bottom] for top, bottom in lines]) > ALIKE


def likeness_of(masks: list[Pixels]) -> float:
    correlations = np.corrcoef([_thumbnail(mask).ravel() for mask in masks])
    return float(correlations[np.triu_indices(len(masks), 1)].mean())


def _thumbnail(mask: Pixels) -> Pixels:
    x, _, width, _ = cv2.boundingRect(mask)
    small = cv2.resize(mask[:, x : x + width], (THUMBNAIL_PX, THUMBNAIL_PX), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (0, 0), THUMBNAIL_BLUR_PX, borderType=cv2.BORDER_CONSTANT)
