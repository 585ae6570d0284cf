"""The JSON that `toData()` gives in the web library signature_pad, versions 2 to 4."""

from pydantic import BaseModel, TypeAdapter

from paraph import limits
from paraph.pen.json_points import Point, parse, stroke_of
from paraph.pen.trace import Trace


class Group(BaseModel):
    points: list[Point]


STROKES: TypeAdapter[list[Group | list[Point]]] = TypeAdapter(list[Group | list[Point]])


def recognises(text: str) -> bool:
    return text.lstrip().startswith("[")


def read(text: str) -> list[Trace]:
    limits.PEN_POINTS.check(text.count('"x"'))
    strokes = parse(STROKES, text, "signature_pad's")
    return [Trace.of(stroke_of(stroke.points if isinstance(stroke, Group) else stroke) for stroke in strokes)]
