"""Runs the judge on a comparison."""

from typing import NamedTuple

import numpy as np

from paraph.arrays import Floats
from paraph.methods.elastic.comparison import TYPICAL_DISTANCE, Comparison
from paraph.methods.elastic.description import Descriptions
from paraph.methods.elastic.outline import LENGTH_TRAIT
from paraph.networks import network

# A turn gives a forger a second try, which costs some of the log odds. A signature that lay on its side or upside down
# had no real first try, and pays only for the choice of its exact angle.
TILT_COST, TURN_COST = 1.4, 0.3
LARGEST_TILT = np.radians(45)
CLOSEST = 0.01  # keeps the logarithm of a copy's distance finite
WIDEST_SPREAD = 1.4 * TYPICAL_DISTANCE  # references that vary more than this excuse no more


class Verdict(NamedTuple):
    log_odds: float  # natural, of genuine against forged, before calibration
    opinions: Floats  # one for each window
    weights: Floats  # one for each window, summing to 1


def judge(comparison: Comparison, references: Descriptions, usual: Floats) -> Verdict:
    """`usual` is references x windows, from the pairwise learning."""
    assert references.traits is not None
    each = np.arange(len(usual))[:, None]
    inputs = {
        "windows": comparison.signature.windows,
        "traits": comparison.signature.traits,
        "matches": references.windows[each, comparison.matches][None],
        "usual": usual[each, comparison.matches][None].astype(np.float32),
        "their_traits": references.traits[None],
        "is_usable": np.ones((1, len(usual)), np.float32),
    }
    [verdict], [opinions], [weights] = network("judge").run(None, inputs)
    cost = TURN_COST if abs(comparison.angle) > LARGEST_TILT else TILT_COST if comparison.angle else 0
    return Verdict(float(verdict) - cost, opinions, weights)


def features_of(comparison: Comparison, references: Descriptions, usual: Floats) -> Floats:
    """What the calibration sees: the verdict, the signature's complexity, and its distance beside the signer's own.

    A short outline is easy to imitate, so a verdict on it counts for less.
    """
    assert references.traits is not None
    log_odds, length = judge(comparison, references, usual).log_odds, references.traits[:, LENGTH_TRAIT].mean()
    spread = min(usual.mean(dtype=float) or TYPICAL_DISTANCE, WIDEST_SPREAD)
    distances = np.log([comparison.distances.mean(dtype=float) + CLOSEST, spread])
    return np.array([log_odds, length, length * log_odds, *distances])
