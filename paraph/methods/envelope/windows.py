"""Step 5 of the paper: windows that follow the simple strokes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from paraph.arrays import Floats, Indices
from paraph.methods.envelope.strokes import simple_strokes
from paraph.packing import packable

WIDTHS_PX = (80, 100, 120)
CELL_PX = 4  # the pitch of the grid on which ink is assigned to windows
SPINE_STEP = 6  # a window's spine keeps about one in this many points of the skeleton
MOST_WINDOWS = 200


@packable("envelope.window")
@dataclass(frozen=True, eq=False)
class Window:
    """A band along one stroke.

    `spine` has the shape (points, 2). It is in pixels at 300 dpi, measured from the signature's centre of gravity.
    """

    spine: Floats
    width: int

    @property
    def sides(self) -> tuple[Floats, Floats]:
        heading = np.gradient(self.spine.astype(float), axis=0)
        normal = heading[:, ::-1] * (1, -1) / np.hypot(*heading.T).clip(1e-6)[:, None]
        return self.spine + normal * self.width / 2, self.spine - normal * self.width / 2

    def cells(self) -> Indices:
        """The column and row of each grid cell inside the window. Shape (cells, 2)."""
        left, right = (np.floor(side / CELL_PX).astype(np.int32) for side in self.sides)
        corner = np.minimum(left, right).min(axis=0)
        canvas = np.zeros((np.maximum(left, right).max(axis=0) - corner + 1)[::-1], np.uint8)
        # Filled one quadrilateral at a time, because the band's inner side crosses itself on a tight bend.
        for piece in np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1) - corner:
            cv2.fillPoly(canvas, [piece], 1)
        return cv2.findNonZero(canvas).reshape(-1, 2) + corner


@packable("envelope")
@dataclass(frozen=True, eq=False)
class Envelope:
    windows: Sequence[Window]

    @classmethod
    def around(cls, skeleton: Sequence[Floats]) -> Envelope:
        """A window of every width for each simple stroke, ordered by stroke and then by width.

        The learning keeps one each.
        """
        strokes = [stroke for path in skeleton for stroke in simple_strokes(path)]
        strokes = sorted(strokes, key=len, reverse=True)[:MOST_WINDOWS]
        return cls([Window(_spine(stroke), width) for stroke in strokes for width in WIDTHS_PX])

    def totals(self, places: Floats, values: Floats) -> Floats:
        """Sums `values` (points,) over the `places` (points, 2) that each window covers.

        Returns the shape (windows,).
        """
        corner, size, members, starts = self._grid
        cells = np.floor(places / CELL_PX).astype(int) - corner
        inside = ((cells >= 0) & (cells < size)).all(axis=1)
        grid = np.zeros(size.prod(), values.dtype)
        np.add.at(grid, cells[inside] @ (size[1], 1), values[inside])
        return np.add.reduceat(grid[members], starts)

    @cached_property
    def _grid(self) -> tuple[Indices, Indices, Indices, Indices]:
        cells = [window.cells() for window in self.windows]
        starts = np.cumsum([0, *map(len, cells[:-1])])
        every = np.concatenate(cells)
        corner = every.min(axis=0)
        size = every.max(axis=0) - corner + 1
        return corner, size, ((every - corner) @ (size[1], 1)).astype(np.int32), starts


def _spine(stroke: Floats) -> Floats:
    kept = np.linspace(0, len(stroke) - 1, len(stroke) // SPINE_STEP + 2).round().astype(int)
    return stroke[kept].round().astype(np.int16)
