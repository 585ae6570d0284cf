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
LEAST_GROUND_SHARE = 0.1  # of the field
DARKEST_GROUND = 0.45  # of the ink
GROUND_MARGIN = 1.25
EVEN_ODDS = 137  # a little over the middle level, since training leans toward keeping


def signature_darkness(field: Pixels) -> Pixels:
    scale = min(np.sqrt(VIEW_AREA_PX / field.size), LONGEST_VIEW_PX / max(field.shape))
    width, height = (CELL_PX * max(1, round(side * scale / CELL_PX)) for side in field.shape[::-1])
    [[[logits]]] = network("cleaner").run(None, {"input": strokes_of(resized(field, (width, height)))[None, None]})
    levels = cv2.convertScaleAbs(logits.clip(-8, 7.9), alpha=16, beta=128)
    _, is_signature = cv2.threshold(cv2.resize(levels, field.shape[::-1]), EVEN_ODDS, 255, cv2.THRESH_BINARY)
    darkness = darkness_of(field)
    kept = darkness & is_signature
    # A security ground shows beside each stroke that crosses it, and would give the strokes whiskers.
    ground = GROUND_MARGIN * np.quantile(probe_of(darkness - kept), 1 - LEAST_GROUND_SHARE)
    return cv2.threshold(kept, min(ground, DARKEST_GROUND * kept.max()), 255, cv2.THRESH_TOZERO)[1]
