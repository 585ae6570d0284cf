"""Applies eraser strokes. A web pad records its eraser as one more stroke, which removes earlier ink under it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from paraph import limits
from paraph.arrays import Floats
from paraph.pen.smoothing import distance_along
from paraph.pen.trace import check_finite, split_at_lifts

WHITE = re.compile(r"white|#f{3,4}|#f{6}(ff)?|rgba?\(255\W+255\W+255(\W+1)?\)", re.IGNORECASE)
STEPS_PER_RADIUS = 3
MOST_STEPS = 50_000  # the most points to which all the strokes together are resampled


class Mark(NamedTuple):
    points: Floats  # shape (points, 2) or (points, 3): x, y and perhaps pressure
    radius: float
    is_white: bool = False
    is_eraser: bool = False


def is_white(colour: str) -> bool:
    return WHITE.fullmatch(colour.strip()) is not None


def what_remains(marks: Sequence[Mark]) -> list[Floats]:
    """The strokes that are left after erasing. White strokes also erase, unless all ink is white, as on a dark pad."""
    marks = [mark for mark in marks if len(mark.points)]
    has_colour = any(not mark.is_white and not mark.is_eraser for mark in marks)
    erases = np.array([mark.is_eraser or (mark.is_white and has_colour) for mark in marks])
    if not erases.any():
        return [mark.points for mark in marks]
    limits.PEN_STROKES.check(int(erases.sum()))
    radii = np.array([mark.radius for mark in marks])
    check_finite([radii, *(mark.points for mark in marks)])
    length = sum(distance_along(mark.points)[-1] for mark in marks)
    step = max(radii[erases].min() / STEPS_PER_RADIUS, length / MOST_STEPS, 1e-9)
    paths = [_in_steps(mark.points, step) for mark in marks]
    starts = np.cumsum([0, *map(len, paths)])
    places, is_ink = np.vstack([path[:, :2] for path in paths]), np.repeat(~erases, np.diff(starts))
    for eraser in np.flatnonzero(erases):
        earlier = np.flatnonzero(is_ink[: starts[eraser]])
        tree = KDTree(paths[eraser][:, :2])
        is_ink[earlier] = np.isinf(tree.query(places[earlier], distance_upper_bound=max(radii[eraser], step))[0])
    return [
        stroke
        for mark, path, stays in zip(marks, paths, np.split(is_ink, starts[1:-1]), strict=True)
        for stroke in ([mark.points] if stays.all() else split_at_lifts(path, stays))
    ]


def _in_steps(points: Floats, step: float) -> Floats:
    """Resamples a stroke at short, even steps, since an eraser may pass between two of the pad's own samples."""
    along = distance_along(points)
    places = np.linspace(0, along[-1], int(along[-1] / step) + 2)
    return np.column_stack([np.interp(places, along, channel) for channel in points.T])
