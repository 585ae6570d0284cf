"""Pen files in JSON. The formats are told apart by their structure."""

import json

from paraph import limits
from paraph.errors import UnreadableError
from paraph.pen import jquery_pads, session, signature_pad
from paraph.pen.trace import Trace


def recognises(text: str) -> bool:
    return text.lstrip().startswith(("{", "["))


def read(text: str) -> list[Trace]:
    if '"paraph-session"' not in text:  # a session may hold several samples, and so more points
        limits.PEN_POINTS.check(max(text.count("{"), text.count("[")) - limits.PEN_STROKES.most)
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno:,}, column {error.colno:,}"
        raise UnreadableError(f"The JSON is cut short or damaged, at {place}.") from None
    except ValueError, RecursionError:
        raise UnreadableError("The JSON is damaged: it is nested too deeply, or holds an endless number.") from None
    match document:
        case {"format": "paraph-session"} | {"samples": [{"strokes": _}, *_]}:
            return session.read(document)
        case [] | [{"points": _}, *_] | [[] | [{"x": _}, *_], *_]:
            return signature_pad.read(document)
        case [{"x": list()}, *_]:
            return jquery_pads.read_axes(document)
        case {"lines": [] | [list(), *_]}:
            return jquery_pads.read_lines(document)
        case [{"lx": _}, *_]:
            return jquery_pads.read_steps(document)
    raise UnreadableError(
        "The file is JSON, but in no known pen format. paraph reads its own session, and the data of signature_pad, "
        "jSignature, jQuery UI Signature and jQuery Signature Pad."
    )
