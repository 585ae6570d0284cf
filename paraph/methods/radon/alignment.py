"""Section 2.2 of the paper: finds the rotation at which two sequences of projections agree best."""

import numpy as np

from paraph.arrays import Floats
from paraph.methods.radon.transform import ANGLES, LENGTH, full_turn
from paraph.methods.radon.warping import warped_distances

SHORTLIST = 2  # only this many shifts are warped, because warping all 256 would take seconds


def align(questioned: Floats, references: Floats) -> Floats:
    """The distance between corresponding projections, at the best cyclic shift.

    `questioned` has the shape (ANGLES, LENGTH) and `references` (references, ANGLES, LENGTH). The result has the shape
    (references, ANGLES). The angles from 180° to 360° mirror the others, and would only repeat these distances.
    """
    turns = full_turn(references)
    spectra = np.fft.rfft(turns, axis=1) * np.fft.rfft(full_turn(questioned), axis=0).conj()
    # A cyclic shift changes no norm, so the highest cross-correlation is also the smallest Euclidean distance.
    shifts = np.argsort(-np.fft.irfft(spectra.sum(axis=2), axis=1), axis=1)[:, :SHORTLIST]
    each = np.arange(len(references))
    candidates = turns[each[:, None, None], (shifts[..., None] + np.arange(ANGLES)) % (2 * ANGLES)]
    repeated = np.tile(questioned, (shifts.size, 1))
    distances = warped_distances(repeated, candidates.reshape(-1, LENGTH)).reshape(*shifts.shape, ANGLES)
    return distances[each, distances.mean(axis=2).argmin(axis=1)]
