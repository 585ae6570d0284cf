"""Extreme points warping (Feng and Chan 2003), for many pairs of vectors at once.

Peaks are matched with peaks and valleys with valleys, and what lies between is stretched evenly.
"""

import cv2
import numpy as np

from paraph.arrays import Floats, Indices

RIPPLE_SIGMA = 2.5  # in samples. Smoothing by this keeps small bumps from counting as extreme points
SHIFT_COST = 0.25  # the cost of moving a point by one sample, in units of height
SKIP_COST = 2.0  # the cost of leaving a peak and a valley unmatched, for each unit of height between them
# The allowed steps along the two lists of extreme points. A step of three skips a peak and a valley.
STEPS = np.array([(1, 1), (3, 1), (1, 3)])


def warped_distances(questioned: Floats, references: Floats) -> Floats:
    """Warps each row of `questioned` onto the same row of `references`, and returns their Euclidean distances.

    Both have the shape (pairs, length), and the result has the shape (pairs,).
    """
    count, length = questioned.shape
    ours, our_heights, our_last = extreme_points(questioned)
    theirs, their_heights, their_last = extreme_points(references)
    choices, costs = _match(ours, our_heights, theirs, their_heights)
    rows = np.arange(count)
    # Backtracking. A pair that has no possible match jumps straight to the start, and so stays unwarped.
    is_matched = np.isfinite(costs[our_last, their_last, rows])
    at, knots = np.array([our_last, their_last]), []
    while at.any():
        knots.append([ours[at[0], rows], theirs[at[1], rows]])
        at = (at - STEPS[choices[at[0], at[1], rows]].T).clip(0) * is_matched
    # With the rows laid end to end, one interpolation warps them all.
    sources, targets = (np.array([*knots, np.zeros((2, count))])[::-1] + rows * length).transpose(1, 2, 0)
    samples = np.arange(count * length)
    warped = np.interp(np.interp(samples, targets.ravel(), sources.ravel()), samples, questioned.ravel())
    return np.linalg.norm(warped.reshape(count, length) - references, axis=1)


def extreme_points(vectors: Floats) -> tuple[Indices, Floats, Indices]:
    """Finds each row's alternating valleys and peaks.

    Returns their positions and their heights, both of shape (points, rows), and the index of each row's last point. A
    projection starts and ends at zero, so both ends count as valleys.
    """
    smooth = cv2.GaussianBlur(vectors, (0, 1), RIPPLE_SIGMA, borderType=cv2.BORDER_REPLICATE)
    rises = np.diff(smooth, axis=1) > 0
    rises[:, 0], rises[:, -1] = True, False
    is_extreme = np.diff(rises, axis=1, prepend=False, append=True)
    last = is_extreme.sum(axis=1) - 1
    places = np.argsort(~is_extreme, axis=1, kind="stable")[:, : last.max() + 1]
    return places.T, np.take_along_axis(smooth, places, axis=1).T, last


def _match(ours: Indices, our_heights: Floats, theirs: Indices, their_heights: Floats) -> tuple[Indices, Floats]:
    """Dynamic programming. Returns the best last step to each pair of points, and the total cost of reaching it.

    Both have the shape (our points, their points, pairs).
    """
    shape = (len(ours), *theirs.shape)
    costs, choices = np.full(shape, np.inf, np.float32), np.zeros(shape, np.int8)
    costs[0, 0] = 0
    our_skips, their_skips = (SKIP_COST * np.abs(np.diff(heights, axis=0)) for heights in (our_heights, their_heights))
    for point in range(1, len(ours)):
        ways = np.full((len(STEPS), *theirs.shape), np.inf, np.float32)
        ways[0, 1:] = costs[point - 1, :-1]
        if point >= 3:
            ways[1, 1:] = costs[point - 3, :-1] + our_skips[point - 2]
        ways[2, 3:] = costs[point - 1, :-3] + their_skips[1:-1]
        gaps = SHIFT_COST * np.abs(theirs - ours[point]) + np.abs(their_heights - our_heights[point])
        choices[point], costs[point] = ways.argmin(axis=0), ways.min(axis=0) + gaps
    return choices, costs
