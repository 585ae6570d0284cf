"""The samples that a signer gives at enrolment, whether from a tablet or from paper."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2

from paraph.arrays import Floats
from paraph.finding.signatures import signatures_in
from paraph.ink.drawing import draw_ink
from paraph.ink.ink import Ink
from paraph.ink.lifting import lift_ink
from paraph.pen import Trace, read_traces
from paraph.pen.smoothing import trace_skeleton
from paraph.scans import is_scan
from paraph.sources import Source, load
from paraph.units import WORKING_DPI


@dataclass(frozen=True, eq=False)
class Specimen:
    """One signing act."""

    ink: Ink  # as scanned, or else drawn from the trace
    strokes: list[Floats] | None = None  # the pen's path in the ink's pixels, where a tablet saw it
    is_scanned: bool = True


def read_specimens(source: Source) -> list[Specimen | None]:
    """One entry for each sample in the file: None where it holds no signature."""
    content = load(source)
    if isinstance(content, bytes) and not is_scan(content):
        return [from_trace(trace) for trace in read_traces(content)]
    return [Specimen(ink) for ink in signatures_in(content)] or [None]


def from_trace(trace: Trace) -> Specimen | None:
    skeleton = trace_skeleton(trace)
    if skeleton is None:
        return None
    ink = draw_ink(skeleton.strokes, WORKING_DPI if skeleton.is_true_size else None)
    if lift_ink(ink.darkness) is None:
        return None
    return Specimen(ink, [stroke[:, :2] - (ink.box.x, ink.box.y) for stroke in skeleton.strokes], is_scanned=False)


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
