"""The coarse part of a code: the blurred ink's circular harmonics, on rings about its middle.

Turning the ink only shifts each harmonic's phase, so one product of matrices tries every turn against every code.
"""

from functools import cache

import cv2
import numpy as np

from paraph.arrays import Floats, Indices, Pixels
from paraph.copies.alignment import AS_IT_LIES, DAMPING, View, band_pass, moves_of, turned_by

RINGS, RING_PITCH_PX = 4, 12  # with finer rings, the larger strokes could be drawn from the code
RING_WIDTH = 0.42  # the standard deviation, in pitches
PIXEL_PX, GRID_PITCH_PX = 4, 6
BAND_PX = (4, 12)
TURNS = np.radians(np.arange(0, 360, 5))


def view_of(picture: Pixels) -> View:
    small = cv2.resize(picture, None, fx=1 / PIXEL_PX, fy=1 / PIXEL_PX, interpolation=cv2.INTER_AREA)
    evened = np.sqrt(small, dtype=np.float32)  # so that a thicker pen changes little
    grid, basis, _ = _harmonics()
    return View(band_pass(evened, *np.divide(BAND_PX, PIXEL_PX)), PIXEL_PX, grid, lambda samples: samples @ basis)


def best_poses(view: View, rings: Floats, most: int) -> tuple[Indices, Floats, Floats]:
    """The codes that the view is most like after any turn and a small affine change, with the poses and cosines."""
    [tangents], phases = view.tangents(AS_IT_LIES), _phases()
    turns = (rings @ (phases * tangents[0].view(np.complex64)).view(np.float32).T).argmax(axis=1)
    along = (rings.view(np.complex64) * phases[turns].conj()).view(np.float32) @ tangents.T
    weights = along @ cv2.invert(tangents @ tangents.T + DAMPING)[1]
    cosines = np.sqrt(np.abs(np.vecdot(weights, along)))
    best = np.argsort(-cosines, kind="stable")[:most]
    moved = AS_IT_LIES + moves_of(weights[best])
    moved[..., :2] = moved[..., :2] @ turned_by(TURNS[turns[best]])[..., :2]
    return best, moved, cosines[best]


@cache
def _phases() -> Floats:
    """Shape (turns, harmonics)."""
    return np.exp(1j * TURNS[:, None] * _harmonics()[2]).astype(np.complex64)


@cache
def _harmonics() -> tuple[Floats, Floats, Indices]:
    """The grid, each place's part in each harmonic as real and imaginary columns, and the harmonics' orders."""
    reach = RINGS * RING_PITCH_PX + GRID_PITCH_PX / 2
    steps = (np.arange(-reach // GRID_PITCH_PX, reach // GRID_PITCH_PX + 1) + 0.5) * GRID_PITCH_PX
    places = (steps + 1j * steps[:, None]).ravel()
    places = places[np.abs(places) < reach, None]
    # Each ring gets as much detail around it as there is across the rings.
    rings, orders = np.array([(ring, order) for ring in range(RINGS) for order in range(3 * ring + 2)]).T
    off_ring = (np.abs(places) / RING_PITCH_PX - rings - 0.5) / RING_WIDTH
    basis = np.exp(-0.5 * off_ring**2 - 1j * orders * np.angle(places))
    basis /= np.linalg.norm(basis, axis=0) * np.where(orders, 1, np.sqrt(2))
    grid = np.hstack([places.real, places.imag, np.ones(places.shape)]).T
    return np.ascontiguousarray(grid, np.float32), basis.astype(np.complex64).view(np.float32), orders
