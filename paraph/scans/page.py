from dataclasses import dataclass

import numpy as np

from paraph.arrays import Pixels

PROBE_PX = 96


@dataclass(frozen=True, eq=False)
class Page:
    """Dark marks on light paper, in the file's own pixels."""

    grey: Pixels
    number: int = 1
    dpi: float | None = None  # across
    pixel_height: float = 1  # in pixel widths: about 2 for a fax


def probe_of(grey: Pixels) -> Pixels:
    step = max(1, max(grey.shape) // PROBE_PX)
    return np.ascontiguousarray(grey[::step, ::step])
