"""Turns features into a score: the log10 likelihood ratio of a genuine signature against a skilled forgery."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from paraph.arrays import Floats
from paraph.methods import method_named
from paraph.methods.linear import Logistic
from paraph.model_files import read_model


@dataclass(frozen=True)
class Scorer:
    method: str
    classifier: dict[str, Any]
    calibration: dict[str, Any]

    @classmethod
    def fit(
        cls, method: str, features: Floats, references: Floats, from_tablet: Floats, is_genuine: Floats, weights: Floats
    ) -> Scorer:
        classifier = method_named(method).classifier
        fitted = classifier.fit(features, is_genuine, weights)
        terms = _terms(classifier.decide(fitted, features), references, from_tablet)
        return cls(method, fitted, Logistic().fit(terms, is_genuine, weights))

    def score(self, features: Floats, references: Floats | int, from_tablet: Floats | bool) -> Floats:
        """Takes features of shape (signatures, features), and returns scores of shape (signatures,)."""
        verdicts = method_named(self.method).classifier.decide(self.classifier, features)
        return Logistic().decide(self.calibration, _terms(verdicts, references, from_tablet)) / np.log(10)

    def to_bytes(self) -> bytes:
        return json.dumps({"classifier": self.classifier, "calibration": self.calibration}).encode() + b"\n"

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()[:8]


def file_name(method: str) -> str:
    return f"{method}.scorer.json"


@cache
def shipped_scorer(method: str) -> Scorer:
    return Scorer(method, **json.loads(read_model(file_name(method))))


def _terms(verdicts: Floats, references: Floats | int, from_tablet: Floats | bool) -> Floats:
    """The inputs of the calibration, of shape (signatures, 7).

    They are the classifier's output, three properties of the enrolment, and the products of the output with those
    three. The same output is weaker evidence when there are few references, or when they come from a tablet.
    """
    terms = np.empty((len(verdicts), 7))
    terms[:, 0], terms[:, 1], terms[:, 2], terms[:, 3] = verdicts, 1 / references, references == 1, from_tablet
    terms[:, 4:] = terms[:, 1:4] * terms[:, :1]
    return terms
