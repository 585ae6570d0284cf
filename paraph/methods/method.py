"""What every method provides. The chain, the library and the command line all call these same steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from paraph.arrays import Floats
from paraph.enrollment.specimens import Specimen
from paraph.ink.ink import Ink

Learned = TypeVar("Learned")
Prepared = TypeVar("Prepared")
Overlaid = TypeVar("Overlaid")


@dataclass(frozen=True, eq=False)
class Patch:
    """A part of the comparison, for a person to look at."""

    outline: Floats  # corners (x, y) in the ink's pixels
    deviation: float  # 1 is as far off as this signer usually is


class Matcher(Protocol[Learned, Prepared, Overlaid]):
    """Measures how a signature differs from a signer's references. All three types must be packable."""

    def learn(self, references: Sequence[Specimen]) -> Learned:
        """The pairwise learning."""

    def refresh(self, learned: Learned) -> Learned:
        """Brings what was stored up to date with the installed models."""

    def fingerprint(self) -> str:
        """Changes whenever the same ink would give other features."""

    def preprocess(self, ink: Ink) -> Prepared:
        """All that can be done without knowing the signer."""

    def overlay(self, learned: Learned, prepared: Prepared) -> Overlaid: ...

    def extract(self, learned: Learned, overlaid: Overlaid) -> Floats: ...

    def explain(self, learned: Learned, ink: Ink) -> list[Patch]: ...


class Classifier(Protocol):
    """Turns rows of features into one number each, higher for genuine. What it learns is plain data."""

    def fit(self, features: Floats, is_genuine: Floats, weights: Floats) -> dict[str, Any]: ...

    def decide(self, fitted: dict[str, Any], features: Floats) -> Floats: ...


@dataclass(frozen=True)
class Method:
    name: str
    matcher: Matcher[Any, Any, Any]
    classifier: Classifier
