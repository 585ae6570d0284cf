"""The samples that a signer gives at enrolment, whether from a tablet or from paper."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2

from paraph.arrays import Floats
from paraph.ink.ink import Ink


@dataclass(frozen=True, eq=False)
class Specimen:
    """One signing act."""

    ink: Ink  # as scanned, or else drawn from the trace
    strokes: list[Floats] | None = None  # the pen's path in the ink's pixels, where a tablet saw it
    is_scanned: bool = True


def one_act(trace: Specimen, scan: Specimen) -> Specimen:
    """The scan's ink with the trace's strokes laid on it, by their centres and sizes."""
    assert trace.strokes is not None
    drawn, scanned = (cv2.findNonZero(specimen.ink.mask).reshape(-1, 2) for specimen in (trace, scan))
    scale = scanned.std(axis=0) / drawn.std(axis=0)
    return Specimen(
        scan.ink, [(stroke - drawn.mean(axis=0)) * scale + scanned.mean(axis=0) for stroke in trace.strokes]
    )


def are_from_tablet(specimens: Sequence[Specimen]) -> bool:
    return 2 * sum(specimen.is_scanned for specimen in specimens) <= len(specimens)
