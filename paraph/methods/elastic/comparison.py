"""Lays a signature over references: turns it to their angle, and slides each window to its best match in each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from paraph.arrays import Floats, Indices
from paraph.methods.elastic.bearings import likely_turns, moments_of
from paraph.methods.elastic.description import Descriptions, describe
from paraph.methods.elastic.outline import Outline
from paraph.methods.elastic.sliding import best_matches
from paraph.packing import packable

# A smaller tilt is the signer's own. It is evidence, and stays.
LEAST_TURN, LEAST_TURN_OF_REFERENCE = np.radians(5), np.radians(12)
WORTH_TURNING = 0.9  # the distance after a turn, as a share of that before
TYPICAL_DISTANCE = 0.12  # between two signing acts of one writer
LEAST_SPREAD = 0.6 * TYPICAL_DISTANCE  # 1 real pair in 100 lies nearer, so no set of references may claim less


@packable("elastic.comparison")
@dataclass(frozen=True, eq=False)
class Comparison:
    signature: Descriptions
    matches: Indices  # references x windows: the place of each window's best match
    distances: Floats  # for each reference, the windows' mean squared distance to their matches
    angle: float = 0.0  # by which the signature was turned

    def among(self, references: Sequence[int]) -> Comparison:
        return replace(self, matches=self.matches[references], distances=self.distances[references])


def compare(outline: Outline, references: Descriptions, moments: Floats, least_turn: float = LEAST_TURN) -> Comparison:
    """As the signature lies, or turned to the angle of the references' `moments` where that fits clearly better."""
    as_it_lies = _slid(describe(outline), references)
    angles = likely_turns(moments_of(outline), moments, least_turn)
    turned = [_slid(describe(outline.turned(angle)), references, angle) for angle in angles]
    return min([as_it_lies, *turned], key=lambda one: one.distances.mean() * (1 if one.angle else WORTH_TURNING))


@dataclass(frozen=True, eq=False)
class EachOther:
    """The pairwise learning: every sample of an enrolment compared with every other."""

    descriptions: Descriptions
    moments: Floats  # samples x moments
    comparisons: list[Comparison]
    costs: Floats  # samples x samples x windows

    @classmethod
    def of(cls, outlines: Sequence[Outline]) -> EachOther:
        outlines = _at_one_angle(outlines)
        parts = [describe(outline) for outline in outlines]
        joined = Descriptions.join(parts)
        by_sample = [best_matches(part.windows, joined.windows) for part in parts]  # all at once would take much memory
        matches, costs = map(np.concatenate, zip(*by_sample, strict=True))
        comparisons = list(map(Comparison, parts, matches, costs.mean(axis=2), strict=True))
        return cls(joined, np.array([moments_of(outline) for outline in outlines]), comparisons, costs)

    def usual_costs(self, references: Sequence[int]) -> Floats:
        """References x windows: what each window costs in the other references, on average. 0 for a single one."""
        costs = self.costs[np.ix_(references, references)]
        costs = costs + (LEAST_SPREAD - costs.mean(axis=2, keepdims=True)).clip(min=0)
        others = ~np.eye(len(references), dtype=bool)[..., None]
        return (costs.sum(axis=1, where=others) / max(len(references) - 1, 1)).astype(np.float16)


def _slid(signature: Descriptions, references: Descriptions, angle: float = 0.0) -> Comparison:
    [matches], [costs] = best_matches(signature.windows, references.windows)
    return Comparison(signature, matches.astype(np.int16), costs.mean(axis=1), angle)


def _at_one_angle(outlines: Sequence[Outline]) -> list[Outline]:
    """Samples that were captured sideways or tilted are turned to the one that most of the others resemble."""
    moments = np.array([moments_of(outline) for outline in outlines])
    central = int((moments @ moments.sum(axis=0).conj()).real.round(4).argmax())
    turned = list(outlines)
    for place, outline in enumerate(outlines):
        if likely_turns(moments[place], moments[central], LEAST_TURN_OF_REFERENCE):
            angle = compare(outline, describe(outlines[central]), moments[central], LEAST_TURN_OF_REFERENCE).angle
            turned[place] = outline.turned(angle) if angle else outline
    return turned
