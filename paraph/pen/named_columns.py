"""CSV with a line that names the columns. The file is one sample, with y downward."""

import csv
import re

import numpy as np

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.pen.trace import Trace, split_at_lifts
from paraph.units import MM_PER_UNIT

SEPARATORS = ",;\t"
LONGEST_HEAD = 4000  # characters: a title or the pad's settings may stand above the names
THOUSANDS_OR_DECIMALS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
PLACE = r"(spline|pen|sensor|raw|pos|position|coord|coordinate)?"
UNIT = r"(mm|cm|in|pt|px)?"
# Of a column's name in lower case, with nothing but its letters.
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
    if len(starts) == len(points) - 1:  # it counts the rows
        starts = starts[:0]
    limits.PEN_STROKES.check(len(starts))
    runs = zip(np.split(points, starts), np.split(is_down, starts), strict=True)
    unit = MM_PER_UNIT.get(names[_places(names)["x"]][-2:])
    return [Trace.of((stroke for run in runs for stroke in split_at_lifts(*run)), unit)]


def _header(text: str) -> tuple[str, list[str], str] | None:
    """The separator, the columns' names, and the text below them."""
    for line in re.finditer(".+", text[:LONGEST_HEAD]):
        separator = max(SEPARATORS, key=line[0].count)
        names = [re.sub("[^a-z]", "", name.lower()) for name in line[0].split(separator)]
        if {"x", "y"} <= _places(names).keys() and "{" not in line[0]:  # that would be broken JSON
            return separator, names, text[line.end() :]
    return None


def _places(names: list[str]) -> dict[str, int]:
    matches = [(role, place) for place, name in enumerate(names) for role in NAMES if re.fullmatch(NAMES[role], name)]
    return dict(reversed(matches))


def _columns(text: str, separator: str, names: list[str]) -> dict[str, Floats]:
    places = _places(names)
    rows: list[list[float]] = []
    reader = csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True)
    try:
        for row in [row for row in reader if "".join(row).strip()]:
            if len(row) < len(names) or "".join(row[len(names) :]).strip():
                raise UnreadableError(f"Row {len(rows) + 1} of the CSV has {len(row)} values for {len(names)} columns.")
            rows.append([_number(row[place].strip().lower(), role, separator) for role, place in places.items()])
    except (ValueError, csv.Error):
        raise UnreadableError(f"Row {len(rows) + 1} of the CSV holds something other than numbers.") from None
    if not np.isfinite(table := np.reshape(rows, (-1, len(places)))).all():
        raise UnreadableError("The pen data holds a value that is not a finite number.")
    return dict(zip(places, table.T, strict=True))


def _number(cell: str, role: str, separator: str) -> float:
    if separator == "," and THOUSANDS_OR_DECIMALS.fullmatch(cell):
        raise UnreadableError(f"In the CSV, {cell} may have thousands or decimals. Save it without separators.")
    if not cell and role not in ("x", "y"):
        return 0
    return float(STATES.get(cell, cell).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
