"""Reads the specimens in a pen file or on a scan."""

from paraph.enrollment.cutouts import cutouts_in, specimens_of
from paraph.enrollment.specimens import Specimen
from paraph.finding.signatures import signatures_in
from paraph.ink.drawing import draw_ink
from paraph.ink.lifting import lift_ink
from paraph.pen import Trace, read_traces
from paraph.pen.smoothing import trace_skeleton
from paraph.scans import is_scan
from paraph.sources import Source, load
from paraph.units import WORKING_DPI


def read_specimens(source: Source) -> list[Specimen | None]:
    """One entry for each sample in the file: None where it holds no signature."""
    content = load(source)
    if isinstance(content, bytes) and not is_scan(content):
        traces, cut = read_traces(content), specimens_of(cutouts_in(content))
        return [cut.get(place) or from_trace(trace) for place, trace in enumerate(traces)]
    return [Specimen(ink) for ink in signatures_in(content)] or [None]


def from_trace(trace: Trace) -> Specimen | None:
    skeleton = trace_skeleton(trace)
    if skeleton is None:
        return None
    ink = draw_ink(skeleton.strokes, WORKING_DPI if skeleton.is_true_size else None)
    if lift_ink(ink.darkness) is None:
        return None
    return Specimen(ink, [stroke[:, :2] - (ink.box.x, ink.box.y) for stroke in skeleton.strokes], is_scanned=False)
