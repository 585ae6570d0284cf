"""Topaz's SigString, neither compressed nor encrypted: lines of numbers, written in hexadecimal."""

import re

import numpy as np

from paraph import limits
from paraph.errors import UnreadableError
from paraph.pen.trace import Trace

HEXADECIMAL = re.compile(r"\s*[0-9A-Fa-f]{16}[0-9A-Fa-f\s]*")


def recognises(text: str) -> bool:
    return HEXADECIMAL.fullmatch(text) is not None


def read(text: str) -> list[Trace]:
    try:
        points, strokes, *numbers = map(int, bytes.fromhex(text).rstrip(b"\0").split())
        limits.PEN_POINTS.check(points)
        places, starts = np.array(numbers[: 2 * points], float).reshape(points, 2), numbers[2 * points :]
        if len(starts) != strokes or starts != sorted(starts):
            raise ValueError
        return [Trace.of(np.split(places, starts))]
    except (ValueError, OverflowError):
        raise UnreadableError("The Topaz SigString is cut short, compressed or encrypted. Export it plain.") from None
