"""Topaz's SigString. It is hexadecimal, and encodes lines of decimal numbers or, in compression mode 1, deltas."""

import re
import struct

import numpy as np

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.pen.trace import Trace

HEXADECIMAL = re.compile(r"\s*[0-9A-Fa-f]{16}[0-9A-Fa-f\s]*")
PLAIN = re.compile(rb"\d+\s+\d+\s")
STROKE_HEAD = struct.Struct("<3H")  # the stroke's number of points, and its first x and y
LARGEST_PLACE, LARGEST_TURN = 8000, 100  # the largest plausible coordinate and second difference, in the pad's units


def recognises(text: str) -> bool:
    return HEXADECIMAL.fullmatch(text) is not None


def read(text: str) -> list[Trace]:
    try:
        content = bytes.fromhex("".join(text.split()))
        return [Trace.of(_plain(content) if PLAIN.match(content) else _compressed(content))]
    except ValueError, OverflowError, struct.error:
        raise UnreadableError(
            "The Topaz SigString is cut short, encrypted, or compressed in an unknown way. "
            "Export it after SetEncryptionMode(0) and SetSigCompressionMode(0)."
        ) from None


def _plain(content: bytes) -> list[Floats]:
    points, strokes, *numbers = map(int, content.rstrip(b"\0").split())
    limits.PEN_POINTS.check(points)
    places, starts = np.array(numbers[: 2 * points], float).reshape(points, 2), numbers[2 * points :]
    if len(starts) != strokes or starts != sorted(starts):
        raise ValueError
    return np.split(places, starts)


def _compressed(content: bytes) -> list[Floats]:
    """Reads compression mode 1: the number of strokes, then each stroke's header and its deltas as signed bytes.

    A trailer follows, and is ignored. Topaz does not publish this layout, so anything that does not look like a pen's
    path is refused.
    """
    strokes, start = [], 2
    for _ in range(int.from_bytes(content[:start], "little")):
        count, *first = STROKE_HEAD.unpack_from(content, start)
        if not count:
            raise ValueError
        steps = np.frombuffer(content, np.int8, 2 * (count - 1), start + STROKE_HEAD.size).reshape(-1, 2)
        stroke = np.vstack([first, steps]).cumsum(axis=0, dtype=float)
        if np.abs(stroke).max() > LARGEST_PLACE or np.abs(np.diff(stroke, 2, axis=0)).max(initial=0) > LARGEST_TURN:
            raise ValueError
        strokes.append(stroke)
        start += STROKE_HEAD.size + steps.size
    if not strokes:
        raise ValueError
    return strokes
