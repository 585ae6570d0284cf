"""The ink's pixels, their centre of gravity and the directions of its edges."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.ink.ink import Ink
from paraph.packing import packable
from paraph.units import WORKING_DPI

LONGEST_SIDE_PX = 1600  # larger crops are scaled down, since windows of 80 px gain nothing from more detail
POOL_PX = 2


@packable("envelope.foreground")
@dataclass(frozen=True, eq=False)
class Foreground:
    """The ink as a list of small blocks of pixels. Blocks without ink are left out."""

    places: Floats  # shape (blocks, 2): x and y, measured from the centre of gravity
    weights: Floats  # shape (blocks,): each block's share of the ink
    directions: Floats  # shape (blocks,), complex. The stroke's angle is doubled, so that 0° and 180° coincide
    centre: Floats  # the centre of gravity, as (x, y) in the ink's own pixels
    scale: float  # the factor from the ink's pixels to those of `places`
    is_true_size: bool

    @property
    def spread(self) -> Floats:
        return np.sqrt(self.weights @ self.places**2).clip(1)

    @property
    def radius(self) -> float:
        return float(np.hypot(*self.spread))

    def resized_to(self, radius: float) -> Foreground:
        factor = radius / self.radius
        return replace(self, places=self.places * factor, scale=self.scale * factor, is_true_size=False)


def find_foreground(ink: Ink) -> Foreground:
    shrink = max(1, -(-max(ink.mask.shape) // LONGEST_SIDE_PX))
    darkness = _pooled(ink.darkness.astype(np.float32), shrink)
    smooth = cv2.GaussianBlur(darkness, (5, 5), 1)
    along_x, along_y = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    steepness = cv2.magnitude(along_x, along_y)
    is_edge = _edges(steepness)
    # Edge pixels are half ink and half paper, so their mean darkness is a good threshold however little ink there is.
    intensity = _pooled(darkness * (darkness >= cv2.mean(darkness, is_edge)[0]), POOL_PX)
    edge = is_edge / (steepness + 1e-6)
    cosine = _pooled((along_y**2 - along_x**2) * edge, POOL_PX)
    sine = _pooled(-2 * along_x * along_y * edge, POOL_PX)
    used = (intensity > 0) | (cosine != 0) | (sine != 0)
    places = (np.argwhere(used)[:, ::-1] + 0.5) * POOL_PX * shrink - 0.5
    weights = intensity[used] / intensity.sum()
    centre = weights @ places
    scale = WORKING_DPI / (ink.dpi or WORKING_DPI)
    directions = (cosine[used] + 1j * sine[used]).astype(np.complex64)
    return Foreground(
        ((places - centre) * scale).astype(np.float32, order="C"), weights, directions, centre, scale, bool(ink.dpi)
    )


def _edges(steepness: Floats) -> Pixels:
    """The mask of edge pixels, by Otsu's threshold on the magnitude of the Sobel gradient."""
    levels = cv2.convertScaleAbs(steepness, alpha=255 / max(float(steepness.max()), 1e-6))
    return cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[1]


def _pooled(image: Floats, block: int) -> Floats:
    padded = np.pad(image, [(0, -side % block) for side in image.shape])
    return cv2.resize(padded, None, fx=1 / block, fy=1 / block, interpolation=cv2.INTER_AREA)
