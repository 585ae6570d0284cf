"""Reads pen files, which hold the strokes that a tablet recorded. Each format has a module."""

import io

from paraph import limits
from paraph.data_urls import unwrapped
from paraph.errors import UnreadableError
from paraph.pen import columns, iso, jsignature, json_files, named_columns, topaz, unipen, wacom, xml_files
from paraph.pen.trace import Trace

__all__ = ["Trace", "read_traces"]

BINARY_FORMATS = (wacom, iso)
TEXT_FORMATS = (json_files, xml_files, unipen, named_columns, jsignature, topaz, columns)


def read_traces(content: bytes) -> list[Trace]:
    """Reads every sample in a pen file. The format is detected from the content."""
    limits.PEN_BYTES.check(len(content))
    text = io.TextIOWrapper(io.BytesIO(unwrapped(content)), "utf-8-sig", errors="replace").read()
    for formats, given in ((BINARY_FORMATS, content), (TEXT_FORMATS, text)):
        for pen_format in formats:
            if pen_format.recognises(given):
                traces: list[Trace] = pen_format.read(given)
                return traces
    raise UnreadableError(
        "The file is neither a scan nor a pen file in a known format: Wacom UIM, ISO 19794-7, or, in UTF-8, a paraph "
        "session, InkML, SVG, a web pad's JSON, jSignature, Topaz, UNIPEN, CSV with columns x and y, or a SigComp or "
        "SVC table."
    )
