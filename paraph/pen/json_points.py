"""The point type and the error messages that the JSON formats share."""

from typing import Any

import numpy as np
from pydantic import BaseModel, TypeAdapter, ValidationError

from paraph.arrays import Floats
from paraph.errors import UnreadableError

PROBLEMS = {
    "missing": "is missing",
    "extra_forbidden": "is no known field",
    "literal_error": "must be {expected}",
    "greater_than": "must be more than {gt}",
    "float_parsing": "is not a number",
    "float_type": "is not a number",
    "list_type": "is not a list",
}


class Point(BaseModel):
    x: float
    y: float
    pressure: float | None = None


def parse[Parsed](schema: TypeAdapter[Parsed], document: Any, expected: str) -> Parsed:
    try:
        return schema.validate_python(document)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"]).lstrip(".")
        problem = PROBLEMS.get(fault["type"], "has a wrong value").format_map(fault.get("ctx", {}))
        raise UnreadableError(f"The JSON looks like {expected}, but `{place}` {problem}.") from None


def stroke_of(points: list[Point], y_sign: int = 1) -> Floats:
    if any(point.pressure is None for point in points):
        return np.array([(point.x, y_sign * point.y) for point in points])
    return np.array([(point.x, y_sign * point.y, point.pressure) for point in points])
