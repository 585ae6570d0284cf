"""The coarse part of a code: circular harmonics of the blurred ink, on concentric rings around its centroid.

Rotating the ink only shifts the phase of each harmonic. So one matrix product compares every rotation with every code.
"""

from functools import cache

import cv2
import numpy as np

from paraph.arrays import Floats, Indices, Pixels
from paraph.copies.alignment import AS_IT_LIES, DAMPING, View, band_pass, moves_of, turned_by

RINGS, RING_PITCH_PX = 4, 12  # with finer rings, the larger strokes could be reconstructed from the code
RING_WIDTH = 0.42  # the standard deviation of a ring's Gaussian profile, in ring pitches
PIXEL_PX, GRID_PITCH_PX = 4, 6
BAND_PX = (4, 12)
TURNS = np.radians(np.arange(0, 360, 5))


def view_of(picture: Pixels) -> View:
    small = cv2.resize(picture, None, fx=1 / PIXEL_PX, fy=1 / PIXEL_PX, interpolation=cv2.INTER_AREA)
    evened = np.sqrt(small, dtype=np.float32)  # the square root reduces the effect of the pen's width
    grid, basis, _ = _harmonics()
    return View(band_pass(evened, *np.divide(BAND_PX, PIXEL_PX)), PIXEL_PX, grid, lambda samples: samples @ basis)


def best_poses(view: View, rings: Floats, most: int) -> tuple[Indices, Floats, Floats]:
    """Finds the `most` codes that match the view best, after any rotation and a small affine change.

    `rings` has the shape (codes, code length). Returns the indices of those codes, their poses and their cosine
    similarities.
    """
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
    """The complex factor by which each rotation multiplies each harmonic. Shape (rotations, harmonics)."""
    return np.exp(1j * TURNS[:, None] * _harmonics()[2]).astype(np.complex64)


@cache
def _harmonics() -> tuple[Floats, Floats, Indices]:
    """Returns the sampling grid (3, points), the basis (points, 2 x harmonics) and the orders (harmonics,).

    The basis has one column for the real part of each harmonic, and one for the imaginary part.
    """
    reach = RINGS * RING_PITCH_PX + GRID_PITCH_PX / 2
    steps = (np.arange(-reach // GRID_PITCH_PX, reach // GRID_PITCH_PX + 1) + 0.5) * GRID_PITCH_PX
    places = (steps + 1j * steps[:, None]).ravel()
    places = places[np.abs(places) < reach, None]
    # Outer rings get more harmonics, so that the resolution along a ring equals the resolution across the rings.
    rings, orders = np.array([(ring, order) for ring in range(RINGS) for order in range(3 * ring + 2)]).T
    off_ring = (np.abs(places) / RING_PITCH_PX - rings - 0.5) / RING_WIDTH
    basis = np.exp(-0.5 * off_ring**2 - 1j * orders * np.angle(places))
    basis /= np.linalg.norm(basis, axis=0) * np.where(orders, 1, np.sqrt(2))
    grid = np.hstack([places.real, places.imag, np.ones(places.shape)]).T
    return np.ascontiguousarray(grid, np.float32), basis.astype(np.complex64).view(np.float32), orders
