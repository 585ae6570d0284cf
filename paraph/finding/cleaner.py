"""Runs the cleaner: of all that is dark in a field, it keeps the signature. Where a stroke crosses print, it stays."""

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.finding.thumbnails import strokes_of
from paraph.ink.lifting import FAINTEST_INK
from paraph.ink.paper import resized
from paraph.networks import network
from paraph.scans.page import probe_of

VIEW_AREA_PX = 70_000
LONGEST_VIEW_PX = 640
CELL_PX = 16
LEAST_MARGIN = 0.1  # of the box's mean side
EVEN_ODDS = 122  # a little under the middle level: a lost stroke does more harm than a bit of print
DOUBT = 40.0
LONGEST_GAP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
DARKEST_GROUND = 0.45  # of the darkest mark in the box
LEAST_GROUND_SHARE = 0.15  # of the paper
GROUND_MARGIN = 1.2
LONGEST_WHISKER_PX = 21  # in the cleaner's picture, with the stroke
PALER = 0.65  # of the pen
FAINTEST_MARK = 0.4  # in the cleaner's picture
HARDLY_ANY = 0.03  # of a mark's pixels
SMALLEST_FRAME = 0.25  # of the field
RECTANGULAR = 0.86  # of its rectangle; an oval fills 0.79
FRAME_RIM = 0.12  # of its shorter side
SQUARE = np.ones((3, 3), np.uint8)


def signature_darkness(darkness: Pixels, box: Floats) -> Pixels:
    """Sets every pixel to 0 but those of the signature. `box` gives its rough left, top, right and bottom."""
    height, width = darkness.shape
    darkness = _above_the_ground(darkness, box)
    # The cleaner takes what the field's edge cuts for a neighbour's writing, so a tight crop gets paper around it.
    room = np.append(box[:2], (width, height) - box[2:])
    left, top, right, bottom = (LEAST_MARGIN * np.sqrt((box[2:] - box[:2]).prod()) - room).clip(0).astype(int).tolist()
    field = cv2.copyMakeBorder(darkness, top, bottom, left, right, cv2.BORDER_CONSTANT)
    scale = min(np.sqrt(VIEW_AREA_PX / field.size), LONGEST_VIEW_PX / max(field.shape))
    across, down = (CELL_PX * max(1, round(side * scale / CELL_PX)) for side in field.shape[::-1])
    view = strokes_of(cv2.bitwise_not(resized(field, (across, down))))
    levels = _without_frames(_levels(view), view)
    levels = cv2.resize(levels, field.shape[::-1])[top : top + height, left : left + width]
    kept = cv2.bitwise_and(darkness, cv2.threshold(levels, EVEN_ODDS, 255, cv2.THRESH_BINARY)[1])
    return _without_whiskers(kept, cv2.subtract(darkness, kept), reach=round(LONGEST_WHISKER_PX / scale) | 1)


def _without_whiskers(kept: Pixels, dropped: Pixels, reach: int) -> Pixels:
    """Removes the stubs of a pale printed line that the cleaner keeps where a stroke crosses it.

    A morphological closing fills the line in under the stroke, and its darkness is then divided out.
    """
    _, pale = cv2.threshold(dropped, PALER * float(kept.max()), 0, cv2.THRESH_TOZERO_INV)
    if pale.max() < FAINTEST_INK:
        return kept
    across, down = (cv2.morphologyEx(pale, cv2.MORPH_CLOSE, np.ones(way, np.uint8)) for way in ((1, reach), (reach, 1)))
    rules = cv2.max(across, down)
    return cv2.divide(cv2.subtract(kept, rules), cv2.bitwise_not(rules), scale=255)


def _levels(view: Floats) -> Pixels:
    [[[logits]]] = network("cleaner").run(None, {"input": view[None, None]})
    levels = cv2.convertScaleAbs(logits.clip(-8, 7.9), alpha=16, beta=128)
    # A short gap in a stroke is mended, where there is ink in it and the cleaner was in doubt.
    return cv2.min(cv2.morphologyEx(levels, cv2.MORPH_CLOSE, LONGEST_GAP), cv2.add(levels, np.array(DOUBT)))


def _without_frames(levels: Pixels, view: Floats) -> Pixels:
    """Drops a box that was drawn by hand around the signature, which the cleaner can mistake for a flourish."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((view > FAINTEST_MARK).astype(np.uint8))
    for label in np.flatnonzero(stats[1:, 2:4].prod(axis=1) > SMALLEST_FRAME * view.size) + 1:
        if _is_a_frame(mark := (labels == label).astype(np.uint8)):
            levels[cv2.dilate(mark, SQUARE, iterations=2) > 0] = 0
    return levels


def _is_a_frame(mark: Pixels) -> bool:
    """A frame's convex hull is nearly a rectangle, unlike a flourish's, and nearly all of its ink is at the rim."""
    points = cv2.findNonZero(mark)
    centre, sides, angle = cv2.minAreaRect(points)
    inner = cv2.boxPoints((centre, [side - 2 * FRAME_RIM * min(sides) for side in sides], angle)).astype(np.int32)
    within = cv2.countNonZero(cv2.bitwise_and(mark, cv2.fillConvexPoly(np.zeros_like(mark), inner, 1)))
    return cv2.contourArea(cv2.convexHull(points)) > RECTANGULAR * sides[0] * sides[1] and within < HARDLY_ANY * len(
        points
    )


def _above_the_ground(darkness: Pixels, box: Floats) -> Pixels:
    """Subtracts the level of a cheque's faint background pattern, which would leave stubs on the strokes."""
    left, top, right, bottom = box.astype(int)
    probe, darkest = probe_of(darkness), darkness[top:bottom, left:right].max(initial=0)
    paper = np.sort(probe[probe <= max(DARKEST_GROUND * darkest, probe.min())], kind="stable")
    return cv2.subtract(darkness, np.array(GROUND_MARGIN * paper[int((1 - LEAST_GROUND_SHARE) * len(paper))]))
