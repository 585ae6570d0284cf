"""Nobody signs twice alike, so a signature that matches another stroke for stroke is a copy of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.finding.thumbnails import scaled
from paraph.ink.ink import Ink
from paraph.packing import packable

# Codes are stored, so a change to any of these makes earlier signatures unrecognisable.
WORKING_AREA_PX = 30_000
SIDE_PX = 96
SPAN = 4.6  # standard deviations of the ink
EVENING = 0.7  # 1 would give every signature the same spread each way
FINE_PX, COARSE_PX = 1, 2
CODE_BYTES = 256

TURNS = np.arange(-9, 9.1, 1.5)  # degrees
SAME_SIGNING = 0.82  # the cosine between two codes, set on the training writers


@packable("imprint")
@dataclass(frozen=True, eq=False)
class Imprint:
    """Where the strokes lie, with size and position taken out."""

    picture: Pixels

    @classmethod
    def of(cls, ink: Ink) -> "Imprint":
        small = scaled(ink.mask, min(1, np.sqrt(WORKING_AREA_PX / ink.mask.size)))
        moments = cv2.moments(small)
        mass = moments["m00"] + 1e-6
        centre = np.array([moments["m10"], moments["m01"]]) / mass
        spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / mass
        variances, axes = np.linalg.eigh(spread + 1e-3 * np.eye(2))
        evened = np.maximum(variances, variances[1] / 200) ** EVENING
        steps = axes * np.sqrt(evened * np.sqrt(variances.prod() / evened.prod())) @ axes.T * SPAN / SIDE_PX
        to_small = np.column_stack([steps, centre - steps.sum(axis=1) * (SIDE_PX - 1) / 2])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        picture = cv2.warpAffine(cv2.GaussianBlur(small, (5, 5), 0.9), to_small, (SIDE_PX, SIDE_PX), flags=flags)
        return cls(picture)

    @property
    def code(self) -> bytes:
        """What is kept of it: random sums of its pixels, too few to draw the signature from."""
        code = self._codes()[len(TURNS) // 2]
        return np.rint(code * 127 / np.abs(code).max(initial=1e-9)).astype(np.int8).tobytes()

    def original_among(self, codes: Sequence[bytes]) -> int | None:
        """The place of the first code that this is a copy of."""
        is_same = self.likeness(codes) > SAME_SIGNING if codes else np.array([])
        return int(is_same.argmax()) if is_same.any() else None

    def likeness(self, codes: Sequence[bytes]) -> Floats:
        others = np.frombuffer(b"".join(codes), np.int8).reshape(-1, CODE_BYTES).astype(np.float32)
        return (_unit(others) @ _unit(self._codes()).T).max(axis=1)

    def _codes(self) -> Floats:
        """One for each turn."""
        picture, (across, down, signs) = self.picture.astype(np.float32), _sampling()
        ridges = cv2.GaussianBlur(picture, (0, 0), FINE_PX) - cv2.GaussianBlur(picture, (0, 0), COARSE_PX)
        samples = cv2.remap(ridges, across, down, cv2.INTER_LINEAR) * signs
        return samples.reshape(len(TURNS), -1, CODE_BYTES).sum(axis=1)


def _unit(rows: Floats) -> Floats:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)


@cache
def _sampling() -> tuple[Floats, Floats, Floats]:
    """A count sketch: every second pixel, in a random order and with a random sign, as it lies after each turn."""
    rng = np.random.RandomState(0)  # NumPy promises that this generator, unlike its newer ones, never changes
    rows, columns = np.indices((SIDE_PX // 2,) * 2).reshape(2, -1)
    middle = (SIDE_PX - 1) / 2 * (1 + 1j)
    points = (rng.permutation(2 * columns + 2j * rows) - middle) * np.exp(1j * np.radians(TURNS))[:, None] + middle
    return (
        points.real.astype(np.float32),
        points.imag.astype(np.float32),
        rng.choice(np.array([-1, 1], np.float32), len(rows)),
    )
