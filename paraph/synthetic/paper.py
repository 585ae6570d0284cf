"""Puts a synthetic signature on paper and scans it."""

import io

import cv2
import numpy as np
from PIL import Image

from paraph.arrays import Pixels
from paraph.ink.drawing import draw_ink
from paraph.pen import Trace
from paraph.pen.smoothing import trace_skeleton
from paraph.units import WORKING_DPI


def cover_of(trace: Trace) -> Pixels:
    """The ink coverage that a ballpoint would leave, from 0 to 255, at 300 dpi."""
    skeleton = trace_skeleton(trace)
    if skeleton is None:
        raise ValueError("The pen never moved.")
    return draw_ink(skeleton.strokes).darkness


def scan_of(trace: Trace, seed: int = 0) -> bytes:
    """A grey PNG at 300 dpi, with a pen, a paper and margins that follow from the seed."""
    rng = np.random.default_rng(seed)
    cover = np.pad(cover_of(trace), rng.integers(15, 50, (2, 2))) / 255
    cover = (3 * (cv2.GaussianBlur(cover, (0, 0), 1) - rng.uniform(0.2, 0.4))).clip(0, 1)
    grey = rng.uniform(235, 250) * (1 - rng.uniform(0.6, 0.9) * cover) + rng.normal(0, 1, cover.shape)
    file = io.BytesIO()
    Image.fromarray(grey.clip(0, 255).astype(np.uint8)).save(file, "PNG", dpi=(WORKING_DPI, WORKING_DPI))
    return file.getvalue()
