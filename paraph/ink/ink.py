from dataclasses import dataclass

import cv2

from paraph.arrays import Pixels
from paraph.results import Box


@dataclass(frozen=True, eq=False)
class Ink:
    """One signature, tightly cropped. Both pictures are uint8, of shape (height, width)."""

    mask: Pixels  # 255 on ink, 0 on paper
    darkness: Pixels  # how much darker than the paper each pixel is
    dpi: float | None
    box: Box

    @classmethod
    def from_mask(cls, mask: Pixels, dpi: float | None = None) -> Ink:
        return cls(mask, mask, dpi, Box(1, 0, 0, mask.shape[1], mask.shape[0]))


def outline_length(mask: Pixels) -> float:
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return sum(cv2.arcLength(outline, closed=True) for outline in outlines)


def pen_width(mask: Pixels) -> float:
    """The mean stroke width in pixels.

    A stroke is a long thin rectangle, so that is its area over half its perimeter.
    """
    return 2 * cv2.countNonZero(mask) / max(outline_length(mask), 1)
