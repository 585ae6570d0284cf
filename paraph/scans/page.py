from dataclasses import dataclass

import numpy as np

from paraph.arrays import Pixels

PROBE_PX = 96


@dataclass(frozen=True, eq=False)
class Page:
    """One page as dark marks on light paper, at the file's own resolution."""

    grey: Pixels
    number: int = 1
    dpi: float | None = None  # horizontally
    pixel_height: float = 1  # a pixel's height over its width: about 2 for a fax


def probe_of(grey: Pixels) -> Pixels:
    """A small subsample of the picture, for quick statistics."""
    step = max(1, max(grey.shape) // PROBE_PX)
    return np.ascontiguousarray(grey[::step, ::step])
