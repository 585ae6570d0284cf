"""Estimates the angle between two signatures from circular moments of their outlines, without a network."""

import numpy as np

from paraph.arrays import Floats
from paraph.methods.elastic.outline import FULL_SCALE, Outline

EVERY_STEP = 4
PLACE_ORDERS, HEADING_ORDERS = 6, 3
ANGLES = np.radians(np.arange(-180, 180))
DOUBTFUL_WAY_UP = 0.8  # of the best correlation

# A moment is the mean of exp(i m φ + 2 i n ψ) over the outline, where φ is a step's bearing from the centre and ψ its
# heading. Turning the signature by θ multiplies it by exp(i (m + 2n) θ).
_M, _N = np.arange(-PLACE_ORDERS, PLACE_ORDERS + 1), np.arange(HEADING_ORDERS + 1)
_ORDERS = (_M[:, None] + 2 * _N).ravel()
# Headings say the most about the angle, and only the odd orders tell a signature from itself upside down.
_WEIGHTS = np.outer(1 + _M % 2, np.where(_N > 0, 1.3, 0.3)).ravel().astype(np.float32) * (_ORDERS != 0)
_PHASES = np.exp(1j * ANGLES[:, None] * _ORDERS).astype(np.complex64)


def moments_of(outline: Outline) -> Floats:
    """Gives a complex vector of unit length."""
    xs, ys = outline.places[:, ::EVERY_STEP].astype(np.float32)
    across, down = outline.steps[:2, ::EVERY_STEP] * np.float32(1 / FULL_SCALE)
    places = xs - xs.mean() + 1j * (ys - ys.mean())
    radii = np.abs(places) + 1e-3
    by_place = _powers(places / radii, PLACE_ORDERS) * radii  # a step near the centre has no reliable bearing
    by_heading = _powers((across + 1j * down) ** 2, HEADING_ORDERS)
    moments = (np.vstack([by_place[:0:-1].conj(), by_place]) @ by_heading.T).ravel() * _WEIGHTS
    return moments / (np.linalg.norm(moments) + 1e-9)


def correlations(moments: Floats, reference: Floats) -> Floats:
    """For each of ANGLES, how alike the signature is to the reference after that clockwise turn. 1 is the most."""
    return (_PHASES @ (moments * reference.conj())).real


def likely_turns(moments: Floats, reference: Floats, least: float) -> list[float]:
    """The turns of more than `least` that may bring a signature to the reference's angle: at most two."""
    likeness = correlations(moments, reference)
    best = int(likeness.argmax())
    opposite = (best + len(ANGLES) // 2) % len(ANGLES)
    places = [best, opposite] if likeness[opposite] > DOUBTFUL_WAY_UP * likeness[best] else [best]
    return [float(angle) for angle in ANGLES[places] if abs(angle) > least]


def _powers(values: Floats, highest: int) -> Floats:
    return np.vander(values, highest + 1, increasing=True).T.astype(np.complex64)
