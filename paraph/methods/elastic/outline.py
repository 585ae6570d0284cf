"""The ink's edge as one long path, in even steps. This is all that the networks see of a signature."""

from dataclasses import dataclass

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.methods.elastic.sheet import Sheet
from paraph.packing import packable

STEPS, STEP_CHANNELS, OUTLINE_TRAITS = 2304, 12, 3
EDGE_LEVEL = 90
SHORTEST_LOOP_PX = 10
SMOOTHING_POINTS = 1.4
TURN_GAIN = 4
# How far outside the path the ink is read (inside, where negative), by the number of times that the sheet is halved
# first. Edge samples are placed in pen widths, and show where a stroke swells and thins.
EDGE_SAMPLES = {0: (0.2, -0.6, -1.0), 1: (-0.5, 0.9)}
SURROUNDINGS_PX = {2: (12, -16), 3: (28, -34)}
FULL_SCALE = 64  # the 8-bit value that stands for 1
SHARPEST_SCALE = 1.6  # a source that is enlarged no more than this has all the detail that the sheet can hold
USUAL_PEN_PX, USUAL_LENGTH_PX = 7, 4000


@packable("elastic.outline")
@dataclass(frozen=True, eq=False)
class Outline:
    steps: Floats  # (12, STEPS) int8: heading (x, y), turn, edge samples (5), surroundings (4)
    places: Floats  # (2, STEPS) int16: x and y on the sheet
    traits: Floats  # (3) logarithms, 0 where usual: the source's coarseness, the pen's width, the path's length

    def turned(self, angle: float) -> Outline:
        """Turns it clockwise, by radians. Only headings and places depend on the angle."""
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]], np.float32)
        headings = np.rint(turn @ self.steps[:2]).astype(np.int8)
        return Outline(np.vstack([headings, self.steps[2:]]), np.rint(turn @ self.places).astype(np.int16), self.traits)

    def mirrored(self) -> Outline:
        """Swaps left and right. The path is reversed too, so that the ink stays on the same side of it."""
        steps, places = self.steps[:, ::-1].copy(), self.places[:, ::-1].copy()
        steps[1] *= -1
        places[0] *= -1
        return Outline(steps, places, self.traits)


def trace_outline(sheet: Sheet) -> Outline:
    places, headings, turns, length = _walk(sheet.cover)
    pen_width = max(2 * cv2.sumElems(sheet.cover)[0] / 255 / length, 1)
    beside = _ink_beside(sheet.cover, places, headings, pen_width)
    steps = np.vstack([headings.real, headings.imag, turns, *beside], dtype=np.float32)
    traits = [max(sheet.scale / SHARPEST_SCALE, 1), pen_width / USUAL_PEN_PX, length / USUAL_LENGTH_PX]
    return Outline(
        np.rint(steps * FULL_SCALE).clip(-127, 127).astype(np.int8),
        np.array([places.real, places.imag], np.int16),
        np.log(traits, dtype=np.float32),
    )


def _walk(cover: Pixels) -> tuple[Floats, Floats, Floats, float]:
    """Resamples all contours into STEPS even steps. Gives complex places and headings, curvatures, and the length."""
    _, mask = cv2.threshold(cover, min(EDGE_LEVEL, cover.max() / 2), 255, cv2.THRESH_BINARY)
    found, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    loops = [loop[:, 0] for loop in found if len(loop) >= SHORTEST_LOOP_PX] or [np.zeros((2, 2), np.int32)]
    points, ends = np.concatenate(loops, dtype=float).view(complex)[:, 0], np.cumsum([len(loop) for loop in loops])
    following = np.arange(1, len(points) + 1)
    following[ends - 1] = [0, *ends[:-1]]  # each loop closes, so the path never jumps
    rough = (points[following] - points).cumsum()
    path = cv2.GaussianBlur(rough.view(float).reshape(1, -1, 2), (0, 1), SMOOTHING_POINTS).view(complex).ravel()
    along = np.abs(np.diff(path, prepend=path[0])).cumsum()
    length = max(float(along[-1]), 1)
    stride = length / (STEPS + 1)
    marks = stride * np.arange(STEPS + 2)
    walked = np.interp(marks, along, path)
    headings = np.diff(walked) * (1 / stride)
    turns = (headings[1:] * headings[:-1].conj()).imag * (TURN_GAIN / stride)
    # The path is the loops laid end to end. Adding each loop's offset puts the smooth steps back on the sheet.
    offsets = (points[following] - rough)[np.searchsorted(along, marks[1:-1])]
    return walked[1:-1] + offsets, (headings[1:] + headings[:-1]) / 2, turns, length


def _ink_beside(cover: Pixels, places: Floats, headings: Floats, pen_width: float) -> list[Floats]:
    """Samples the blurred ink at set distances across the path. Dividing by its mean undoes the pen's width."""
    middles, outward = places.astype(np.complex64), (1j * headings).astype(np.complex64)
    distances = {level: np.multiply(widths, pen_width) for level, widths in EDGE_SAMPLES.items()} | SURROUNDINGS_PX
    readings, reduced, blurred = [], cover, cover
    for level, sideways in distances.items():
        if level:
            reduced = cv2.pyrDown(reduced)
            blurred = cv2.GaussianBlur(reduced, (5, 5), 1)
        at = (middles + outward * np.array(sideways, np.float32)[:, None]) * 0.5**level
        samples = cv2.remap(blurred, at.real.copy(), at.imag.copy(), cv2.INTER_LINEAR)
        on_ink = cv2.norm(blurred, cv2.NORM_L2SQR) / (cv2.sumElems(blurred)[0] + 1)
        readings.append(samples * np.float32(0.8 / max(on_ink, 1)))
    return readings
