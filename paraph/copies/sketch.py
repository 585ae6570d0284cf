"""The fine part of a code: a count sketch, in which each number is a sum of random pixels with random signs."""

from functools import cache

import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.copies.alignment import View, band_pass, turned_by, unit

BYTES = 256
SIDE_PX = 96
BAND_PX = (1, 2)
TURNS = np.radians(np.arange(0, 360, 3))


def view_of(picture: Pixels) -> View:
    return View(band_pass(picture.astype(np.float32), *BAND_PX), 1, _sampling()[0], _summed)


def best_turns(view: View, sketches: Floats) -> tuple[Floats, Floats]:
    """For each row of `sketches`, the rotation at which the view matches it best, and the cosine similarity there."""
    by_turn = sketches @ unit(view.codes(turned_by(TURNS))).T
    return TURNS[by_turn.argmax(axis=1)], by_turn.max(axis=1)


def _summed(samples: Floats) -> Floats:
    return np.einsum("...gb,gb->...b", samples.reshape(*samples.shape[:-1], -1, BYTES), _sampling()[1])


@cache
def _sampling() -> tuple[Floats, Floats]:
    """Returns a grid (3, points) of every second pixel in a random order, and a random sign for each point."""
    rng = np.random.RandomState(0)  # NumPy guarantees that this legacy generator's sequence never changes
    rows, columns = np.indices((SIDE_PX // 2,) * 2).reshape(2, -1)
    places = rng.permutation(2 * columns + 2j * rows) - (SIDE_PX - 1) / 2 * (1 + 1j)
    signs = rng.choice(np.array([-1, 1], np.float32), len(rows))
    return np.array([places.real, places.imag, np.ones(len(rows))], np.float32), signs.reshape(-1, BYTES)
