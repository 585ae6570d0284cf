"""What every method provides. The chain, the library and the command line all call these same steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from paraph.arrays import Floats
from paraph.enrollment.specimens import Specimen
from paraph.ink.ink import Ink


@dataclass(frozen=True, eq=False)
class Patch:
    """A region of the signature and how unusual it is, for drawing the comparison."""

    outline: Floats  # shape (corners, 2): a polygon, as x and y in the ink's pixels
    deviation: float  # 1 is this signer's usual deviation


class Matcher[Learned, Prepared, Overlaid](Protocol):
    """Measures how a signature differs from a signer's references.

    The three type parameters are stored or sent between workers, so each must be `packable`.
    """

    def learn(self, references: Sequence[Specimen]) -> Learned:
        """Compares the references with each other, and returns what the template stores."""

    def refresh(self, learned: Learned) -> Learned:
        """Recomputes whatever depends on the installed models. Returns the same object if it is up to date."""

    def fingerprint(self) -> str:
        """Identifies the method's code and models. It changes whenever the same ink would give other features."""

    def preprocess(self, ink: Ink) -> Prepared:
        """Does all the work that does not depend on the signer."""

    def overlay(self, learned: Learned, prepared: Prepared) -> Overlaid: ...

    def extract(self, learned: Learned, overlaid: Overlaid) -> Floats: ...

    def explain(self, learned: Learned, ink: Ink) -> list[Patch]: ...


class Classifier(Protocol):
    """Maps features of shape (signatures, features) to one number for each signature, which is higher for genuine ones.

    `fit` returns plain data, which is stored as JSON.
    """

    def fit(self, features: Floats, is_genuine: Floats, weights: Floats) -> dict[str, Any]: ...

    def decide(self, fitted: dict[str, Any], features: Floats) -> Floats: ...


@dataclass(frozen=True)
class Method:
    name: str
    matcher: Matcher[Any, Any, Any]
    classifier: Classifier
