"""Tells a bare signature from a crop with print in it, and both from a whole document."""

from enum import Enum

import numpy as np

from paraph.arrays import Pixels
from paraph.finding.thumbnails import sorter_picture
from paraph.networks import network


class Kind(Enum):
    """What a picture shows, in the order of the sorter's outputs."""

    SIGNATURE = 0  # ink on plain paper
    FIELD = 1  # a crop with lines, a frame or print in it
    DOCUMENT = 2


def chances_of_kinds(grey: Pixels) -> dict[Kind, float]:
    [[logits]] = network("sorter").run(None, {"input": sorter_picture(grey)[None, None]})
    odds = np.exp(logits - logits.max())
    return dict(zip(Kind, (odds / odds.sum()).tolist(), strict=True))
