"""The pairwise learning: every sample of an enrolment is compared with every other."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from paraph.arrays import Floats
from paraph.methods.elastic.bearings import likely_turns, moments_of
from paraph.methods.elastic.comparison import TYPICAL_DISTANCE, Case, Comparison, compare
from paraph.methods.elastic.description import FIRST, MEMBERS, Descriptions, describe
from paraph.methods.elastic.outline import Outline
from paraph.methods.elastic.sliding import best_matches

LEAST_TURN = np.radians(12)  # a smaller tilt between samples is the signer's own variation
LEAST_SPREAD = 0.5 * TYPICAL_DISTANCE  # about 1 real pair in 100 lies nearer, so no references may claim less


class EachOther:
    """Samples are named by their places in the list."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        self.outlines = _at_one_angle(outlines)
        self.members = [Pairs(self.outlines, member) for member in MEMBERS]

    def cases(self, sample: int, references: Sequence[int]) -> Iterator[Case]:
        return (pairs.case(sample, references) for pairs in self.members)


class Pairs:
    """The pairs as one member sees them. They are matched when they are first needed."""

    def __init__(self, outlines: Sequence[Outline], member: int) -> None:
        self._outlines, self._member = outlines, member

    @cached_property
    def descriptions(self) -> Descriptions:
        return Descriptions.join([describe(outline, self._member) for outline in self._outlines])

    @cached_property
    def distances(self) -> Floats:
        """(samples, samples): from each row's windows to their matches in each column."""
        return self._matched[1].mean(axis=2)

    def usual_costs(self, references: Sequence[int]) -> Floats:
        """(references, windows): what each window costs in the other references, on average. 0 for a single one."""
        among = np.ix_(references, references)
        costs = self._matched[1][among] + (LEAST_SPREAD - self.distances[among]).clip(min=0)[..., None]
        others = ~np.eye(len(references), dtype=bool)[..., None]
        return (costs.sum(axis=1, where=others) / max(len(references) - 1, 1)).astype(np.float16)

    def case(self, sample: int, references: Sequence[int]) -> Case:
        outline, matches = self._outlines[sample], self._matched[0][sample, references]
        comparison = Comparison(outline, describe(outline, self._member), matches, self.distances[sample, references])
        return Case(self._member, comparison, self.descriptions.among(references), self.usual_costs(references))

    @cached_property
    def _matched(self) -> list[Floats]:
        """The matches and their costs, each (samples, samples, windows)."""
        by_sample = [best_matches(windows, self.descriptions.keys) for windows in self.descriptions.windows]
        return [np.array(part) for part in zip(*by_sample, strict=True)]


def _at_one_angle(outlines: Sequence[Outline]) -> list[Outline]:
    """Samples that were captured sideways or tilted are turned to the one that most of the others resemble."""
    moments = np.array([moments_of(outline) for outline in outlines])
    central = int((moments @ moments.sum(axis=0).conj()).real.round(4).argmax())
    return [
        compare(outline, describe(outlines[central], FIRST), moments[central], LEAST_TURN).outline
        if likely_turns(own, moments[central], LEAST_TURN)
        else outline
        for outline, own in zip(outlines, moments, strict=True)
    ]
