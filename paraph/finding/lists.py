"""Tells several signatures, under or beside each other, from one signature in two lines or in several words."""

from itertools import permutations

import cv2
import numpy as np

from paraph.arrays import Indices, Pixels
from paraph.ink.ink import Ink
from paraph.ink.paper import resized

LOWEST_LINE = 0.5  # of the tallest line of ink; a lower one is an underline or an accent
WIDEST_LINE_GAP = 0.4  # likewise
FLATTEST_WORD = 0.6  # a word on its side is at least this tall, as a share of the ink's width
NARROWEST_COLUMN_GAP, WIDEST_WORD_GAP = 0.5, 2.2  # of the ink's height
SMALLEST_COLUMN = 0.4  # of the largest one's ink
MOST_WORDS = 4  # in one signature
SQUARE_THUMBNAIL, WIDE_THUMBNAIL, THUMBNAIL_BLUR_PX = (24, 24), (40, 16), 1.1
ALIKE = 0.58  # the mean correlation between the parts' thumbnails; set on the training writers


def is_a_list(ink: Ink) -> bool:
    return _has_rows(ink.mask) or _has_columns(ink.mask)


def _has_rows(mask: Pixels) -> bool:
    runs = runs_of(mask.max(axis=1)).tolist()
    tallest = max(bottom - top for top, bottom in runs)
    lines = [(top, bottom) for top, bottom in runs if bottom - top > LOWEST_LINE * tallest]
    if len(lines) < 2 or (len(lines) == 2 and lines[1][0] - lines[0][1] <= WIDEST_LINE_GAP * tallest):
        return False
    rows = [mask[top:bottom] for top, bottom in lines]
    if len(rows) <= MOST_WORDS and _are_staggered(rows):
        return False
    if len(rows) > MOST_WORDS or tallest < FLATTEST_WORD * mask.shape[1]:
        return True
    # The signatures on a card repeat each other, and the words of a name do not.
    return are_alike(rows, SQUARE_THUMBNAIL)


def _are_staggered(rows: list[Pixels]) -> bool:
    """True for the words of a tilted signature, of which none stands under another."""
    edges = [(left, left + width) for left, _, width, _ in map(cv2.boundingRect, rows)]
    return all(not left < sum(other) / 2 < right for (left, right), other in permutations(edges, 2))


def _has_columns(mask: Pixels) -> bool:
    """Cuts the ink at its widest gaps. The parts are signatures if they repeat each other, or stand far apart."""
    runs = runs_of(mask.max(axis=0))
    gaps = runs[1:, 0] - runs[:-1, 1]
    if gaps.max(initial=0) < NARROWEST_COLUMN_GAP * len(mask):
        return False
    parts = np.hsplit(mask, runs[1:, 0][gaps > gaps.max() / 2])
    inks = [cv2.countNonZero(part) for part in parts]
    if min(inks) < SMALLEST_COLUMN * max(inks):
        return False
    return gaps.max() > WIDEST_WORD_GAP * len(mask) or are_alike(parts)


def runs_of(profile: Pixels) -> Indices:
    """The start and the end of each stretch that has ink, of shape (runs, 2)."""
    has_ink = np.concatenate([[False], profile > 0, [False]])
    return np.flatnonzero(has_ink[1:] != has_ink[:-1]).reshape(-1, 2)


def are_alike(masks: list[Pixels], size: tuple[int, int] = WIDE_THUMBNAIL) -> bool:
    """Tells whether the pictures repeat each other, as one person's signatures do. Each must have some ink."""
    correlations = np.corrcoef([_thumbnail(mask, size).ravel() for mask in masks])
    return bool(correlations[np.triu_indices(len(masks), 1)].mean() > ALIKE)


def _thumbnail(mask: Pixels, size: tuple[int, int]) -> Pixels:
    x, y, width, height = cv2.boundingRect(mask)
    small = resized(mask[y : y + height, x : x + width], size)
    return cv2.GaussianBlur(small, (0, 0), THUMBNAIL_BLUR_PX, borderType=cv2.BORDER_CONSTANT)
