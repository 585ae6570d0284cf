"""ISO 19794-7, Wacom UIM and CSV: one signature must come out of each alike."""

import contextlib
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paraph
from paraph.pen import read_traces


def loops(left, slant=0.4):
    """A row of cursive l's in mm, with y down, pressed harder on the downstrokes."""
    turn = np.linspace(0, 8 * np.pi, 120)
    height = 5 * (1 - np.cos(turn))
    return np.column_stack(
        [left + 0.6 * turn + 2 * np.sin(turn) + slant * height, 30 - height, 0.6 - 0.3 * np.sin(turn)]
    )


STROKES = [loops(5), loops(25)]


def iso_record(y_sign=1, strokes=STROKES, wrapper=b""):
    scale = b"\x80" + struct.pack(">H", 31 << 11)  # 32,768 to the metre
    points = np.vstack([np.vstack([stroke[0] * (1, 1, 0), stroke]) for stroke in strokes])
    samples = np.rint(points * (32.768, y_sign * 32.768, 500) + (32768, 32768, 0)).astype(">u2")
    header = b"SDI\0 10\0\xc0\xc0" + scale * 2 + b"\x84\xbc\x80" + b"\x60\0\0\2\0" + b"\0\0"
    return wrapper + header + len(samples).to_bytes(3) + samples.tobytes()


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, content):
    return varint(number << 3 | 2) + varint(len(content)) + content


def uim_file(version, packs_steps=False):
    def stroke(points):
        axes = (points[:, :2] * 96 / 25.4).T
        if packs_steps:
            steps = np.diff(np.rint(axes * 100).astype(int), prepend=0).tolist()
            x, y = (b"".join(varint(2 * abs(step) - (step < 0)) for step in axis) for axis in steps)
            return b"\x10\4" + field(6, field(1, x) + field(2, y))
        x, y = (axis.astype("<f4").tobytes() for axis in axes)
        return field(5, field(1, x) + field(2, y)) if version else field(4, x) + field(5, y)

    ink = b"".join(field(1, stroke(points)) for points in STROKES)
    chunks = {b"HEAD": bytes([3, version, 0]) + bytes(9 * version)} | (
        {b"INKD": ink} if version else {b"DATA": field(2, ink)}
    )
    body = b"".join(name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2) for name, data in chunks.items())
    return b"RIFF" + struct.pack("<I", len(body) + 4) + b"UINK" + body


def csv_file(header, row, between=""):
    lines = ["".join(row.format(n=n, x=x, y=y, p=p) + "\n" for x, y, p in stroke) for n, stroke in enumerate(STROKES)]
    return (header + "\n" + between.join(lines)).encode()


FILES = {
    "iso, y down": iso_record(),
    "iso, y up": iso_record(-1),
    "iso, wrapped": iso_record(wrapper=bytes(range(17))),
    "uim 3.0": uim_file(0),
    "uim 3.1": uim_file(1),
    "uim 3.1 in steps": uim_file(1, packs_steps=True),
    "csv by stroke": csv_file("idx,SPLINE_X,SPLINE_Y,SENSOR_PRESSURE", "{n},{x},{y},{p}"),
    "csv by pressure": csv_file('"Y (mm)", "tilt x", "X (mm)", pressure', "{y}, 0, {x}, {p}", "0,0,0,0\n"),
    "csv by state": csv_file("A title\n\nx\ty\tpen_down", "{x}\t{y}\tTRUE", "0\t0\tFALSE\n"),
    "csv from a spreadsheet": b"\xef\xbb\xbf"
    + csv_file("x;y;stroke", "{x};{y};{n}").replace(b".", b",").replace(b"\n", b"\r\n"),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_strokes_the_same_way_up(name):
    [trace] = read_traces(FILES[name])
    assert list(map(len, trace.strokes)) == list(map(len, STROKES))
    read, wanted = np.vstack(trace.strokes)[:, :2] * (trace.mm_per_unit or 1), np.vstack(STROKES)[:, :2]
    assert read - read.mean(axis=0) == pytest.approx(wanted - wanted.mean(axis=0), abs=0.03)


@pytest.mark.parametrize("y_sign", [1, -1])
@pytest.mark.parametrize("slant", [-1, -0.7, -0.4, 0])
def test_a_hand_that_slants_to_the_left_is_never_mirrored(slant, y_sign):
    try:
        [[stroke]] = (trace.strokes for trace in read_traces(iso_record(y_sign, [loops(20, slant)])))
    except paraph.UnreadableError as error:
        is_safe = "PARAPH_ISO_Y_AXIS" in str(error)
    else:
        is_safe = stroke[0, 1] == pytest.approx(stroke[:, 1].max(), abs=0.1)  # it starts on the baseline
    assert is_safe


def test_an_iso_record_without_pressure_is_not_guessed_at():
    with pytest.raises(paraph.UnreadableError, match="PARAPH_ISO_Y_AXIS"):
        read_traces(iso_record(strokes=[stroke * (1, 1, 0) + (0, 0, 1) for stroke in STROKES]))


def test_an_iso_record_that_does_not_show_its_way_up_needs_the_setting(monkeypatch):
    there_and_back = [np.array([(0, 0, 1), (5, 5, 1), (10, 0, 1)])]
    with pytest.raises(paraph.UnreadableError, match="PARAPH_ISO_Y_AXIS"):
        read_traces(iso_record(strokes=there_and_back))
    monkeypatch.setenv("PARAPH_ISO_Y_AXIS", "up")
    [[stroke]] = (trace.strokes for trace in read_traces(iso_record(strokes=there_and_back)))
    assert stroke[1, 1] < stroke[0, 1]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (iso_record()[:-1], "cut short"),
        (uim_file(1)[:-9], "cut short"),
        (b"x,y\n1,2\n3,4,5\n", "Row 2"),
        (b"x,y\n1,two\n", "other than numbers"),
        (b"x,y\n1,\n", "other than numbers"),
        (b'x,y\n1,"1,200"\n', "thousands or decimals"),
        (b"x,y\n1,nan\n", "finite"),
        (b"x,y\n", "no rows"),
        (b'// saved today\n[[{"time": 1, "x": 1, "y": 2}]]', "known format"),
    ],
    ids=range(9),
)
def test_a_damaged_record_is_refused_with_its_cause(file, cause):
    with pytest.raises(paraph.UnreadableError, match=cause):
        read_traces(file)


@pytest.mark.parametrize("name", ["iso, y down", "uim 3.0", "uim 3.1 in steps", "csv by pressure"])
@given(place=st.integers(0, 70), junk=st.binary(min_size=1, max_size=4), length=st.integers(0, 30_000))
def test_no_damage_breaks_a_parser(name, place, junk, length):
    file = FILES[name][:place] + junk + FILES[name][place + len(junk) :]
    for damaged in (file, file[:length]):
        with contextlib.suppress(paraph.UnreadableError):
            assert all(np.isfinite(stroke).all() for trace in read_traces(damaged) for stroke in trace.strokes)
