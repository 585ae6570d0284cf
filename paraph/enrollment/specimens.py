"""The samples that a signer gives at enrolment, whether from a tablet or from paper."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2

from paraph.arrays import Floats
from paraph.ink.ink import Ink


@dataclass(frozen=True, eq=False)
class Specimen:
    """One signature that was given for enrolment."""

    ink: Ink  # from the scan, or else rendered from the trace
    strokes: list[Floats] | None = None  # from a tablet: each of shape (points, 2), in the ink's pixels
    is_scanned: bool = True


def one_act(trace: Specimen, scan: Specimen) -> Specimen:
    """Merges a trace and a scan of the same signing act. The strokes are moved and scaled to lie on the scan's ink."""
    assert trace.strokes is not None
    drawn, scanned = (cv2.findNonZero(specimen.ink.mask).reshape(-1, 2) for specimen in (trace, scan))
    scale = scanned.std(axis=0) / drawn.std(axis=0)
    return Specimen(
        scan.ink, [(stroke - drawn.mean(axis=0)) * scale + scanned.mean(axis=0) for stroke in trace.strokes]
    )


def are_from_tablet(specimens: Sequence[Specimen]) -> bool:
    """True if at least half of them were never on paper."""
    return 2 * sum(specimen.is_scanned for specimen in specimens) <= len(specimens)
