"""paraph's own JSON: all the samples of one visit to a tablet. docs/formats.md describes it."""

import json
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, JsonValue, PositiveFloat, TypeAdapter

from paraph import limits
from paraph.pen.json_points import Point, parse, stroke_of
from paraph.pen.trace import Trace
from paraph.units import MM_PER_UNIT


class Sample(BaseModel):
    strokes: list[list[Point]]


class Session(BaseModel, extra="forbid"):  # or a misspelt `y_axis` would mirror the signature
    format: Literal["paraph-session"]
    version: Literal[1]
    unit: Literal["mm", "cm", "in", "pt", "px", "unknown"]
    points_per_unit: PositiveFloat = 1
    y_axis: Literal["down", "up"] = "down"
    samples: list[Sample]
    notes: JsonValue = None


SESSION = TypeAdapter(Session)


def read(document: Any) -> list[Trace]:
    session = parse(SESSION, document, "a paraph session")
    limits.SAMPLES.check(len(session.samples))
    length = MM_PER_UNIT.get(session.unit)
    sign = 1 if session.y_axis == "down" else -1
    return [
        Trace.of((stroke_of(points, sign) for points in sample.strokes), length and length / session.points_per_unit)
        for sample in session.samples
    ]


def write(traces: Sequence[Trace]) -> bytes:
    in_mm = all(trace.mm_per_unit for trace in traces)
    samples = []
    for trace in traces:
        scale = trace.mm_per_unit if in_mm and trace.mm_per_unit else 1
        strokes = [(stroke * (scale, scale, 1)).round(4).tolist() for stroke in trace.strokes]
        samples.append({"strokes": [[{"x": x, "y": y, "pressure": p} for x, y, p in rows] for rows in strokes]})
    unit = "mm" if in_mm else "unknown"
    return json.dumps({"format": "paraph-session", "version": 1, "unit": unit, "samples": samples}).encode()
