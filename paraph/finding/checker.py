"""Runs the checker, which tells handwriting from print and drawings. Print must never become a reference."""

import numpy as np

from paraph.arrays import Pixels
from paraph.finding.thumbnails import checker_picture
from paraph.networks import chances_of, network


def chance_of_handwriting(*views: Pixels) -> float:
    """From the darkness of one snippet, cut close, in one view or several. Print or lines may run through it."""
    logits = [network("checker").run(None, {"input": checker_picture(view)[None, None]})[0][0] for view in views]
    return float(chances_of(np.add.reduce(logits) / len(views))[1])
