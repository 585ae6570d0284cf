"""What the JSON formats share."""

from typing import TypeVar

import numpy as np
from pydantic import BaseModel, TypeAdapter, ValidationError

from paraph.arrays import Floats
from paraph.errors import UnreadableError

Parsed = TypeVar("Parsed")


class Point(BaseModel):
    x: float
    y: float
    pressure: float | None = None


def parse(schema: TypeAdapter[Parsed], text: str, expected: str) -> Parsed:
    try:
        return schema.validate_json(text)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = ".".join(map(str, fault["loc"])) or "the file"
        raise UnreadableError(f"The JSON is not {expected}: {place}: {fault['msg']}.") from None


def stroke_of(points: list[Point], y_sign: int = 1) -> Floats:
    if any(point.pressure is None for point in points):
        return np.array([(point.x, y_sign * point.y) for point in points])
    return np.array([(point.x, y_sign * point.y, point.pressure) for point in points])
