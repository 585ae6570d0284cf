"""Documents that need several signers, each with a signature of their own."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from paraph import steps
from paraph.results import Decision, Result
from paraph.template import Template

STANDING = {Decision.ACCEPT: 1e6, Decision.REVIEW: 1e3, Decision.REJECT: 0}
ONE_HAND = "One of the signatures also matches another of the signers, so one person may have signed for both."


@dataclass(frozen=True)
class Pairing:
    """An assignment of a document's signatures to its holders, in which no signature serves two of them."""

    results: dict[str, list[Result]]  # for each enrolled holder, one for each signature
    places: dict[str, int]  # for each needed holder, the index of their signature
    need: int
    unsigned: Result

    @classmethod
    def of(cls, templates: Mapping[str, Template], works: steps.Works, need: int, stricter_by: float = 0) -> Pairing:
        holders = list(templates)
        # Each further holder who could sign gives a forger one more chance, so the threshold rises accordingly.
        stricter_by += math.log10(max(len(holders) / need, 1))
        results = {holder: steps.classify(templates[holder], works[holder], stricter_by) for holder in holders}
        places = {holders[row]: column for row, column in _pair_up(list(results.values()), need)}
        return cls(results, places, need, steps.best_of(templates[holders[0]], []))

    @property
    def matched(self) -> dict[str, Result]:
        return {holder: self.results[holder][place] for holder, place in self.places.items()}

    def result(self, awaits: Sequence[str] = ()) -> Result:
        """The weakest of the needed signatures decides. `awaits` are the holders who have not enrolled."""
        if not self.places:
            return self.unsigned
        result = min(self.matched.values(), key=lambda one: (STANDING[one.decision], not one.copy_of, one.score))
        if len(self.places) < self.need:
            reason = f"It needs {self.need} signatures, and has only {len(self.places)}."
            result = replace(result, decision=Decision.REJECT, reason=reason)
        if awaits and result.decision is Decision.REJECT:
            return steps.in_doubt(result, f"{result.reason} Some of the named signers have not enrolled.")
        if result.decision is Decision.ACCEPT and self._may_be_one_hand():
            return steps.in_doubt(result, ONE_HAND)
        return result

    def _may_be_one_hand(self) -> bool:
        """True if one holder's signature also scores above 0 for another, and so is likelier theirs than a forgery."""
        pairs = permutations(self.places, 2)
        return any((self.results[holder][self.places[other]].score or 0) > 0 for holder, other in pairs)


def _pair_up(results: Sequence[Sequence[Result]], need: int) -> list[tuple[int, int]]:
    """Solves the assignment problem on results of shape (signers, signatures). Returns the best `need` index pairs."""
    worth = np.array([[STANDING[result.decision] + (result.score or 0) for result in row] for row in results])
    if worth.size == 0:
        return []
    if len(results) == 1:  # this common case avoids the slow import of SciPy
        return [(0, int(np.argmax([result.score or 0 for result in results[0]])))]
    from scipy.optimize import linear_sum_assignment

    pairs = np.column_stack(linear_sum_assignment(worth, maximize=True)).tolist()
    return sorted(map(tuple, pairs), key=lambda pair: -worth[pair])[:need]
