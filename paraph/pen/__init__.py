"""Reading what a tablet recorded."""

import io

from paraph import limits
from paraph.errors import UnreadableError
from paraph.pen import columns, inkml, jsignature, session, signature_pad, topaz, unipen
from paraph.pen.trace import Trace

__all__ = ["Trace", "read_traces"]

FORMATS = (session, signature_pad, inkml, unipen, jsignature, topaz, columns)


def read_traces(content: bytes) -> list[Trace]:
    """Every sample in a pen file, whose format follows from its content."""
    limits.PEN_BYTES.check(len(content))
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read()
    for pen_format in FORMATS:
        if pen_format.recognises(text):
            traces: list[Trace] = pen_format.read(text)
            return traces
    raise UnreadableError(
        "The file is neither an image nor a pen file in a known format "
        "(a paraph session, InkML, signature_pad, jSignature, Topaz, UNIPEN, or a SigComp or SVC table, each in UTF-8)."
    )
