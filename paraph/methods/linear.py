"""Linear classifiers. scikit-learn fits them, and applying them needs only NumPy."""

from typing import Any

from paraph.arrays import Floats
from paraph.errors import ConfigurationError


class Linear:
    def decide(self, fitted: dict[str, Any], features: Floats) -> Floats:
        if features.shape[-1] != len(fitted["weights"]):
            raise ConfigurationError("A scorer in PARAPH_MODELS is from an earlier paraph. Train those models again.")
        return features @ fitted["weights"] + fitted["bias"]

    @staticmethod
    def stored(model: Any) -> dict[str, Any]:
        return {"weights": model.coef_[0].round(6).tolist(), "bias": round(float(model.intercept_[0]), 6)}


class Logistic(Linear):
    """Logistic regression.

    When both classes have equal weight, its output is the natural log of the likelihood ratio.
    """

    def fit(self, features: Floats, is_genuine: Floats, weights: Floats) -> dict[str, Any]:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(alpha=weights.sum() / 10_000, solver="newton-cholesky")
        return self.stored(model.fit(features, is_genuine, sample_weight=weights))
