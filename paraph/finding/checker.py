"""Runs the checker, which tells handwriting from print and drawings. Print must never become a reference."""

import numpy as np

from paraph.arrays import Pixels
from paraph.finding.thumbnails import checker_picture
from paraph.networks import chances_of, network


def chance_of_handwriting(*views: Pixels) -> float:
    """Gives the probability that a closely cut snippet has handwriting in it. Several views of it are averaged."""
    logits = [network("checker").run(None, {"input": checker_picture(view)[None, None]})[0][0] for view in views]
    return float(chances_of(np.add.reduce(logits) / len(views))[1])
