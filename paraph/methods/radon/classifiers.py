"""Section 2.4 of the paper: scikit-learn's SVM and KNN on the two normalised distances. No pickle is stored."""

from typing import Any

import numpy as np

from paraph.arrays import Floats
from paraph.methods.linear import Linear

EXAMPLES = 1500  # training examples drawn from each class
NEIGHBOURS = 75


class SupportVectors(Linear):
    def fit(self, features: Floats, is_genuine: Floats, weights: Floats) -> dict[str, Any]:
        from sklearn.svm import SVC

        return self.stored(SVC(kernel="linear").fit(*_balanced(features, is_genuine, weights)))


class NearestNeighbours:
    _model: tuple[dict[str, Any], Any] | None = None

    def fit(self, features: Floats, is_genuine: Floats, weights: Floats) -> dict[str, Any]:
        examples, labels = _balanced(features, is_genuine, weights)
        return {"genuine": examples[labels].round(3).tolist(), "forged": examples[~labels].round(3).tolist()}

    def decide(self, fitted: dict[str, Any], features: Floats) -> Floats:
        """The log odds of the neighbours' vote."""
        share = self._restored(fitted).predict_proba(features)[:, 1]
        return np.log((share * NEIGHBOURS + 0.5) / ((1 - share) * NEIGHBOURS + 0.5))

    def _restored(self, fitted: dict[str, Any]) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        if self._model is None or self._model[0] is not fitted:
            labels = [True] * len(fitted["genuine"]) + [False] * len(fitted["forged"])
            self._model = fitted, KNeighborsClassifier(NEIGHBOURS).fit(fitted["genuine"] + fitted["forged"], labels)
        return self._model[1]


def _balanced(features: Floats, is_genuine: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Draws EXAMPLES of each class, with replacement and in proportion to their weights."""
    rng = np.random.default_rng(0)
    chances = [weights * side / (weights @ side) for side in (is_genuine, ~is_genuine)]
    chosen = np.concatenate([rng.choice(len(features), EXAMPLES, p=chance) for chance in chances])
    return features[chosen], is_genuine[chosen]
