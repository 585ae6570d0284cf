"""Inverts pictures with light ink on a dark background: negatives, and pad pictures that lost their transparency."""

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.scans.page import probe_of

DARK_GROUND = 80
CLEAR_CONTRAST = 40
SMALLEST_SHEET = np.ones((7, 7), np.uint8)


def has_dark_ground(grey: Pixels) -> bool:
    """True for a picture that is mostly dark, and light only in thin marks. A cheque on a dark desk is not one."""
    probe = probe_of(grey)
    if 2 * np.count_nonzero(probe < DARK_GROUND) < probe.size:
        return False
    ground = np.median(probe)
    is_light = (probe > ground + max((probe.max() - ground) / 2, CLEAR_CONTRAST)).astype(np.uint8)
    return bool(2 * cv2.morphologyEx(is_light, cv2.MORPH_OPEN, SMALLEST_SHEET).sum() <= is_light.sum())


def positive_of(grey: Pixels) -> Pixels | None:
    """Turns a negative into black marks on white. Returns None for any other picture."""
    if not has_dark_ground(grey):
        return None
    darkest, ground, lightest = np.quantile(probe_of(grey), (0, 0.5, 1))
    if lightest - ground < ground - darkest + CLEAR_CONTRAST:  # this is only a dim photo of dark ink
        return None
    return cv2.LUT(grey, np.interp(np.arange(256), (ground, lightest), (255, 0)).round().astype(np.uint8))


def dark_on_light(grey: Pixels) -> Pixels:
    positive = positive_of(grey)
    return grey if positive is None else positive
