"""Simulates the degradation of a scanner or a fax."""

import cv2
import numpy as np

from paraph.arrays import Pixels


def scanned(ink: Pixels, rng: np.random.Generator, is_bilevel: bool) -> Pixels:
    soft = cv2.GaussianBlur(ink, (3, 3), rng.uniform(0.3, 0.8))
    grain = cv2.resize(rng.integers(0, 256, (len(ink) // 3 + 1, ink.shape[1] // 3 + 1), np.uint8), ink.shape[::-1])
    soft = cv2.addWeighted(soft, 1, grain, 0.1 * rng.random() ** 3, 0)
    if is_bilevel:
        return cv2.threshold(soft, rng.uniform(50, 95), 255, cv2.THRESH_BINARY_INV)[1]
    return cv2.convertScaleAbs(255 - soft, alpha=rng.uniform(0.7, 1))


def add_fax_noise(grey: Pixels, rng: np.random.Generator) -> None:
    """Specks, and now and then the streak of a dirty sensor."""
    count = int(grey.size * 10 ** rng.uniform(-4.5, -2.3))
    rows, columns = rng.integers(len(grey) - 2, size=count), rng.integers(grey.shape[1] - 2, size=count)
    for down, across in np.ndindex(*rng.integers(1, 4, 2)):
        grey[rows + down, columns + across] = 0
    if rng.random() < 0.2:
        column = rng.integers(grey.shape[1])
        grey[:, column : column + rng.integers(1, 3)] = 0
