"""Sections 2.3 to 2.5 of the paper: the references' distances from each other normalise a signature's distances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.arrays import Floats
from paraph.enrollment.specimens import Specimen
from paraph.ink.ink import Ink
from paraph.methods.method import Patch
from paraph.methods.radon.alignment import align
from paraph.methods.radon.transform import observations
from paraph.packing import packable

# The distance between two signatures of a typical signer. It is used where there is only one reference.
TYPICAL_DISTANCE = 4.5


@packable("radon.references")
@dataclass(frozen=True, eq=False)
class ReferenceSet:
    sequences: Floats  # shape (references, ANGLES, LENGTH)
    d_min: float  # the mean distance from a reference to its nearest neighbour
    d_max: float  # the mean distance from a reference to its farthest neighbour


class RadonMatcher:
    def learn(self, references: Sequence[Specimen]) -> ReferenceSet:
        sequences = np.array([observations(reference.ink.mask) for reference in references])
        if len(sequences) == 1:
            return ReferenceSet(sequences.astype(np.float16), TYPICAL_DISTANCE, TYPICAL_DISTANCE)
        pairs = np.array(
            [align(one, np.delete(sequences, place, axis=0)).mean(axis=1) for place, one in enumerate(sequences)]
        )
        return ReferenceSet(sequences.astype(np.float16), pairs.min(axis=1).mean(), pairs.max(axis=1).mean())

    def refresh(self, learned: ReferenceSet) -> ReferenceSet:
        return learned

    def fingerprint(self) -> str:
        return "radon-1"

    def preprocess(self, ink: Ink) -> Floats:
        return observations(ink.mask)

    def overlay(self, learned: ReferenceSet, prepared: Floats) -> Floats:
        return align(prepared, learned.sequences.astype(np.float32)).mean(axis=1)

    def extract(self, learned: ReferenceSet, overlaid: Floats) -> Floats:
        """Equations 3 and 4. The paper prints the first one twice, and the second must be d_min / p_min."""
        p_min, p_max = max(overlaid.min(), learned.d_min / 4, 1e-6), max(overlaid.max(), learned.d_max / 4, 1e-6)
        return np.array([learned.d_max / p_max, learned.d_min / p_min])

    def explain(self, learned: ReferenceSet, ink: Ink) -> list[Patch]:
        """Each projection covers the whole signature, so there is only one patch."""
        height, width = ink.mask.shape
        nearest = self.overlay(learned, self.preprocess(ink)).min()
        return [Patch(np.array([(0, 0), (width, 0), (width, height), (0, height)]), nearest / max(learned.d_min, 1e-6))]
