"""The whitespace-separated layouts of the public signature competitions. In all of them y grows upward."""

import re

import numpy as np

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.pen.trace import Trace, check_finite, split_at_lifts

SIGCOMP_MM_PER_UNIT = 0.01
ROW_OF_NUMBERS = re.compile(r"^[ \t]*[-+.\d]+([ \t]+[-+.\deE]+){2,}[ \t]*$", re.MULTILINE)


def recognises(text: str) -> bool:
    return ROW_OF_NUMBERS.search(text[:300]) is not None


def read(text: str) -> list[Trace]:
    limits.PEN_POINTS.check(text.strip().count("\n"))
    lines = [(number, line.split()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    header = lines.pop(0)[1] if len(lines[0][1]) < 3 else []
    rows = _table(lines) * np.array([1, -1] + [1] * (len(lines[0][1]) - 2))
    if header and header[-1].isdecimal() and len(rows) < float(header[-1]):
        raise UnreadableError(f"The pen file is cut short: it announces {header[-1]} rows and has {len(rows)}.")
    match len(header), rows.shape[1]:
        case (0, 3) | (2, 5):
            return [Trace.of(split_at_lifts(rows[:, :3], rows[:, 2] > 0), SIGCOMP_MM_PER_UNIT)]
        case (1, 4) | (1, 7):
            points = rows[:, [0, 1, 6] if rows.shape[1] == 7 else [0, 1]]
            return [Trace.of(np.split(points, np.flatnonzero(rows[:, 3] % 2 == 0)))]
    raise UnreadableError(
        f"A table of {rows.shape[1]} columns with this first line is none of the known pen layouts "
        "(SigComp2011, SigComp2009, SVC2004)."
    )


def _table(lines: list[tuple[int, list[str]]]) -> Floats:
    rows = np.empty((len(lines), len(lines[0][1])))
    for row, (number, values) in zip(rows, lines, strict=True):
        if len(values) != len(row):
            raise UnreadableError(f"Line {number} of the pen file has {len(values)} values, and others {len(row)}.")
        try:
            row[:] = [float(value) for value in values]
        except ValueError:
            raise UnreadableError(f"Line {number} of the pen file holds something other than numbers.") from None
    check_finite([rows])
    return rows
