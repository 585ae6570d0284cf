"""The paper's two classifiers.

They take the distances of the seven features, shape (signatures, 7), and need no fitting.
"""

from typing import Any

import numpy as np

from paraph.arrays import Floats

VOTES_NEEDED = 5
# Five global features and two local ones. A local feature sums up dozens of windows, so it has more weight.
WEIGHTS = np.array([1, 1, 1, 1, 1, 4, 4])


class _Unfitted:
    def fit(self, features: Floats, is_genuine: Floats, weights: Floats) -> dict[str, Any]:
        return {}


class SummedDistance(_Unfitted):
    def decide(self, fitted: dict[str, Any], features: Floats) -> Floats:
        return -np.log(features @ WEIGHTS + 1)


class Vote(_Unfitted):
    """Each feature that lies within a tolerance votes for "genuine".

    The score falls with the smallest tolerance that would win five of the seven votes.
    """

    def decide(self, fitted: dict[str, Any], features: Floats) -> Floats:
        return -np.log(np.sort(features, axis=1)[:, VOTES_NEEDED - 1] + 0.1)
