"""Draws a pen trace the way a ballpoint would have left it on paper."""

from itertools import product

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.ink.ink import Ink
from paraph.pen.smoothing import distance_along
from paraph.results import Box
from paraph.units import PX_PER_MM, WORKING_DPI

PEN_WIDTH_PX = 0.38 * PX_PER_MM
WIDTH_RANGE = (0.4, 1.45)  # as multiples of PEN_WIDTH_PX
MARGIN_PX = 6

# A stroke's relative width is a linear model. Its terms are a constant, the log speed and its square, the nearness to
# the stroke's start and to its end, and the pressure and its square. The weights are least-squares fits to 414
# signatures of the training writers that were recorded both on a tablet and on paper.
WITH_PRESSURE = (0.27, -0.15, 0.09, -0.13, -0.14, 0.89, -0.15)
WITHOUT_PRESSURE = (1.0, -0.13, 0.1, -0.56, -0.4, 0, 0)
START_PX, END_PX = 8, 16
HARDEST, SLOWEST, FASTEST = 1.6, 0.2, 4.0  # as multiples of the signature's median pressure or speed


def draw_ink(skeleton: list[Floats], dpi: float | None = WORKING_DPI) -> Ink:
    """Renders the strokes, each of shape (points, 4) with x and y in pixels, pressure and speed.

    The ink's box gives the picture's position in the strokes' coordinates.
    """
    points = np.concatenate(skeleton)
    corner = np.floor(points[:, :2].min(axis=0)).astype(int) - MARGIN_PX
    width, height = (np.ceil(points[:, :2].max(axis=0)).astype(int) - corner + MARGIN_PX).tolist()
    discs = np.column_stack([points[:, :2] - corner, _widths(skeleton) / 2])
    # The skeleton's points are too far apart for a thin line, so another disc goes between each pair of neighbours.
    joins = np.delete((discs[:-1] + discs[1:]) / 2, np.cumsum([len(stroke) for stroke in skeleton])[:-1] - 1, axis=0)
    darkness = _stamped(np.vstack([discs, joins]), width, height)
    _, mask = cv2.threshold(darkness, 127, 255, cv2.THRESH_BINARY)
    return Ink(mask, darkness, dpi, Box(1, int(corner[0]), int(corner[1]), width, height))


def _widths(skeleton: list[Floats]) -> Floats:
    """The stroke's width at each point, in pixels. Shape (points,)."""
    _, _, pressure, speed = np.concatenate(skeleton).T
    usual_pressure, usual_speed = np.median(pressure), np.median(speed)
    has_pressure = usual_pressure > 0 and np.ptp(pressure) > 0.01 * usual_pressure
    force = (pressure / usual_pressure).clip(max=HARDEST) if has_pressure else np.ones_like(pressure)
    pace = np.log((speed / (usual_speed or 1) + SLOWEST).clip(max=FASTEST))
    alongs = [distance_along(stroke) for stroke in skeleton]
    starting = np.exp(-np.concatenate(alongs) / START_PX)
    ending = np.exp(np.concatenate([along - along[-1] for along in alongs]) / END_PX)
    terms = np.array([np.ones_like(pace), pace, pace**2, starting, ending, force, force**2])
    return PEN_WIDTH_PX * np.dot(WITH_PRESSURE if has_pressure else WITHOUT_PRESSURE, terms).clip(*WIDTH_RANGE)


def _stamped(discs: Floats, width: int, height: int) -> Pixels:
    """Draws anti-aliased discs, given as an array of shape (discs, 3) with x, y and radius.

    OpenCV's line widths come in steps of two pixels, which is too coarse for a stroke that swells gradually.
    """
    canvas = np.zeros(height * width, np.uint8)
    xs, ys, radii = discs.T.astype(np.float32)
    columns, rows, reach = np.rint(xs), np.rint(ys), int(radii.max() + 1)
    centres = rows.astype(int) * width + columns.astype(int)
    for down, across in product(range(-reach, reach + 1), repeat=2):
        distances = np.sqrt((columns - xs + across) ** 2 + (rows - ys + down) ** 2)
        cover = (255 * (radii + 0.5 - distances)).clip(0, 255).astype(np.uint8)
        np.maximum.at(canvas, centres + (down * width + across), cover)
    return canvas.reshape(height, width)
