"""Lucas-Kanade alignment of a picture to a stored code.

A code is a linear function of the picture, so the alignment can be done without the picture that the code came from.
"""

from collections.abc import Callable

import cv2
import numpy as np

from paraph.arrays import Floats

AS_IT_LIES = np.eye(2, 3, dtype=np.float32)[None]
TINY = 1e-9
DAMPING = 1e-3 * np.eye(7)
MOST_STEPS, LEAST_GAIN, HOPED_GAINS = 6, 0.03, 2


class View:
    """A filtered picture, together with the way to compute its code under any pose.

    A pose is an affine map of shape (2, 3) from the stored imprint to this one, with the origin at each one's centre.
    `grid` has the shape (3, points), and holds the sampling points in homogeneous coordinates. `encode` turns samples
    of shape (..., points) into codes of shape (..., code length).
    """

    def __init__(self, picture: Floats, pixel_size: float, grid: Floats, encode: Callable[[Floats], Floats]) -> None:
        across, down = (cv2.Sobel(picture, -1, *axis, scale=1 / (8 * pixel_size)) for axis in ((1, 0), (0, 1)))
        self._picture, self._with_slopes = picture, cv2.merge([picture, across, down])
        self._pixel_size, self._grid, self._encode = pixel_size, grid, encode

    def codes(self, poses: Floats) -> Floats:
        """Takes poses of shape (poses, 2, 3), and returns codes of shape (poses, code length)."""
        return self._encode(self._sampled(self._picture, poses))

    def tangents(self, poses: Floats) -> Floats:
        """Each pose's code and its derivatives by the six affine parameters. Shape (poses, 7, code length)."""
        values, across, down = self._sampled(self._with_slopes, poses).transpose(2, 0, 1)[:, :, None].copy()
        return self._encode(np.concatenate([values, across * self._grid, down * self._grid], axis=1))

    def align(self, poses: Floats, codes: Floats, wanted: float) -> tuple[Floats, Floats]:
        """Refines each pose by Gauss-Newton steps, towards the code in the same row of `codes`.

        The codes have unit length. Returns the refined poses, and the cosine similarity that each has reached. Nearly
        all signatures are not copies, so a pose is abandoned as soon as it improves too slowly to reach `wanted`.
        """
        poses, cosines, moving = poses.copy(), np.zeros(len(poses)), np.arange(len(poses))
        for _ in range(MOST_STEPS):
            tangents = self.tangents(poses[moving])
            products, along = tangents @ tangents.mT + DAMPING, tangents @ codes[moving, :, None]
            weights = np.linalg.solve(products, along)
            poses[moving] += moves_of(weights[..., 0])
            cosines[moving] = reached = np.sqrt(np.abs(weights.mT @ along)).ravel()
            gains = reached - along[:, 0, 0] / np.sqrt(products[:, 0, 0])
            moving = moving[(gains > LEAST_GAIN) & (reached + HOPED_GAINS * gains > wanted)]
            if not len(moving):
                break
        return poses, cosines

    def _sampled(self, picture: Floats, poses: Floats) -> Floats:
        x, y = (poses / self._pixel_size).swapaxes(0, 1) @ self._grid + (len(picture) - 1) / 2
        return cv2.remap(picture, x, y, cv2.INTER_LINEAR)


def moves_of(weights: Floats) -> Floats:
    """Turns least-squares weights on the tangents, of shape (poses, 7), into pose updates of shape (poses, 2, 3)."""
    return (weights[:, 1:] / np.maximum(weights[:, :1], TINY)).reshape(-1, 2, 3).astype(np.float32)


def band_pass(picture: Floats, finest: float, coarsest: float) -> Floats:
    """A difference of Gaussians, with the two standard deviations in pixels."""
    return cv2.GaussianBlur(picture, (0, 0), finest) - cv2.GaussianBlur(picture, (0, 0), coarsest)


def turned_by(radians: Floats) -> Floats:
    """Rotation matrices of shape (angles, 2, 3)."""
    cos, sin = np.cos(radians), np.sin(radians)
    return np.array([cos, -sin, 0 * cos, sin, cos, 0 * cos], np.float32).T.reshape(-1, 2, 3)


def unit(rows: Floats) -> Floats:
    return rows / (np.sqrt(np.vecdot(rows, rows))[..., None] + TINY)
