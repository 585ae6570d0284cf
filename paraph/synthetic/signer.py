"""Signatures from the sigma-lognormal model of pen movement (Plamondon and Djioua 2006).

The pen heads for one target after another along arcs. Each movement has a lognormal speed, and starts before the
last has ended, which rounds the corners as a hand does.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from paraph.arrays import Floats
from paraph.pen import Trace

SAMPLES_PER_MOVEMENT = 22
LETTER_MM = 4.5


@dataclass(frozen=True, eq=False)
class Word:
    """The motor plan for the writing between two pen lifts."""

    targets: Floats  # complex, in mm
    bends: Floats  # how far each arc turns, in radians
    haste: float  # how much the movements overlap

    def varied(self, rng: np.random.Generator, amount: float, haste: float = 1) -> Word:
        slips, drift = rng.normal(0, amount, (2, len(self.targets), 2)) @ (1, 1j)
        bends = self.bends + rng.normal(0, amount / 2, len(self.bends))
        return Word(self.targets + slips + 0.4 * drift.cumsum(), bends, self.haste * haste)

    def written(self) -> Floats:
        """The pen's path, sampled at even times. Shape (points, 3): x, y and pressure."""
        starts = np.arange(len(self.bends))[:, None]
        times = np.arange(0.4, len(self.bends) + 1.2, 1 / SAMPLES_PER_MOVEMENT)
        done = ndtr(np.log((times - starts).clip(1e-9)) / self.haste)
        bends = np.where(np.abs(self.bends) < 1e-3, 1e-3, self.bends)[:, None]
        arcs = (np.exp(1j * bends * done) - 1) / (np.exp(1j * bends) - 1)
        path = self.targets[0] + np.diff(self.targets) @ arcs
        pressure = 0.25 + 0.6 * np.sin(np.linspace(0.1, 3, len(times))) ** 0.4
        return np.column_stack([path.real, path.imag, pressure])


class Signer:
    """The same seeds always give the same signatures."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._words = _invent(np.random.default_rng([seed, 0]))

    def sign(self, occasion: int) -> Trace:
        rng = np.random.default_rng([self.seed, 1, occasion])
        return _trace([word.varied(rng, 0.3) for word in self._words], rng)

    def forge(self, attempt: int) -> Trace:
        """A skilled forgery: the same letters, written more slowly and in other proportions."""
        rng = np.random.default_rng([self.seed, 2, attempt])
        return _trace([word.varied(rng, 1.0, haste=0.75) for word in self._words], rng)


def _invent(rng: np.random.Generator) -> list[Word]:
    slant, haste = rng.uniform(-0.15, 0.6), rng.uniform(0.3, 0.42)
    rise = np.exp(1j * rng.uniform(-0.2, 0.03))
    words, left = [], 0.0
    for _ in range(rng.integers(2, 4)):
        letters = rng.integers(2, 6)
        tops = rng.choice([1, 1, 1.2, 2.3, -1.3], letters) * rng.uniform(0.8, 1.2, letters)
        tops[0] = rng.uniform(2.2, 3.4)
        heights = LETTER_MM * np.column_stack([rng.normal(0, 0.15, letters), tops]).ravel()
        heights = np.append(heights, 0)
        across = left + rng.normal(1.9, 1.7, len(heights)).cumsum()
        targets = (across + slant * heights - 1j * heights) * rise
        words.append(Word(targets, rng.normal(0, 1.7, len(heights) - 1), haste))
        left = across.max() + rng.uniform(3, 7)
    if rng.random() < 0.6:
        flourish = (rng.uniform([0.7, 0, 0.5], [1, 0.3, 1.1]) * left + 1j * rng.uniform(1, 7, 3)) * rise
        words.append(Word(flourish, rng.normal(0, 0.35, 2), haste))
    return words


def _trace(words: list[Word], rng: np.random.Generator) -> Trace:
    size = np.append(rng.normal(1, 0.03, 2), 1)
    return Trace.of([word.written() * size for word in words], mm_per_unit=1.0)
