"""CSV with a line that names the columns. The file is one sample, with y downward."""

import csv
import re

import numpy as np

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.pen.numerals import numbers_in
from paraph.pen.trace import Trace, split_at_lifts
from paraph.units import MM_PER_UNIT

SEPARATORS = ",;\t"
LONGEST_HEAD = 4000  # characters that are searched for the header; a title or settings may stand above it
PLACE = r"(spline|pen|sensor|raw|pos|position|coord|coordinate)?"
UNIT = r"(mm|cm|in|pt|px)?"
# A pattern for each kind of column. It is matched against the name in lower case, with only its letters kept.
NAMES = {
    "x": f"{PLACE}x{PLACE}{UNIT}",
    "y": f"{PLACE}y{PLACE}{UNIT}",
    "pressure": r"(sensor|pen)?(p|f|pressure|force)",
    "stroke": r"idx|stroke(id|idx|index|no|number)?",
    "down": r"(is)?(pen)?down|pen(state|status)?|button(status)?|touch|contact",
}
STATES = {"true": "1", "down": "1", "false": "0", "up": "0"}


def recognises(text: str) -> bool:
    return _header(text) is not None


def read(text: str) -> list[Trace]:
    header = _header(text)
    assert header is not None
    separator, names, body = header
    unit = names[_places(names)["x"]][-2:]
    first, _, rest = body.lstrip("\n").partition("\n")
    if _are_units(cells := first.split(separator), _places(names)):
        unit, body = re.sub(r"[^a-z\d]", "", cells[_places(names)["x"]].lower()) or unit, rest
    if not body.strip():
        raise UnreadableError("The CSV names its columns, and has no rows below them.")
    limits.PEN_POINTS.check(body.strip().count("\n"))
    columns = _columns(body, separator, names)
    points = np.column_stack([columns[role] for role in ("x", "y", "pressure") if role in columns])
    is_down = np.ones(len(points), bool)
    if "down" in columns:
        is_down = columns["down"] > 0
    elif "pressure" in columns and columns["pressure"].any():
        is_down = columns["pressure"] > 0
    starts = np.flatnonzero(np.diff(columns.get("stroke", [0]))) + 1
    if len(starts) == len(points) - 1:  # this column numbers the rows, and not the strokes
        starts = starts[:0]
    limits.PEN_STROKES.check(len(starts))
    runs = zip(np.split(points, starts), np.split(is_down, starts), strict=True)
    return [Trace.of((stroke for run in runs for stroke in split_at_lifts(*run)), MM_PER_UNIT.get(unit))]


def _header(text: str) -> tuple[str, list[str], str] | None:
    """Finds the header line. Returns the separator, the columns' names and the text below, or None."""
    for line in re.finditer(".+", text[:LONGEST_HEAD]):
        separator = max(SEPARATORS, key=line[0].count)
        names = _names(line[0], separator)
        if {"x", "y"} <= _places(names).keys() and "{" not in line[0]:  # a line with a brace is broken JSON
            return separator, names, text[line.end() :]
    return None


def _names(line: str, separator: str) -> list[str]:
    return [re.sub("[^a-z]", "", name.lower()) for name in line.split(separator)]


def _are_units(cells: list[str], places: dict[str, int]) -> bool:
    """True for a row of units, such as `mm;mm;0-1023`. It is recognised by having no number under x or y."""
    axes = [places["x"], places["y"]]
    return len(cells) > max(axes) and not any(re.fullmatch(r"[\W\d]*\d([eE][-+]?\d+)?\W*", cells[one]) for one in axes)


def _places(names: list[str]) -> dict[str, int]:
    matches = [(role, place) for place, name in enumerate(names) for role in NAMES if re.fullmatch(NAMES[role], name)]
    return dict(reversed(matches))


def _columns(text: str, separator: str, names: list[str]) -> dict[str, Floats]:
    try:
        rows = list(csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise UnreadableError(f"The CSV is damaged: {error}.") from None
    rows = [row for row in rows if "".join(row).strip()]
    for number, row in enumerate(rows, 1):
        if len(row) < len(names) or "".join(row[len(names) :]).strip():
            raise UnreadableError(f"Row {number} of the CSV has {len(row)} values for {len(names)} columns.")
    cells = {role: [_cell(row[place], role) for row in rows] for role, place in _places(names).items()}
    return dict(zip(cells, numbers_in([*cells.values()]), strict=True))


def _cell(text: str, role: str) -> str:
    text = text.strip().lower()
    return STATES.get(text, text) or ("" if role in ("x", "y") else "0")
