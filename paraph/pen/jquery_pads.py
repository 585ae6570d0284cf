"""The JSON of three jQuery signature pads. All use canvas pixels, with y growing downward."""

from typing import Any

import numpy as np
from pydantic import BaseModel, TypeAdapter

from paraph.errors import UnreadableError
from paraph.pen.json_points import parse
from paraph.pen.trace import Trace, joined


class Axes(BaseModel):
    x: list[float]
    y: list[float]


class Lines(BaseModel):
    lines: list[list[tuple[float, float]]]


class Step(BaseModel):
    """The pen moved to (mx, my), and drew a line to (lx, ly)."""

    mx: float
    my: float
    lx: float
    ly: float


AXES, LINES, STEPS = TypeAdapter(list[Axes]), TypeAdapter(Lines), TypeAdapter(list[Step])


def read_axes(document: Any) -> list[Trace]:
    strokes = parse(AXES, document, "jSignature's")
    if any(len(stroke.x) != len(stroke.y) for stroke in strokes):
        raise UnreadableError("The JSON looks like jSignature's, but its lists of x and y do not pair up.")
    return [Trace.of(np.column_stack([stroke.x, stroke.y]) for stroke in strokes)]


def read_lines(document: Any) -> list[Trace]:
    return [Trace.of(map(np.array, parse(LINES, document, "jQuery UI Signature's").lines))]


def read_steps(document: Any) -> list[Trace]:
    steps = parse(STEPS, document, "jQuery Signature Pad's")
    return [Trace.of(joined(np.array([(step.mx, step.my), (step.lx, step.ly)]) for step in steps))]
