from dataclasses import dataclass

from paraph.arrays import Pixels


@dataclass(frozen=True, eq=False)
class Page:
    """An upright grey picture with square pixels."""

    grey: Pixels
    dpi: float | None = None
