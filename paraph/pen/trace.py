from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import UnreadableError

LARGEST_VALUE = 1e15


@dataclass(frozen=True, eq=False)
class Trace:
    """One signature as a tablet recorded it, split into strokes where the pen was lifted.

    Each stroke has the shape (points, 3): x, y and pressure, with y growing downward. Pressure is on an arbitrary
    scale, and is constant if the pad gave none.
    """

    strokes: tuple[Floats, ...]
    mm_per_unit: float | None = None

    @classmethod
    def of(cls, strokes: Iterable[Floats], mm_per_unit: float | None = None) -> Trace:
        """Checks a parser's strokes against the limits, and adds a pressure column where there is none."""
        drawn = [stroke for stroke in strokes if len(stroke)]
        limits.PEN_STROKES.check(len(drawn))
        limits.PEN_POINTS.check(sum(map(len, drawn)))
        check_finite(drawn)
        if any(stroke.shape[1] == 2 for stroke in drawn):
            drawn = [np.column_stack([stroke[:, :2], np.ones(len(stroke))]) for stroke in drawn]
        return cls(tuple(drawn), mm_per_unit)


def check_finite(arrays: Iterable[Floats]) -> None:
    if not all((np.abs(array) < LARGEST_VALUE).all() for array in arrays):
        raise UnreadableError("The pen data holds a value that is not a finite number.")


def joined(pieces: Iterable[Floats]) -> list[Floats]:
    """Joins pieces into strokes, since some pads store each segment separately.

    A piece that starts where the previous one ended continues the same stroke.
    """
    strokes: list[list[list[float]]] = []
    for first, *rest in (piece.tolist() for piece in pieces):
        if strokes and strokes[-1][-1] == first:
            strokes[-1] += rest
        else:
            strokes.append([first, *rest])
    return [np.array(stroke) for stroke in strokes]


def split_at_lifts(points: Floats, is_down: Floats) -> list[Floats]:
    """Splits `points` into the runs of consecutive rows in which `is_down` is true."""
    edges = np.flatnonzero(np.diff(is_down, prepend=False, append=False))
    return [points[start:end] for start, end in edges.reshape(-1, 2)]
