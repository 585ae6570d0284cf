"""What the signature pads of web forms hand over: JSON, SVG and data URLs."""

import base64
import json
from contextlib import suppress
from itertools import pairwise
from urllib.parse import quote

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.errors import LimitError, UnreadableError
from paraph.pen import read_traces

STROKES = [[[10, 20], [40, 60], [90, 20]], [[100, 5], [100, 70]]]
ACROSS, DOWN = [[0, 50], [100, 50]], [[50, 0], [50, 100]]


def strokes_in(text):
    [trace] = read_traces(text.encode())
    return [stroke[:, :2].round(6).tolist() for stroke in trace.strokes]


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 300">{body}</svg>'


def signature_pad(*strokes):
    return json.dumps([{"points": [{"x": x, "y": y} for x, y in points], **style} for points, style in strokes])


PATHS = svg('<path fill="none" stroke="black" d="M 10,20 L 40,60 L 90,20"/><path stroke="black" d="M100 5v65"/>')
FILES = {
    "jSignature": json.dumps([{"x": [x for x, _ in stroke], "y": [y for _, y in stroke]} for stroke in STROKES]),
    "lines": json.dumps({"lines": STROKES}),
    "steps": json.dumps(
        [{"lx": x, "ly": y, "mx": mx, "my": my} for stroke in STROKES for (mx, my), (x, y) in pairwise(stroke)]
    ),
    "paths": PATHS,
    "one relative path": svg('<path style="fill: none; stroke: #000" d="m10 20 30 40 50-40m10-15V70"/>'),
    "polylines on a ground": svg(
        '<g fill="#ffffff"><rect width="600" height="300"/><path d="M0 0H600V300H0Z"/><g fill="none" stroke="#000">'
        '<polyline points="10,20 40,60 90,20"/><line x1="100" y1="5" x2="100" y2="70"/></g></g>'
    ),
    "transformed": svg(
        '<g transform="translate(0 100) scale(2, -1)"><path d="M5 80 20 40 45 80"/></g>'
        '<g transform="matrix(1 0 0 1 100 0)"><path transform="rotate(90 0 5)" d="M0 5H65"/></g>'
        '<defs><path d="M0 0 9 9"/></defs><path display="none" d="M0 0 9 9"/>'
    ),
    "data URL": "data:image/svg+xml;base64," + base64.b64encode(PATHS.encode()).decode(),
    "quoted data URL": "data:image/svg+xml;charset=utf-8," + quote(PATHS),
}


@pytest.mark.parametrize("name", FILES)
def test_each_export_gives_the_same_strokes(name):
    assert strokes_in(FILES[name]) == STROKES


def test_curves_in_separate_paths_join_into_one_stroke_and_a_circle_is_a_dot():
    quarters = ("M 100,0 C 100,55.228 55.228,100 0,100", "M 0,100 C -55.228,100 -100,55.228 -100,0")
    paths = "".join(f'<path d="{quarter}" stroke="black" fill="none"></path>' for quarter in quarters)
    arc, dot = strokes_in(svg(paths + '<circle r="1.5" cx="7" cy="8" fill="black"></circle>'))
    assert len(arc) > 6
    assert np.hypot(*np.transpose(arc)) == pytest.approx(100, abs=0.1)
    assert dot == [[7, 8]]


@pytest.mark.parametrize(
    "text",
    [
        signature_pad((ACROSS, {}), (DOWN, {"compositeOperation": "destination-out", "maxWidth": 10})),
        signature_pad((ACROSS, {"penColor": "navy"}), (DOWN, {"penColor": "rgb(255, 255, 255)", "maxWidth": 10})),
        svg('<path stroke="navy" d="M0 50H100"/><path stroke="#fff" stroke-width="20" d="M50 0V100"/>'),
    ],
    ids=["eraser", "white pen", "white path"],
)
def test_an_eraser_takes_away_the_ink_under_it_and_leaves_none(text):
    left, right = strokes_in(text)
    assert [left[0], right[-1]] == ACROSS
    assert [left[-1][0], right[0][0]] == pytest.approx([40, 60], abs=3.4)


def test_ink_drawn_after_the_eraser_stays():
    assert strokes_in(signature_pad((DOWN, {"compositeOperation": "destination-out"}), (ACROSS, {}))) == [ACROSS]


def test_white_is_ink_where_there_is_no_other():
    assert strokes_in(signature_pad((ACROSS, {"penColor": "white"}), (DOWN, {"penColor": "white"}))) == [ACROSS, DOWN]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"name": "Ada"}', "^The file is JSON, but in no known pen format"),
        ("[1, 2]", "no known pen format"),
        ('[{"name": "Ada"}]', "no known pen format"),
        ('[{"points": [{"x": 1}]}]', r"signature_pad's, but `\[0\].points\[0\].y` is missing\.$"),
        ('{"lines": [[[1, "two"]]]}', "is not a number"),
        ('[{"x": [1, 2], "y": [1]}]', "do not pair up"),
        ('{"lines": [[[1, 2]', "cut short or damaged, at line 1, column 19"),
        ("[" * 100_000, "nested too deeply"),
        (svg('<path d="M0 0 50 2 50 4 0 2Z"/>'), "filled outlines"),
        (svg('<image href="signature.png"/>'), "Export it as a PNG"),
        (svg('<path d="M0 0 C 1"/>'), "damaged"),
        (svg('<path transform="twist(3)" d="M0 0 1 1"/>'), "damaged"),
        ("data:image/svg+xml;base64,PHN2Z", "Base64"),
    ],
    ids=range(13),
)
def test_what_cannot_be_read_gets_a_plain_message(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_traces(text.encode())


@pytest.mark.parametrize(
    "text",
    [json.dumps({"lines": [[[1, 2]] * 200_000]}), svg(f'<polyline points="{"1 2 " * 400_000}"/>')],
    ids=["JSON", "SVG"],
)
def test_too_many_points_are_refused(text):
    with pytest.raises(LimitError, match="PARAPH_MAX_PEN_POINTS"):
        read_traces(text.encode())


@given(st.sampled_from([*FILES.values(), signature_pad((ACROSS, {}), (DOWN, {"penColor": "white"}))]), st.data())
def test_a_damaged_export_gives_finite_strokes_or_a_typed_error(text, data):
    start = data.draw(st.integers(0, len(text)))
    damaged = text[:start] + data.draw(st.text('0123456789e-. ,"[]{}MCAZ', max_size=6)) + text[start + 2 :]
    with suppress(UnreadableError):
        assert all(np.isfinite(stroke).all() for trace in read_traces(damaged.encode()) for stroke in trace.strokes)
