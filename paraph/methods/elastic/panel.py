"""Combines the members of an ensemble. Each is a describer with its own judge, and they err on different cases."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from paraph.arrays import Floats
from paraph.methods.elastic.comparison import TYPICAL_DISTANCE, Case
from paraph.methods.elastic.verdict import judge

# The mean log odds that settle a case after one member, and after two. Lower ones let the best forgeries
# through on one opinion, which raises the threshold for everybody.
SURELY_GENUINE = (5.5, 4.5)
# A turn gives a forger a second try, which costs some of the log odds. A signature that lay far off the references'
# angle had no real first try, and pays only for the choice of its exact angle.
TURN_COST_BY_DEGREES = {5: 1.4, 14: 0.3}
CLOSEST = 0.01  # keeps the logarithm of a copy's distance finite
WIDEST_SPREAD = 1.4 * TYPICAL_DISTANCE  # references that vary more than this excuse no more


def features_of(cases: Iterator[Case]) -> Floats:
    """What the calibration sees: the verdict, the signature's distance to the references, and theirs to each other.

    `cases` has one for each member, and is read only as far as needed.
    """
    _, comparison, _, usual = first = next(cases)
    verdicts = [judge(first).log_odds]
    for enough in SURELY_GENUINE:
        if fmean(verdicts) > enough:
            break
        verdicts.append(judge(next(cases)).log_odds)
    log_odds = fmean(verdicts) - _cost_of_turn(comparison.angle)
    spread = min(usual.mean(dtype=float) or TYPICAL_DISTANCE, WIDEST_SPREAD)
    distances = np.log([comparison.distances.mean(dtype=float) + CLOSEST, spread])
    return np.array([log_odds, *distances])


def _cost_of_turn(angle: float) -> float:
    degrees, costs = zip(*TURN_COST_BY_DEGREES.items(), strict=True)
    return float(np.interp(abs(np.degrees(angle)), degrees, costs)) if angle else 0
