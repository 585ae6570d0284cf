"""Section 2.1 of the paper: the discrete Radon transform, as a sequence of feature vectors."""

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels

ANGLES = 128  # over 180°
LENGTH = 96  # of each feature vector
RADIUS_PX = 75  # the ink is scaled to this radius of gyration, so that the scan's resolution does not matter
_HEADINGS = np.linspace(0, np.pi, ANGLES, endpoint=False)
_NORMALS = np.array([np.cos(_HEADINGS), np.sin(_HEADINGS)], np.float32).T


def observations(mask: Pixels) -> Floats:
    """The projections from 0° to 180°, without their empty beams and resampled. Shape (ANGLES, LENGTH)."""
    despeckled = cv2.medianBlur(mask, 3)
    # On a coarse scan the median filter would remove the strokes along with the specks. It is then skipped.
    clean = despeckled if 2 * cv2.countNonZero(despeckled) > cv2.countNonZero(mask) else mask
    vectors = np.array([_resampled(beams[beams > 0]) for beams in radon_transform(_at_working_size(clean))])
    return np.asarray(vectors / vectors.std(), np.float32)


def radon_transform(cover: Pixels) -> Floats:
    """The beam sums, of shape (ANGLES, beams). Each pixel is shared between the two beams that it touches."""
    rows, columns = np.nonzero(cover)
    offsets = _NORMALS @ np.array([columns, rows], np.float32)
    offsets -= offsets.min(axis=1, keepdims=True)
    count = int(offsets.max()) + 2
    below = offsets.astype(np.intp)
    upper = ((offsets - below) * cover[rows, columns]).ravel()
    beams = (below + count * np.arange(ANGLES)[:, None]).ravel()
    whole = np.bincount(beams, np.tile(cover[rows, columns], ANGLES), ANGLES * count)
    moved = np.bincount(beams, upper, ANGLES * count)
    return (whole - moved + np.roll(moved, 1)).reshape(ANGLES, count)


def full_turn(vectors: Floats) -> Floats:
    """Extends (..., ANGLES, LENGTH) to 360°. A projection from the opposite side is the same one reversed."""
    return np.concatenate([vectors, vectors[..., ::-1]], axis=-2)


def _at_working_size(mask: Pixels) -> Pixels:
    moments = cv2.moments(mask, binaryImage=True)
    scale = min(RADIUS_PX / np.sqrt((moments["mu20"] + moments["mu02"]) / moments["m00"] + 1), 2)
    size = [max(1, round(side * scale)) for side in mask.shape[::-1]]
    return cv2.resize(mask, size, interpolation=cv2.INTER_AREA)


def _resampled(beams: Floats) -> Floats:
    """Shrinks by area averaging, so that no beam is skipped, and expands by linear interpolation."""
    way = cv2.INTER_AREA if len(beams) > LENGTH else cv2.INTER_LINEAR
    return cv2.resize(beams[None], (LENGTH, 1), interpolation=way)[0]
