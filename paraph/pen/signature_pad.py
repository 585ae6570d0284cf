"""The JSON that `toData()` gives in the web library signature_pad, versions 2 to 5."""

from typing import Any

from pydantic import AliasChoices, BaseModel, Field, TypeAdapter

from paraph.pen.erasing import Mark, is_white, what_remains
from paraph.pen.json_points import Point, parse, stroke_of
from paraph.pen.trace import Trace

ERASING = "destination-out"


class Group(BaseModel):
    points: list[Point]
    colour: str | None = Field(None, validation_alias=AliasChoices("penColor", "color"))
    radius: float = Field(2.5, alias="maxWidth")
    operation: str | None = Field(None, alias="compositeOperation")

    @property
    def mark(self) -> Mark:
        return Mark(stroke_of(self.points), self.radius, is_white(self.colour or ""), self.operation == ERASING)


GROUPS = TypeAdapter(list[Group])


def read(document: Any) -> list[Trace]:
    groups = parse(GROUPS, [_as_group(stroke) for stroke in document], "signature_pad's")
    return [Trace.of(what_remains([group.mark for group in groups]))]


def _as_group(stroke: Any) -> Any:
    """Converts a stroke of version 2, which is a plain list of points that each carry the colour."""
    match stroke:
        case [{"color": colour}, *_]:
            return {"points": stroke, "color": colour}
        case list():
            return {"points": stroke}
    return stroke
