"""W3C InkML: declared channels, units and resolutions, contexts, and difference coding."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.pen.trace import Trace, split_at_lifts
from paraph.units import MM_PER_UNIT

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
# One value with its optional prefix. Values need no space between them if a prefix or a sign separates them.
VALUE = re.compile(r"""\s*([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[-+]?#[\dA-Fa-f]+|[TF?*]|\S)""")
SYMBOLS = {"T": 1.0, "F": 0.0}


@dataclass(frozen=True)
class Channel:
    name: str
    sign: int = 1
    mm_per_unit: float | None = None


DEFAULT_CHANNELS = (Channel("X"), Channel("Y"))


def read(root: Element) -> list[Trace]:
    contexts = _Contexts(root)
    try:
        traces = list(contexts.traces(root, contexts.default))
        limits.PEN_STROKES.check(len(traces))
        limits.PEN_POINTS.check(sum((trace.text or "").count(",") + 1 for trace, _ in traces))
        in_mm = all(channel.mm_per_unit for _, channels in traces for channel in _axes(channels))
        strokes = [stroke for trace in traces for stroke in _strokes(*trace, in_mm)]
        return [Trace.of(strokes, 1.0 if in_mm else None)]
    except (ValueError, OverflowError, RecursionError) as error:
        raise UnreadableError(f"The InkML file is damaged: {error}.") from error


class _Contexts:
    """Works out which channels each trace has."""

    def __init__(self, root: Element) -> None:
        self._by_id = {element.get(XML_ID) or element.get("id"): element for element in root.iter()}
        self._resolved: dict[Element, tuple[Channel, ...] | None] = {}
        # Many programs define one trace format and never refer to it, so the first definition is the default.
        self.default = self._channels(root.find("definitions")) or DEFAULT_CHANNELS

    def traces(self, parent: Element, current: tuple[Channel, ...]) -> Iterator[tuple[Element, tuple[Channel, ...]]]:
        for element in parent:
            if element.tag in ("context", "traceFormat"):
                current = self._channels(element) or current
            elif element.tag == "traceGroup":
                yield from self.traces(element, self._referred(element, "contextRef") or current)
            elif element.tag == "trace" and element.get("type") != "penUp":
                yield element, self._referred(element, "contextRef") or current

    def _referred(self, element: Element, attribute: str) -> tuple[Channel, ...] | None:
        return self._channels(self._by_id.get(element.get(attribute, "").lstrip("#")))

    def _channels(self, holder: Element | None) -> tuple[Channel, ...] | None:
        if holder is None:
            return None
        if holder not in self._resolved:
            self._resolved[holder] = None  # guards against circular references
            self._resolved[holder] = (
                _declared(holder)
                or self._referred(holder, "traceFormatRef")
                or self._referred(holder, "inkSourceRef")
                or self._referred(holder, "contextRef")
            )
        return self._resolved[holder]


def _declared(holder: Element) -> tuple[Channel, ...]:
    trace_format = next(holder.iter("traceFormat"), Element("traceFormat"))
    resolutions = {p.get("channel"): p for p in holder.iter("channelProperty") if p.get("name") == "resolution"}
    return tuple(
        Channel(
            channel.get("name", ""),
            -1 if channel.get("orientation") == "-ve" else 1,
            _mm_per_unit(channel, resolutions.get(channel.get("name"))),
        )
        for channel in trace_format.iter("channel")
    )


def _mm_per_unit(channel: Element, resolution: Element | None) -> float | None:
    if resolution is not None and re.fullmatch(r"\d*\.?\d+", value := resolution.get("value", "")) and float(value):
        length = MM_PER_UNIT.get(resolution.get("units", channel.get("units", "")).removeprefix("1/"))
        if length:
            return length / float(value)
    return MM_PER_UNIT.get(channel.get("units", ""))


def _axes(channels: tuple[Channel, ...]) -> list[Channel]:
    by_name = {channel.name: channel for channel in channels}
    if not {"X", "Y"} <= by_name.keys():
        raise UnreadableError("The InkML trace format lacks the channel X or Y.")
    return [by_name["X"], by_name["Y"]]


def _strokes(trace: Element, channels: tuple[Channel, ...], in_mm: bool) -> list[Floats]:
    """Splits one <trace> into strokes, since it may include points at which the pen hovers."""
    axes = _axes(channels)
    wanted = axes + [channel for channel in channels if channel.name == "F"][:1]
    rows = [VALUE.findall(point.strip()) for point in (trace.text or "").split(",") if point.strip()]
    if any(len(row) <= max(map(channels.index, axes)) for row in rows):
        raise UnreadableError("An InkML point has too few values for X and Y.")
    columns = [_decode(rows, channels.index(channel)) for channel in wanted]
    for column, axis in zip(columns, axes, strict=False):
        column *= axis.sign * ((axis.mm_per_unit or 1) if in_mm else 1)
    switch = next((place for place, channel in enumerate(channels) if channel.name == "S"), None)
    if switch is not None and any(len(row) > switch for row in rows):
        return split_at_lifts(np.column_stack(columns), _decode(rows, switch) > 0)
    if trace.get("type") == "indeterminate" and len(columns) == 3:
        return split_at_lifts(np.column_stack(columns), columns[2] > 0)
    return [np.column_stack(columns)]


def _decode(rows: list[list[tuple[str, str]]], index: int) -> Floats:
    """Decodes one channel's values, of shape (points,).

    The prefix ' switches to first differences, the prefix " to second differences, and ! back to absolute values.
    """
    values = np.empty(len(rows))
    mode, value, step, number = "!", 0.0, 0.0, 0.0
    for place, row in enumerate(rows):
        mark, token = row[index] if index < len(row) else ("", "?")
        mode = mark or mode
        if token not in "?*":
            number = _number(token)
        if token != "?":
            step = {"!": number - value if place else 0.0, "'": number, '"': step + number}[mode]
            value = number if mode == "!" else value + step
        values[place] = value
    return values


def _number(token: str) -> float:
    if "#" in token:
        return float(int(token.replace("#", ""), 16))
    return SYMBOLS[token] if token in SYMBOLS else float(token)
