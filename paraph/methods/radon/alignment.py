"""Section 2.2: turns one sequence against another until they agree best."""

import numpy as np

from paraph.arrays import Floats
from paraph.methods.radon.transform import ANGLES, LENGTH, full_turn
from paraph.methods.radon.warping import warped_distances

SHORTLIST = 2  # warping at all 256 shifts would take seconds


def align(questioned: Floats, references: Floats) -> Floats:
    """References x ANGLES: the distance between each pair of feature vectors, at the best cyclic shift.

    The second half of a turn mirrors the first, so it would only repeat these distances.
    """
    turns = full_turn(references)
    spectra = np.fft.rfft(turns, axis=1) * np.fft.rfft(full_turn(questioned), axis=0).conj()
    # Shifting changes no norm, so the highest correlation is the least plain distance.
    shifts = np.argsort(-np.fft.irfft(spectra.sum(axis=2), axis=1), axis=1)[:, :SHORTLIST]
    each = np.arange(len(references))
    candidates = turns[each[:, None, None], (shifts[..., None] + np.arange(ANGLES)) % (2 * ANGLES)]
    repeated = np.tile(questioned, (shifts.size, 1))
    distances = warped_distances(repeated, candidates.reshape(-1, LENGTH)).reshape(*shifts.shape, ANGLES)
    return distances[each, distances.mean(axis=2).argmin(axis=1)]
