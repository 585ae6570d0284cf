"""Step 4 of the paper: segments the skeleton into simple strokes, whose curvature is nearly constant, and others."""

import numpy as np

from paraph.arrays import Floats
from paraph.pen.trace import split_at_lifts

# These two lengths count points of the skeleton, which are 2 px apart.
SLOPE_REACH = 5
SHORTEST_SIMPLE_STROKE = 8
SHARPEST_TURN = np.radians(50)
STEADY_CHANGE = np.radians(4)  # the most that the curvature may change from one point to the next


def curvature(path: Floats) -> Floats:
    """O'Gorman's difference of slopes: the angle between the chords that enter and leave each point.

    Takes a path of shape (points, 2), and returns radians of shape (points,).
    """
    points = path[:, 0] + 1j * path[:, 1]
    if len(points) <= 2 * SLOPE_REACH:
        return np.zeros(len(points))
    chords = points[SLOPE_REACH:] - points[:-SLOPE_REACH]
    turns = np.angle(chords[SLOPE_REACH:] * chords[:-SLOPE_REACH].conj())
    return np.pad(turns, SLOPE_REACH, mode="edge")


def simple_strokes(path: Floats) -> list[Floats]:
    if len(path) < SHORTEST_SIMPLE_STROKE:
        return []
    turns = curvature(path)
    is_simple = (np.abs(np.gradient(turns)) < STEADY_CHANGE) & (np.abs(turns) < SHARPEST_TURN)
    return [run for run in split_at_lifts(path, is_simple) if len(run) >= SHORTEST_SIMPLE_STROKE]
