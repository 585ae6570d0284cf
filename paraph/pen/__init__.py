"""Reading what a tablet recorded."""

import io

from paraph import limits
from paraph.errors import UnreadableError
from paraph.pen import columns, inkml, iso, jsignature, named_columns, session, signature_pad, topaz, unipen, wacom
from paraph.pen.trace import Trace

__all__ = ["Trace", "read_traces"]

BINARY_FORMATS = (wacom, iso)
TEXT_FORMATS = (session, signature_pad, inkml, unipen, named_columns, jsignature, topaz, columns)


def read_traces(content: bytes) -> list[Trace]:
    """Every sample in a pen file, whose format follows from its content."""
    limits.PEN_BYTES.check(len(content))
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read()
    for formats, given in ((BINARY_FORMATS, content), (TEXT_FORMATS, text)):
        for pen_format in formats:
            if pen_format.recognises(given):
                traces: list[Trace] = pen_format.read(given)
                return traces
    raise UnreadableError(
        "The file is neither a scan nor a pen file in a known format: Wacom UIM, ISO 19794-7, or, in UTF-8, a paraph "
        "session, InkML, signature_pad, jSignature, Topaz, UNIPEN, CSV with columns x and y, or a SigComp or SVC table."
    )
