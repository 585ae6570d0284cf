from dataclasses import dataclass

import cv2
import numpy as np

from paraph.arrays import Pixels

PROBE_PX = 96
CLEAR_CONTRAST = 48
SMALLEST_SHEET = np.ones((7, 7), np.uint8)


@dataclass(frozen=True, eq=False)
class Page:
    """Dark marks on light paper, in the file's own pixels."""

    grey: Pixels
    number: int = 1
    dpi: float | None = None  # across
    pixel_height: float = 1  # in pixel widths: about 2 for a fax


def probe_of(grey: Pixels) -> Pixels:
    step = max(1, max(grey.shape) // PROBE_PX)
    return np.ascontiguousarray(grey[::step, ::step])


def dark_on_light(grey: Pixels) -> Pixels:
    """Inverts a negative: mostly dark, with thin light marks. A cheque on a dark desk is none."""
    probe = probe_of(grey)
    darkest, lightest, _, _ = cv2.minMaxLoc(probe)
    middle = (darkest + lightest) / 2
    if 2 * np.count_nonzero(probe < middle - CLEAR_CONTRAST) < probe.size:
        return grey
    is_light = (probe > middle).astype(np.uint8)
    return ~grey if 2 * cv2.morphologyEx(is_light, cv2.MORPH_OPEN, SMALLEST_SHEET).sum() < is_light.sum() else grey
