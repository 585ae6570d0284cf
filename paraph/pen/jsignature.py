"""jSignature's base30 strings. Each stroke is a list of x and a list of y, both delta-encoded."""

import re
import string

import numpy as np

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.pen.trace import Trace

BASE = 30
# A digit from the second 30 continues the previous number.
DIGITS = string.digits + string.ascii_lowercase + string.ascii_uppercase
LONGEST_NUMBER = 6
LAYOUT = re.compile(r"[0-9a-zA-Z]*_\w*", re.ASCII)
NUMBER = re.compile(r"([YZ]?)([0-9a-t][u-zA-X]*)")


def recognises(text: str) -> bool:
    return LAYOUT.fullmatch(text.strip()) is not None


def read(text: str) -> list[Trace]:
    lists = text.strip().split("_")
    limits.PEN_STROKES.check(len(lists) // 2)
    limits.PEN_POINTS.check(len(text) // (2 * LONGEST_NUMBER))
    xs, ys = [_places(one) for one in lists[::2]], [_places(one) for one in lists[1::2]]
    if list(map(len, xs)) != list(map(len, ys)):
        raise UnreadableError("The jSignature string is cut short or damaged: its lists of x and y do not pair up.")
    return [Trace.of(map(np.column_stack, zip(xs, ys, strict=True)))]


def _places(encoded: str) -> Floats:
    sign, steps = 1, []
    for mark, digits in NUMBER.findall(encoded):
        if len(digits) > LONGEST_NUMBER:
            raise UnreadableError("The jSignature string is damaged: it holds a number larger than any canvas.")
        sign = {"Y": 1, "Z": -1}.get(mark, sign)
        steps.append(sign * int("".join(DIGITS[DIGITS.index(digit) % BASE] for digit in digits), BASE))
    return np.cumsum(steps, dtype=float)
