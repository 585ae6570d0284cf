"""Runs one member's judge on its comparison."""

from typing import NamedTuple

import numpy as np

from paraph.arrays import Floats
from paraph.methods.elastic.comparison import Case
from paraph.methods.elastic.description import IN_A_MIRROR
from paraph.networks import network


class Verdict(NamedTuple):
    log_odds: float  # natural, of genuine against forged, before calibration
    shares: Floats  # (windows): each window's weighted opinion, along the outline. Their sum is the log odds


def judge(case: Case) -> Verdict:
    member, comparison, references, usual = case
    assert references.traits is not None
    rows = comparison.matches + np.arange(0, usual.size, usual.shape[1])[:, None]  # among all references' windows
    inputs = {
        "windows": comparison.signature.windows,
        "traits": comparison.signature.traits,
        "matches": references.windows.reshape(usual.size, -1).take(rows[None], axis=0),
        "usual": usual.take(rows[None]).astype(np.float32),
        "their_traits": references.traits[None],
        "is_usable": np.ones((1, len(usual)), np.float32),
    }
    [log_odds], [opinions], [weights] = network(f"judge-{member}").run(None, inputs)
    shares = opinions * weights
    return Verdict(float(log_odds), shares[::-1] if member == IN_A_MIRROR else shares)
