"""Draws a pen trace the way a ballpoint would have left it on paper."""

import cv2
import numpy as np

from paraph.arrays import Floats
from paraph.ink.ink import Ink
from paraph.results import Box
from paraph.units import PX_PER_MM, WORKING_DPI

PEN_WIDTH_PX = 0.36 * PX_PER_MM
PRESSURE_GAMMA = 0.35
WIDTH_RANGE = (0.5, 1.2)
OVERSAMPLING = 2
MARGIN_PX = 6


def draw_ink(skeleton: list[Floats], dpi: float | None = WORKING_DPI) -> Ink:
    """`skeleton` holds strokes of (x, y, pressure) in pixels. The box says where the picture lies among them."""
    points = np.concatenate(skeleton)
    corner = np.floor(points[:, :2].min(axis=0)).astype(int) - MARGIN_PX
    width, height = (np.ceil(points[:, :2].max(axis=0)).astype(int) - corner + MARGIN_PX).tolist()
    canvas = np.zeros((height * OVERSAMPLING, width * OVERSAMPLING), np.uint8)
    usual_pressure = np.median(points[:, 2])
    for stroke in skeleton:
        path = np.rint((stroke[:, :2] - corner + 0.25) * OVERSAMPLING).astype(np.int32)
        widths = _widths(stroke[:, 2], usual_pressure)
        starts = [0, *(np.flatnonzero(np.diff(widths)) + 1)]
        for start, end in zip(starts, [*starts[1:], len(path)], strict=True):
            run = np.vstack([path[start], path[start : end + 1]])  # a dot needs two points
            cv2.polylines(canvas, [run], isClosed=False, color=255, thickness=int(widths[start]))
    darkness = cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)
    _, mask = cv2.threshold(darkness, 127, 255, cv2.THRESH_BINARY)
    return Ink(mask, darkness, dpi, Box(1, int(corner[0]), int(corner[1]), width, height))


def _widths(pressure: Floats, usual: float) -> Floats:
    relative = (pressure / usual) ** PRESSURE_GAMMA if usual > 0 else np.ones_like(pressure)
    return np.rint(relative.clip(*WIDTH_RANGE) * PEN_WIDTH_PX * OVERSAMPLING - 1)
