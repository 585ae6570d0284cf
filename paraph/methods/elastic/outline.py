"""The ink's edge as one long path. It keeps the true proportions and the fine curves that the frame loses."""

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels

STEPS = 1536
STEPS_PER_WINDOW = 8
ENLARGEMENT = 2
EDGE_LEVEL = 100
SHORTEST_LOOP_PX = 13
SMOOTHING_PX = 1.2
TURN_GAIN = 6
# How far to either side of the path the ink is read: on the sheet at half its size, and then at a quarter.
SURROUNDINGS_PX = ((7, -9), (18, -20))
SURROUNDING_BLUR_PX = 1.25


def trace_outline(sheet: Pixels, axes: tuple[Floats, Floats]) -> Floats:
    """9 x STEPS: heading (2), turn, the ink beside the path (4), and its window's place in the frame (2)."""
    places, headings, turns = walk(sheet)
    reduced: Floats = sheet.astype(np.float32)
    beside, middles, sideways = [], places.astype(np.complex64), (1j * headings).astype(np.complex64)
    for level, distances in enumerate(SURROUNDINGS_PX, 1):
        reduced = cv2.pyrDown(reduced)
        nearby = cv2.GaussianBlur(reduced, (7, 7), SURROUNDING_BLUR_PX)
        on_ink = max(np.vdot(nearby, reduced) / (reduced.sum() + 1), 1)  # undoes the pen's width
        at = (middles + sideways * np.array(distances, np.float32)[:, None]) * 0.5**level
        beside += list(cv2.remap(nearby, at.real.copy(), at.imag.copy(), cv2.INTER_LINEAR) / on_ink)
    windows = places[::STEPS_PER_WINDOW]
    across = np.interp(windows.real, axes[0], np.arange(len(axes[0])) * 2 / (len(axes[0]) - 1) - 1)
    down = np.interp(windows.imag, axes[1], np.arange(len(axes[1])) / (len(axes[1]) - 1) - 0.5)
    in_frame = np.repeat([across, down], STEPS_PER_WINDOW, axis=1)
    return np.array([headings.real, headings.imag, turns, *beside, *in_frame], np.float32)


def walk(sheet: Pixels) -> tuple[Floats, Floats, Floats]:
    """Even steps round all the loops of the edge: their places and headings as complex numbers, and their turns."""
    enlarged = cv2.resize(sheet, None, fx=ENLARGEMENT, fy=ENLARGEMENT)
    _, mask = cv2.threshold(enlarged, min(EDGE_LEVEL, sheet.max() / 2), 255, cv2.THRESH_BINARY)
    found, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    loops = [loop[:, 0] for loop in found if len(loop) >= SHORTEST_LOOP_PX] or [np.zeros((2, 2), np.int32)]
    points, ends = np.concatenate(loops, dtype=float).view(complex)[:, 0], np.cumsum([len(loop) for loop in loops])
    following = np.arange(1, len(points) + 1)
    following[ends - 1] = [0, *ends[:-1]]  # each loop closes, so the path never jumps
    moves = points[following] - points
    along = np.abs(moves).cumsum()
    path = cv2.GaussianBlur(moves.cumsum().view(float).reshape(1, -1, 2), (0, 1), SMOOTHING_PX).view(complex).ravel()
    stride = max(along[-1], 1) / STEPS
    marks = stride * np.arange(STEPS + 2)
    headings = np.diff(np.interp(marks, along, path)) * (1 / stride)
    turns = (headings[1:] * headings[:-1].conj()).imag * TURN_GAIN / stride
    places = points[np.searchsorted(along, marks[1:-1]).clip(max=len(points) - 1)] * (1 / ENLARGEMENT)
    return places, headings[1:], turns
