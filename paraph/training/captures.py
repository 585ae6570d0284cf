"""Remakes a signature as another pen and another scanner, camera or pad would have captured it."""

from collections.abc import Callable
from enum import IntEnum

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.ink.ink import Ink
from paraph.ink.lifting import lift_ink
from paraph.ink.pens import another_pen

MARGIN_PX = 16


class Capture(IntEnum):
    CLEAN = 0
    COARSE = 1  # a cheque at 200 dpi or a photo, with what cleaning leaves behind
    THICK = 2
    TINY = 3
    TINY_BITONAL = 4
    DRAWN = 5  # from a trace, exactly as enrolment draws it
    DRAWN_WITHOUT_PRESSURE = 6


def captured(mask: Pixels, capture: Capture, rng: np.random.Generator) -> Ink:
    """`capture` is one of those that start from paper. Where nothing legible is left, the ink stays as it was."""
    remade = _REMAKERS[capture](np.pad(mask, MARGIN_PX), rng)
    return lift_ink(remade) or Ink.from_mask(mask)


def roughened(drawn: Pixels, rng: np.random.Generator) -> Pixels:
    """A drawn trace with the ragged edges and the uneven flow of ink on paper."""
    fibres, flow = _noise(drawn, 2, rng.uniform(10, 35), rng), _noise(drawn, 12, rng.uniform(8, 25), rng)
    soft = cv2.GaussianBlur(drawn, (0, 0), rng.uniform(1, 1.4))
    return np.where(soft + fibres + flow > rng.uniform(105, 140), cv2.compare(soft, 25.0, cv2.CMP_GT), np.uint8(0))  # type: ignore[call-overload]


def _clean(mask: Pixels, rng: np.random.Generator) -> Pixels:
    soft, level = another_pen(mask, rng)
    if rng.random() < 0.1:
        soft = _skipping(soft, rng)
    # A signature's size in pixels says nothing about its writer, since scanners and cameras differ.
    soft = _zoomed(soft, rng.uniform(0.7, 1.2)) if rng.random() < 0.5 else soft
    contrast = rng.uniform(3, 10)
    return cv2.addWeighted(soft, contrast, soft, 0, min(90 - contrast * level, 0))


def _coarse(mask: Pixels, rng: np.random.Generator) -> Pixels:
    soft, level = another_pen(mask, rng)
    if rng.random() < 0.2:
        soft = _skipping(soft, rng)
    scale = min(rng.uniform(0.5, 0.8), rng.uniform(420, 900) / mask.shape[1], rng.uniform(220, 500) / len(mask))
    small = cv2.GaussianBlur(_zoomed(soft, scale), (0, 0), rng.uniform(0.3, 1))
    coarse = _cut(small, min(level, 0.4 * float(small.max())) * rng.uniform(0.6, 1.1))
    return _with_leftovers(coarse, rng) if rng.random() < 0.5 else coarse


def _thick(mask: Pixels, rng: np.random.Generator) -> Pixels:
    small = _fitted(mask, rng.uniform(350, 700))
    distance = cv2.distanceTransform(~_cut(small, 70), cv2.DIST_L2, cv2.DIST_MASK_5)
    return _cut(cv2.GaussianBlur(np.uint8(255) * (distance < rng.uniform(1.6, 4.8)), (0, 0), 0.8), 127)


def _tiny(mask: Pixels, rng: np.random.Generator) -> Pixels:
    small = _fitted(_cut(*another_pen(mask, rng)), rng.uniform(100, 260))
    _, jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 96))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))


def _tiny_bitonal(mask: Pixels, rng: np.random.Generator) -> Pixels:
    small = _fitted(_cut(*another_pen(mask, rng)), rng.uniform(140, 320))
    return _cut(small, rng.uniform(0.12, 0.4) * small.max())


def _skipping(soft: Pixels, rng: np.random.Generator) -> Pixels:
    return cv2.subtract(soft, _noise(soft, 16, 55, rng).clip(0, 255).astype(np.uint8))


def _with_leftovers(mask: Pixels, rng: np.random.Generator) -> Pixels:
    """Gaps where a printed line was taken out, and bits of line and print that were not."""
    height, width = mask.shape
    for _ in range(rng.integers(1, 4)):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        length, shade = (rng.uniform(0.3, 1) * width, 0) if rng.random() < 0.4 else (rng.exponential(18), 255)
        end = (int(x + rng.choice([-1, 1]) * length), int(y + rng.normal(0, 4)))
        cv2.line(mask, (x, y), end, shade, int(rng.integers(1, 3)))
    return mask


def _noise(like: Pixels, grain_px: int, deviation: float, rng: np.random.Generator) -> Pixels:
    coarse = rng.standard_normal((len(like) // grain_px + 1, like.shape[1] // grain_px + 1), np.float32)
    return cv2.resize(coarse * deviation, like.shape[::-1])


def _fitted(cover: Pixels, width: float) -> Pixels:
    return _zoomed(cover, min(width / cover.shape[1], 0.6 * width / len(cover)))


def _zoomed(cover: Pixels, scale: float) -> Pixels:
    size = [max(2, round(side * scale)) for side in cover.shape[::-1]]
    return cv2.resize(cover, size, interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR)


def _cut(soft: Pixels, level: float) -> Pixels:
    return cv2.threshold(soft, level, 255, cv2.THRESH_BINARY)[1]


_REMAKERS: dict[Capture, Callable[[Pixels, np.random.Generator], Pixels]] = {
    Capture.CLEAN: _clean,
    Capture.COARSE: _coarse,
    Capture.THICK: _thick,
    Capture.TINY: _tiny,
    Capture.TINY_BITONAL: _tiny_bitonal,
}
