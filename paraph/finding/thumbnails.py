"""The small pictures that the networks of this package see, in training and in use."""

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels

SORTER_GLANCE, SORTER_SIZE = (288, 176), (160, 96)
FINDER_CELL_PX = 16
# The long side by the page's shape, which puts a letter and a cheque both at about 75 dpi.
FINDER_LONG_SIDE_PX = {1.6: 800, 1.9: 640}
PAPER_REACH = np.ones((13, 13), np.uint8)
DIMMEST_PAPER = 60
FAINTEST_PAGE = 50
ROOTS = np.sqrt(np.arange(256, dtype=np.float32))


def resized(picture: Pixels, size: tuple[int, int]) -> Pixels:
    """Averages like INTER_AREA, but several times faster: OpenCV has a quick path for exact halves."""
    while True:
        across, down = (2 if side >= 2 * wanted else 1 for side, wanted in zip(picture.shape[::-1], size, strict=True))
        if across == down == 1:
            return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
        width, height = picture.shape[1] // across, picture.shape[0] // down
        picture = cv2.resize(picture[: height * down, : width * across], (width, height))


def scaled(picture: Pixels, scale: float) -> Pixels:
    return resized(picture, (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))))


def finder_scale(shape: tuple[float, ...]) -> float:
    long_side = np.interp(max(shape) / min(shape), list(FINDER_LONG_SIDE_PX), list(FINDER_LONG_SIDE_PX.values()))
    return float(long_side / max(shape))


def strokes_of(small: Pixels) -> Floats:
    """From 0 to 1, how dark the thin things are. Tints, shadows and a scanner's black borders are gone."""
    return _spread(_thin_darkness(small))


def sorter_picture(grey: Pixels) -> Floats:
    """Without the margins, which say nothing and would take the room that tells a ruled line from a drawn one."""
    darkness = _thin_darkness(resized(grey, SORTER_GLANCE))
    x, y, width, height = cv2.boundingRect(cv2.threshold(darkness, darkness.max() // 4, 255, cv2.THRESH_BINARY)[1])
    marked = darkness[max(y - 3, 0) : y + height + 3, max(x - 3, 0) : x + width + 3]
    return _spread(resized(marked, SORTER_SIZE))


def _thin_darkness(small: Pixels) -> Pixels:
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, PAPER_REACH)
    return cv2.divide(cv2.subtract(paper, small), np.maximum(paper, DIMMEST_PAPER), scale=255)


def _spread(darkness: Pixels) -> Floats:
    return cv2.LUT(darkness, ROOTS / ROOTS[max(darkness.max(), FAINTEST_PAGE)])
