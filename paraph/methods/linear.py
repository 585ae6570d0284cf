"""Classifiers that are a weighted sum. They are fitted by scikit-learn, and need only NumPy afterwards."""

from typing import Any

from paraph.arrays import Floats


class Linear:
    def decide(self, fitted: dict[str, Any], features: Floats) -> Floats:
        return features @ fitted["weights"] + fitted["bias"]

    @staticmethod
    def stored(model: Any) -> dict[str, Any]:
        return {"weights": model.coef_[0].round(6).tolist(), "bias": round(float(model.intercept_[0]), 6)}


class Logistic(Linear):
    """With classes of equal weight, its output is the natural log of the likelihood ratio."""

    def fit(self, features: Floats, is_genuine: Floats, weights: Floats) -> dict[str, Any]:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(C=10_000 / weights.sum(), solver="newton-cholesky")
        return self.stored(model.fit(features, is_genuine, sample_weight=weights))
