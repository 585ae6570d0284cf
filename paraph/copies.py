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

TURNS = np.arange(-9, 9.1, 3)  # degrees
# Cosines between two codes, set on the training writers.
WORTH_ALIGNING, SAME_SIGNING = 0.5, 0.9
MOST_ALIGNED, ALIGNMENT_STEPS = 2, 2
MIDDLE = (SIDE_PX - 1) / 2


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
        _, variances, axes = cv2.eigen(spread + 1e-3 * np.eye(2))
        evened = np.maximum(variances, variances[0] / 200) ** EVENING
        steps = axes.T @ (np.sqrt(evened * np.sqrt(variances.prod() / evened.prod())) * axes) * SPAN / SIDE_PX
        to_small = np.column_stack([steps, centre - steps.sum(axis=1) * MIDDLE])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        picture = cv2.warpAffine(cv2.GaussianBlur(small, (5, 5), 0.9), to_small, (SIDE_PX, SIDE_PX), flags=flags)
        return cls(picture)

    @property
    def code(self) -> bytes:
        """What is kept of it: random sums of its pixels, too few to draw the signature from."""
        [code] = _codes(self._ridges(), _sampling()[0][:, len(TURNS) // 2, None])
        return np.rint(code * 127 / np.abs(code).max(initial=1e-9)).astype(np.int8).tobytes()

    def original_among(self, codes: Sequence[bytes]) -> int | None:
        """The place of the first code that this is a copy of."""
        is_same = self.likeness(codes) > SAME_SIGNING if codes else np.array([])
        return int(is_same.argmax()) if is_same.any() else None

    def likeness(self, codes: Sequence[bytes]) -> Floats:
        others = _unit(np.frombuffer(b"".join(codes), np.int8).reshape(-1, CODE_BYTES).astype(np.float32))
        ridges, (places, _) = self._ridges(), _sampling()
        by_turn = others @ _unit(_codes(ridges, places)).T
        best = by_turn.max(axis=1)
        for other in np.argsort(best)[-MOST_ALIGNED:]:
            if WORTH_ALIGNING < best[other] <= SAME_SIGNING:
                aligned = _aligned(ridges, places[:, by_turn[other].argmax(), None], others[other])
                best[other] = max(best[other], _unit(_codes(ridges, aligned))[0] @ others[other])
        return best

    def _ridges(self) -> Floats:
        picture = self.picture.astype(np.float32)
        return cv2.GaussianBlur(picture, (0, 0), FINE_PX) - cv2.GaussianBlur(picture, (0, 0), COARSE_PX)


def _codes(ridges: Floats, places: Floats) -> Floats:
    """One for each row of places."""
    return _summed(cv2.remap(ridges, places[0], places[1], cv2.INTER_LINEAR))


def _summed(samples: Floats) -> Floats:
    return (samples * _sampling()[1]).reshape(len(samples), -1, CODE_BYTES).sum(axis=1)


def _aligned(ridges: Floats, places: Floats, code: Floats) -> Floats:
    """A faint stroke that a copy loses shifts its whole imprint. Codes are linear, so Lucas-Kanade can undo that."""
    slopes = [cv2.Sobel(ridges, -1, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1))]
    for _ in range(ALIGNMENT_STEPS):
        here, across, down = (cv2.remap(layer, places[0], places[1], cv2.INTER_LINEAR) for layer in (ridges, *slopes))
        terms = np.vstack([np.ones_like(here), *(places / MIDDLE - 1)])
        gain, *moves = np.linalg.lstsq(_summed(np.vstack([here, across * terms, down * terms])).T, code)[0]
        places = places + (np.reshape(moves, (2, 3)) @ terms / max(gain, 1e-9))[:, None].clip(-SIDE_PX, SIDE_PX)
    return places


def _unit(rows: Floats) -> Floats:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)


@cache
def _sampling() -> tuple[Floats, Floats]:
    """A count sketch: every second pixel, in a random order and with a random sign, as it lies after each turn."""
    rng = np.random.RandomState(0)  # NumPy promises that this generator, unlike its newer ones, never changes
    rows, columns = np.indices((SIDE_PX // 2,) * 2).reshape(2, -1)
    points = (rng.permutation(2 * columns + 2j * rows) - MIDDLE * (1 + 1j)) * np.exp(1j * np.radians(TURNS))[:, None]
    places = np.array([points.real + MIDDLE, points.imag + MIDDLE], np.float32)
    return places, rng.choice(np.array([-1, 1], np.float32), len(rows))
