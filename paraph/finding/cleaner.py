"""Runs the cleaner: of all that is dark in a field, it keeps the signature. Where a stroke crosses print, it stays."""

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.finding.thumbnails import resized, strokes_of
from paraph.ink.lifting import darkness_of
from paraph.networks import network
from paraph.scans.page import probe_of

VIEW_AREA_PX = 70_000
LONGEST_VIEW_PX = 640
CELL_PX = 16
EVEN_ODDS = 137  # a little over the middle level, since training leans toward keeping
DOUBT = 40.0
LONGEST_GAP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
DARKEST_GROUND = 0.45  # of the darkest mark
LEAST_GROUND_SHARE = 0.15  # of the paper
GROUND_MARGIN = 1.2


def signature_darkness(field: Pixels) -> Pixels:
    darkness = _above_the_ground(darkness_of(field))
    scale = min(np.sqrt(VIEW_AREA_PX / field.size), LONGEST_VIEW_PX / max(field.shape))
    width, height = (CELL_PX * max(1, round(side * scale / CELL_PX)) for side in field.shape[::-1])
    view = strokes_of(resized(~darkness, (width, height)))
    [[[logits]]] = network("cleaner").run(None, {"input": view[None, None]})
    levels = cv2.convertScaleAbs(logits.clip(-8, 7.9), alpha=16, beta=128)
    # A short gap in a stroke is mended, where there is ink in it and the cleaner was in doubt.
    levels = cv2.min(cv2.morphologyEx(levels, cv2.MORPH_CLOSE, LONGEST_GAP), cv2.add(levels, np.array(DOUBT)))
    _, is_signature = cv2.threshold(cv2.resize(levels, field.shape[::-1]), EVEN_ODDS, 255, cv2.THRESH_BINARY)
    return darkness & is_signature


def _above_the_ground(darkness: Pixels) -> Pixels:
    """A security ground is faint and everywhere. Left in, it would give whiskers to each stroke that crosses it."""
    probe = probe_of(darkness)
    paper = probe[probe <= max(DARKEST_GROUND * darkness.max(), probe.min())]
    return cv2.subtract(darkness, np.array(GROUND_MARGIN * float(np.quantile(paper, 1 - LEAST_GROUND_SHARE))))
