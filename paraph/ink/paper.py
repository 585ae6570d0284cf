"""Background normalisation: how dark each pixel is relative to the paper around it, whatever the tint or the light."""

import math

import cv2
import numpy as np

from paraph.arrays import Pixels

DIMMEST_PAPER = 60
EVEN_PAPER = 6  # paper that varies by no more grey levels than this counts as uniform
PROBE_AREA_PX = 2500
PAPER_AREA_PX = 60_000  # at this size a shadow's edge is still sharp, while the paper's grain is averaged out
BROADEST_BLOT, NARROWEST_SHADOW = 0.14, 0.05  # as shares of the picture's mean side
BROADEST_PEN_PX = 15
CORNER_PX = 10
SQUARE = np.ones((3, 3), np.uint8)


def darkness_of(grey: Pixels) -> Pixels:
    """Returns the darkness of each pixel, from 0 to 255, in the shape of `grey`.

    The paper's brightness is estimated by a morphological closing, which removes the strokes and keeps a shadow's edge
    in place.
    """
    step = max(1, round(math.sqrt(grey.size / PROBE_AREA_PX)))
    dimmest, lightest, _, _ = cv2.minMaxLoc(_closed(grey[::step, ::step], step, BROADEST_BLOT))
    if lightest - dimmest <= EVEN_PAPER:  # uniform paper, as on a scan or a pad, needs only one level
        gain = 255 / max(dimmest, DIMMEST_PAPER)
        return cv2.addWeighted(grey, -gain, grey, 0, gain * dimmest)
    step = max(1, round(math.sqrt(grey.size / PAPER_AREA_PX)))
    small = resized(grey, (max(1, grey.shape[1] // step), max(1, len(grey) // step)))
    paper = _closed(small, step, NARROWEST_SHADOW)
    # The closing rounds off a shadow's corners. A few steps of geodesic erosion restore them.
    for _ in range(CORNER_PX):
        paper = cv2.max(cv2.erode(paper, SQUARE), small)
    paper = cv2.erode(paper, SQUARE)  # or enlarging would blur a shadow's edge into a false line
    return darkness_under(cv2.resize(paper, grey.shape[::-1]), grey)


def _closed(small: Pixels, step: int, share: float) -> Pixels:
    reach = round(max(share * math.sqrt(small.size), BROADEST_PEN_PX / step)) | 1
    return cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))


def darkness_under(paper: Pixels, grey: Pixels) -> Pixels:
    """The share of the paper's light that each pixel absorbs, from 0 to 255.

    So a shadow does not change the ink's value.
    """
    return cv2.divide(cv2.subtract(paper, grey), cv2.max(paper, np.array(float(DIMMEST_PAPER))), scale=255)


def above_the_grain(darkness: Pixels) -> Pixels:
    """Subtracts the paper's grain.

    The closing follows the lightest specks, so all other paper comes out slightly dark.
    """
    sample = np.sort(darkness[::7, ::11], axis=None, kind="stable")
    grain = float(sample[len(sample) // 3])
    return cv2.subtract(darkness, np.array(grain)) if grain else darkness


def resized(picture: Pixels, size: tuple[int, int]) -> Pixels:
    """Downscales like INTER_AREA but several times faster, because OpenCV has a fast path for halving."""
    while True:
        across, down = (2 if side >= 2 * wanted else 1 for side, wanted in zip(picture.shape[::-1], size, strict=True))
        if across == down == 1:
            return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
        width, height = picture.shape[1] // across, picture.shape[0] // down
        picture = cv2.resize(picture[: height * down, : width * across], (width, height))
