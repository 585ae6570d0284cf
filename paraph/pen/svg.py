"""The SVG that pads export: lines and curves along the pen's path, and circles for dots."""

import math
import re
from collections.abc import Iterator
from itertools import islice
from xml.etree.ElementTree import Element

import numpy as np

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.pen.erasing import Mark, is_white, what_remains
from paraph.pen.trace import Trace, joined

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
TRANSFORM = re.compile(r"(\w+)\s*\(([^()]*)\)")
GROUPS = ("svg", "g", "a", "switch")
NO_PEN_PATHS = ("image", "text", "use")
ALONG_A_CURVE = (0.25, 0.5, 0.75, 1)
TOKEN, TOKENS_PER_POINT = re.compile(rf"{NUMBER.pattern}|[a-zA-Z]"), 3
EXPORT_A_PICTURE = "The SVG holds {}, and not the pen's path. Export it as a PNG."


def read(root: Element) -> list[Trace]:
    _check_size(root)
    try:
        marks = list(_marks(root, {}, np.eye(3)))
    except (ValueError, ArithmeticError, LookupError, TypeError, AttributeError) as error:
        raise UnreadableError("The SVG is damaged: a shape or a transform cannot be read.") from error
    return [Trace.of(joined(what_remains(marks)))]


def _check_size(root: Element) -> None:
    """Checks the limit by counting commands and numbers, before the slow parsing of the paths."""
    drawn = " ".join(element.get("d") or element.get("points") or "M 0 0" for element in root.iter())
    tokens = islice(TOKEN.finditer(drawn), (limits.PEN_POINTS.most + 1) * TOKENS_PER_POINT)
    limits.PEN_POINTS.check(sum(1 for _ in tokens) // TOKENS_PER_POINT, is_partial=True)


def _marks(element: Element, inherited: dict[str, str], to_page: Floats) -> Iterator[Mark]:
    declarations = (declaration.partition(":") for declaration in element.get("style", "").split(";"))
    style = inherited | element.attrib | {name.strip(): value.strip() for name, _, value in declarations}
    if style.get("display") == "none" or style.get("visibility") == "hidden":
        return
    if element.tag in NO_PEN_PATHS:
        raise UnreadableError(EXPORT_A_PICTURE.format(f"a <{element.tag}>"))
    for name, arguments in TRANSFORM.findall(element.get("transform", "")):
        to_page = to_page @ np.vstack([_transform(name, _numbers(arguments)), (0, 0, 1)])
    for child in element if element.tag in GROUPS else ():
        yield from _marks(child, style, to_page)

    path = _path_of(element)
    stroke, fill = style.get("stroke", "none"), style.get("fill", "black")
    if element.tag != "circle" and (element.tag == "polygon" or "z" in path.lower()) and fill != "none":
        if stroke == "none" and is_white(fill):  # a white background
            return
        if stroke == "none" or "fill" in style:
            raise UnreadableError(EXPORT_A_PICTURE.format("filled outlines"))
    zoom = math.sqrt(abs(np.linalg.det(to_page)))
    is_dot = element.tag == "circle"
    radius = _numbers(element.get("r", "0"))[0] if is_dot else [*_numbers(style.get("stroke-width", "")), 1][0] / 2
    for points in _strokes(path) if path else ():
        yield Mark(points @ to_page[:2, :2].T + to_page[:2, 2], radius * zoom, is_white(fill if is_dot else stroke))


def _path_of(element: Element) -> str:
    """The shape as path data. A <rect> gives none, since it is a background or a frame."""
    match element.tag:
        case "path":
            return element.get("d", "")
        case "polyline" | "polygon" if element.get("points", "").strip():
            return f"M {element.get('points')}"
        case "line":
            return " ".join(["M", *(element.get(name, "0") for name in ("x1", "y1", "x2", "y2"))])
        case "circle":
            return f"M {element.get('cx', 0)} {element.get('cy', 0)}"
    return ""


def _strokes(path: str) -> list[Floats]:
    from svg.path import Close, Line, Move, parse_path

    strokes: list[list[complex]] = []
    for segment in parse_path(path):
        if isinstance(segment, Move):
            strokes.append([segment.end])
        else:
            strokes[-1] += [segment.end] if isinstance(segment, Line | Close) else map(segment.point, ALONG_A_CURVE)
    return [np.array(points, complex).view(float).reshape(-1, 2) for points in strokes]


def _transform(name: str, numbers: list[float]) -> list[list[float]]:
    match name, numbers:
        case "matrix", [a, b, c, d, e, f]:
            return [[a, c, e], [b, d, f]]
        case "translate", [x, *down]:
            return [[1, 0, x], [0, 1, sum(down)]]
        case "scale", [x, *_]:
            return [[x, 0, 0], [0, numbers[-1], 0]]
        case "rotate", [degrees, *centre]:
            (x, y), cos, sin = centre or (0, 0), math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            return [[cos, -sin, x - x * cos + y * sin], [sin, cos, y - x * sin - y * cos]]
        case "skewX", [degrees]:
            return [[1, math.tan(math.radians(degrees)), 0], [0, 1, 0]]
        case "skewY", [degrees]:
            return [[1, 0, 0], [math.tan(math.radians(degrees)), 1, 0]]
    raise ValueError(name)


def _numbers(text: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(text)]
