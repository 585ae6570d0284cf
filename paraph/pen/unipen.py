"""UNIPEN 1.0: keywords that begin with a dot, each followed by its text. The file is one sample, with y upward."""

import re

import numpy as np

from paraph import limits
from paraph.errors import UnreadableError
from paraph.pen.trace import Trace
from paraph.units import MM_PER_INCH

KEYWORD = re.compile(r"^[ \t]*\.([A-Z_]+)", re.MULTILINE)


def recognises(text: str) -> bool:
    return KEYWORD.match(text.lstrip()) is not None


def read(text: str) -> list[Trace]:
    _, *parts = KEYWORD.split(text)
    entries = list(zip(parts[::2], map(str.split, parts[1::2]), strict=True))
    header, runs = dict(entries), [values for keyword, values in entries if keyword == "PEN_DOWN"]
    limits.PEN_STROKES.check(len(runs))
    names = header.get("COORD", ["X", "Y"])
    try:
        columns = [names.index("X"), names.index("Y"), *([names.index("P")] if "P" in names else [])]
        across, down = (_points_per_mm(header, axis) for axis in "XY")
        scale = np.array([1 / across, -1 / down, 1] if across and down else [1, -1, 1])[: len(columns)]
        strokes = [np.array(run, float).reshape(-1, len(names))[:, columns] * scale for run in runs]
    except ValueError, IndexError:
        raise UnreadableError("The UNIPEN file is cut short, or its numbers do not fit its .COORD line.") from None
    return [Trace.of(strokes, 1.0 if across and down else None)]


def _points_per_mm(header: dict[str, list[str]], axis: str) -> float:
    if per_inch := header.get(f"{axis}_POINTS_PER_INCH"):
        return float(per_inch[0]) / MM_PER_INCH
    return float(header.get(f"{axis}_POINTS_PER_MM", ["0"])[0])
