"""Codes are linear in the picture, so Lucas-Kanade can align a picture to a code without seeing the original."""

from collections.abc import Callable

import cv2
import numpy as np

from paraph.arrays import Floats

AS_IT_LIES = np.eye(2, 3, dtype=np.float32)[None]
TINY = 1e-9
DAMPING = 1e-3 * np.eye(7)
MOST_STEPS, LEAST_GAIN, HOPED_GAINS = 6, 0.03, 2


class View:
    """A filtered picture, and how to make codes of it in any pose.

    A pose is an affine map of shape (2, 3), from the stored imprint to this one, both measured from their middles.
    `grid` holds the places to sample as rows of x, y and 1, and `encode` turns samples (..., places) into codes.
    """

    def __init__(self, picture: Floats, pixel_size: float, grid: Floats, encode: Callable[[Floats], Floats]) -> None:
        across, down = (cv2.Sobel(picture, -1, *axis, scale=1 / (8 * pixel_size)) for axis in ((1, 0), (0, 1)))
        self._picture, self._with_slopes = picture, cv2.merge([picture, across, down])
        self._pixel_size, self._grid, self._encode = pixel_size, grid, encode

    def codes(self, poses: Floats) -> Floats:
        return self._encode(self._sampled(self._picture, poses))

    def tangents(self, poses: Floats) -> Floats:
        """Shape (poses, 7, code): each pose's code, and its derivatives by the pose's six numbers."""
        values, across, down = self._sampled(self._with_slopes, poses).transpose(2, 0, 1)[:, :, None].copy()
        return self._encode(np.concatenate([values, across * self._grid, down * self._grid], axis=1))

    def align(self, poses: Floats, codes: Floats, wanted: float) -> tuple[Floats, Floats]:
        """Each pose moved towards its code, which has length 1, and the cosine that it reaches.

        Nearly all signatures are no copies, so a pose is given up once its gains are too small to reach `wanted`.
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
    """The change of pose that each row of seven weights on the tangents stands for."""
    return (weights[:, 1:] / np.maximum(weights[:, :1], TINY)).reshape(-1, 2, 3).astype(np.float32)


def band_pass(picture: Floats, finest: float, coarsest: float) -> Floats:
    return cv2.GaussianBlur(picture, (0, 0), finest) - cv2.GaussianBlur(picture, (0, 0), coarsest)


def turned_by(radians: Floats) -> Floats:
    """A pose for each angle."""
    cos, sin = np.cos(radians), np.sin(radians)
    return np.array([cos, -sin, 0 * cos, sin, cos, 0 * cos], np.float32).T.reshape(-1, 2, 3)


def unit(rows: Floats) -> Floats:
    return rows / (np.sqrt(np.vecdot(rows, rows))[..., None] + TINY)
