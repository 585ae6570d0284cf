"""Synthetic signatures as people capture them. This shares no code with what the networks were trained on."""

import cv2
import numpy as np
from PIL import Image

from paraph.synthetic import Signer
from paraph.synthetic.paper import cover_of
from tests.signatures import saved


def cover(signer=1, occasion=50, width=None):
    """From 0 to 1, cropped close."""
    ink = cover_of(Signer(signer).sign(occasion))
    x, y, across, down = cv2.boundingRect(ink)
    scale = width / across if width else 1
    way = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return cv2.resize(ink[y : y + down, x : x + across], None, fx=scale, fy=scale, interpolation=way) / np.float32(255)


def on_sheet(covers, size, corners):
    sheet = np.zeros(size[::-1], np.float32)
    for one, (left, top) in zip(covers, corners, strict=True):
        sheet[top : top + len(one), left : left + one.shape[1]] = one
    return sheet


def photo(signed, ground=1.0, pen=0.8, grain=2.5):
    """`ground` is the share of the light that the bare paper gives back, at each pixel."""
    lamp = np.linspace(215, 165, len(signed), dtype=np.float32)[:, None]
    noise = grain * np.random.default_rng(0).standard_normal(signed.shape, np.float32)
    grey = cv2.GaussianBlur(np.float32(lamp * ground * (1 - pen * signed)), (3, 3), 0) + noise
    return saved(Image.fromarray(grey.clip(0, 255).astype(np.uint8)).convert("RGB"), "JPEG", quality=85)
