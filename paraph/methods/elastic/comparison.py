"""Lays a signature over references: turns it to their angle, and slides each window to its best match in each."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paraph.arrays import Floats, Indices
from paraph.methods.elastic.bearings import likely_turns, moments_of
from paraph.methods.elastic.description import FIRST, Descriptions, describe
from paraph.methods.elastic.outline import Outline
from paraph.methods.elastic.sliding import best_matches
from paraph.packing import packable

TYPICAL_DISTANCE = 0.18  # between two signing acts of one writer, by the first member's descriptors
LEAST_TURN = np.radians(5)  # a smaller tilt is the signer's own. It is evidence, and stays
WORTH_TURNING = 0.9  # the distance after a turn, as a share of that before


@packable("elastic.comparison")
@dataclass(frozen=True, eq=False)
class Comparison:
    outline: Outline  # as it was compared, which is after any turn
    signature: Descriptions
    matches: Indices  # (references, windows): the place of each window's best match
    distances: Floats  # (references): the windows' mean squared distance to their matches
    angle: float = 0.0  # by which the signature was turned


class Case(NamedTuple):
    """All that one member's judge sees."""

    member: int
    comparison: Comparison
    references: Descriptions
    usual: Floats  # (references, windows), from the pairwise learning


def compare(
    outline: Outline, references: Descriptions, moments: Floats, least_turn: float = LEAST_TURN, near: float = 0
) -> Comparison:
    """The first member's comparison: as the signature lies, or turned to the references' angle if that fits better.

    A signature whose distance is under `near` already is not worth turning.
    """
    as_it_lies = slid(outline, references, FIRST)
    if as_it_lies.distances.mean() < near:
        return as_it_lies
    angles = likely_turns(moments_of(outline), moments, least_turn)
    turned = [slid(outline.turned(angle), references, FIRST, angle) for angle in angles]
    return min([as_it_lies, *turned], key=lambda one: one.distances.mean() * (1 if one.angle else WORTH_TURNING))


def slid(outline: Outline, references: Descriptions, member: int, angle: float = 0.0) -> Comparison:
    signature = describe(outline, member)
    matches, costs = best_matches(signature.windows[0], references.keys)
    return Comparison(outline, signature, matches, costs.mean(axis=1), angle)
