"""The paper's two classifiers, over the seven features' distances. Neither has anything to fit."""

from typing import Any

import numpy as np

from paraph.arrays import Floats

VOTES_NEEDED = 5
# A local feature stands for dozens of windows, so it outweighs a global one.
WEIGHTS = np.array([1, 1, 1, 1, 1, 4, 4])


class _Unfitted:
    def fit(self, features: Floats, is_genuine: Floats, weights: Floats) -> dict[str, Any]:
        return {}


class SummedDistance(_Unfitted):
    def decide(self, fitted: dict[str, Any], features: Floats) -> Floats:
        return -np.log(features @ WEIGHTS + 1)


class Vote(_Unfitted):
    """Each feature within a tolerance casts a vote. The score is the least tolerance that wins five of the seven."""

    def decide(self, fitted: dict[str, Any], features: Floats) -> Floats:
        return -np.log(np.sort(features, axis=1)[:, VOTES_NEEDED - 1] + 0.1)
