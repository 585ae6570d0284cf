"""Makes new writers out of old ones, and hands every sample another pen."""

from dataclasses import dataclass

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.ink.pens import another_pen

COARSE_SCANNER_SHARE = 0.15
SKIPPING_PEN_SHARE = 0.15
MAP_STEP_PX = 8


@dataclass(frozen=True)
class Distortion:
    """A linear map and a smooth warp, both in standard deviations of the ink."""

    linear: Floats
    warp: Floats

    @classmethod
    def new_writer(cls, rng: np.random.Generator) -> "Distortion":
        flips = np.where(rng.random(2) < 0.3, -1, 1)
        linear = _linear(rng, turn=0.14, shear=0.2, stretch=0.15) * flips
        return cls(linear, rng.normal(0, 0.08, (5, 8, 2)))

    def another_day(self, rng: np.random.Generator) -> "Distortion":
        return Distortion(self.linear @ _linear(rng, turn=0.015, shear=0.01, stretch=0.02), self.warp)

    def imitated(self, rng: np.random.Generator) -> "Distortion":
        """The same signature in other proportions, which stands in where a writer has no forgeries."""
        linear = self.linear @ _linear(rng, turn=0.04, shear=0.15, stretch=0.12)
        return Distortion(linear, rng.normal(0, 0.11, self.warp.shape))

    def apply(self, mask: Pixels) -> Pixels:
        points = cv2.findNonZero(mask[::2, ::2].copy()).reshape(-1, 2)[::5] * 2.0
        centre, deviation = points.mean(axis=0), points.std(axis=0) + 1
        moved = (points - centre) @ self.linear.T
        corner = moved.min(axis=0) - 0.3 * deviation - MAP_STEP_PX
        steps = np.ceil((moved.max(axis=0) + 0.3 * deviation - corner) / MAP_STEP_PX).astype(int) + 1
        grid = np.stack(np.meshgrid(*map(np.arange, steps)), axis=-1) * MAP_STEP_PX + corner
        origin = grid @ np.linalg.inv(self.linear).T
        knots = np.array(self.warp.shape[1::-1])
        at = ((origin / deviation / 5 + 0.5) * (knots - 1)).astype(np.float32)
        shift = cv2.remap(self.warp, at[..., 0], at[..., 1], cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        coarse = (origin + centre + shift * np.minimum(deviation, deviation.prod() ** 0.5)).astype(np.float32)
        across, down = (cv2.resize(axis, None, fx=MAP_STEP_PX, fy=MAP_STEP_PX) for axis in cv2.split(coarse))
        return cv2.remap(mask, across, down, cv2.INTER_LINEAR)


def on_another_paper(cover: Pixels, rng: np.random.Generator) -> Pixels:
    """A mask, by another pen that sometimes skips, and sometimes from a coarser scanner."""
    soft, level = another_pen(cover, rng)
    if rng.random() < SKIPPING_PEN_SHARE:
        fading = rng.normal(0, 60, (soft.shape[0] // 16 + 1, soft.shape[1] // 16 + 1)).clip(0, 255).astype(np.uint8)
        soft = cv2.subtract(soft, cv2.resize(fading, soft.shape[::-1]))
    if rng.random() < COARSE_SCANNER_SHARE:
        scale = rng.uniform(0.55, 0.75)
        soft = cv2.resize(soft, None, fx=scale, fy=scale)
    return cv2.threshold(soft, level, 255, cv2.THRESH_BINARY)[1]


def _linear(rng: np.random.Generator, turn: float, shear: float, stretch: float) -> Floats:
    angle, slant, widening = rng.normal(0, (turn, shear, stretch))
    rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return rotation @ [[np.exp(widening / 2), slant], [0, np.exp(-widening / 2)]]
