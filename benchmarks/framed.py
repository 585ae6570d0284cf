"""Copies a corpus with a frame or a signing line in every scan: python -m benchmarks.framed CORPUS OUT

Evaluate both, and the difference is what print costs. This shares no code with what the cleaner was trained on.
"""

import shutil
import sys
from pathlib import Path

import cv2
import numpy as np

from paraph.arrays import Pixels


def with_print(grey: Pixels, rng: np.random.Generator) -> Pixels:
    """In the ink's own shade, up to 1.5 degrees askew. Strokes often cross it."""
    margin = max(grey.shape) // 8
    paper = np.pad(grey, margin, constant_values=255)
    x, y, width, height = cv2.boundingRect((paper < 200).astype(np.uint8))
    left, right = x - margin * rng.uniform(0.1, 0.7), x + width + margin * rng.uniform(0.1, 0.7)
    top, bottom = y - min(margin / 2, height * rng.uniform(-0.1, 0.3)), y + height * rng.uniform(0.7, 1.1)
    corners = np.array([left + 1j * bottom, right + 1j * bottom, right + 1j * top, left + 1j * top])
    path = (corners - corners.mean()) * np.exp(1j * np.radians(rng.uniform(-1.5, 1.5))) + corners.mean()
    points = np.column_stack([path.real, path.imag]).astype(np.int32)[: rng.choice([2, 4])]
    shade, thickness = float(np.percentile(paper[paper < 200], 25)), int(rng.integers(1, 5))
    return cv2.polylines(paper, [points], True, shade, thickness, cv2.LINE_AA)


def main() -> None:
    corpus, out = map(Path, sys.argv[1:])
    shutil.copytree(corpus, out, copy_function=shutil.copyfile)
    rng = np.random.default_rng(0)
    for scan in sorted(out.rglob("*.png")):
        cv2.imwrite(str(scan), with_print(np.asarray(cv2.imread(str(scan), cv2.IMREAD_GRAYSCALE)), rng))


if __name__ == "__main__":
    main()
