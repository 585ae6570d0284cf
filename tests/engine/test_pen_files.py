import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.enrollment.specimen_files import read_specimens
from paraph.errors import LimitError, UnreadableError
from paraph.pen import read_traces, session
from paraph.synthetic import Signer

SIGCOMP_2011 = "900 900 0\n100 200 5\n300 400 6\n9999 9999 0\n500 600 7\n"
SIGCOMP_2009 = "ABC-1 4\n100 200 5 1 1\n300 400 6 1 1\n0 0 -1 0 0\n500 600 7 1 1\n"
SVC = "3\n100 200 0 0\n300 400 10 1\n500 600 20 0\n"
SVC_WITH_PRESSURE = "3\n100 200 0 0 1 1 5\n300 400 10 1 1 1 6\n500 600 20 2 1 1 7\n"
JSIGNATURE = "3EZ2_1Y5_7U_a"
TOPAZ = b"3\r\n2\r\n100 1\r\n98 6\r\n236 10\r\n0\r\n2\r\n\0\0".hex().upper()
TOPAZ_IN_STEPS = "".join(["0200", "020064000100FE05", "0100EC000A00", "000000000100"])
UNIPEN = ".VERSION 1.0\n.COORD Y X\n.PEN_DOWN\n-1 100\n-6 98\n.PEN_UP\n5 5\n.PEN_DOWN\n-10 236\n"
PAD_STROKES = [[{"x": 100, "y": 1, "time": 5}, {"x": 98, "y": 6, "time": 4}], [{"x": 236, "y": 10}]]


def points(text):
    [trace] = read_traces(text.encode())
    return [stroke[:, :2].tolist() for stroke in trace.strokes], trace.mm_per_unit


def inkml(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'


def session_text(**changes):
    strokes = [[{"x": 1, "y": 2}, {"x": 3, "y": 4, "t": 8}]]
    fields = {"format": "paraph-session", "version": 1, "unit": "mm", "samples": [{"strokes": strokes}]}
    return json.dumps(fields | changes)


@pytest.mark.parametrize(
    ("text", "unit"), [(SIGCOMP_2011, 0.01), (SIGCOMP_2009, 0.01), (SVC, None), (SVC_WITH_PRESSURE, None)]
)
@pytest.mark.parametrize(
    "resave",
    [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: "\n" + text.replace(" ", "\t") + "\n\n"],
    ids=["plain", "windows", "tabs"],
)
def test_tables_are_split_at_pen_lifts_with_y_turned_downward(text, unit, resave):
    assert points(resave(text)) == ([[[100, -200], [300, -400]], [[500, -600]]], unit)


@pytest.mark.parametrize(
    "text",
    [
        JSIGNATURE,
        f"data:image/jsignature;base30,{JSIGNATURE}\n",
        TOPAZ,
        TOPAZ_IN_STEPS,
        UNIPEN,
        json.dumps(PAD_STROKES),
        json.dumps([{"penColor": "black", "points": stroke} for stroke in PAD_STROKES]),
    ],
    ids=["jSignature", "data URL", "Topaz", "Topaz mode 1", "UNIPEN", "signature_pad 2", "signature_pad 4"],
)
def test_each_pad_format_gives_the_same_strokes(text):
    assert points(text) == ([[[100, 1], [98, 6]], [[236, 10]]], None)


def test_unipen_gives_its_resolution_for_each_axis():
    text = UNIPEN.replace(".COORD", ".X_POINTS_PER_MM 2\n.Y_POINTS_PER_INCH 25.4\n.COORD")
    assert points(text) == ([[[50, 1], [49, 6]], [[118, 10]]], 1)


def test_inkml_without_a_format_has_x_and_y():
    assert points(inkml("<trace>1 2, 3.5 -4</trace><trace>5 6</trace>")) == ([[[1, 2], [3.5, -4]], [[5, 6]]], None)


def test_inkml_differences_add_up_even_without_separators():
    assert points(inkml("<trace>10 20,'1'-2,\"1\"0,0-1,!5!5,6 7</trace>"))[0] == [
        [[10, 20], [11, 18], [13, 16], [15, 13], [5, 5], [6, 7]]
    ]


def test_inkml_marks_may_follow_a_space():
    assert points(inkml("<trace>1125 18432, '23 '43, \"7 \"-8, 3 -5</trace>"))[0] == [
        [[1125, 18432], [1148, 18475], [1178, 18510], [1211, 18540]]
    ]


@pytest.mark.parametrize(("channel", "down", "up"), [("S", "T", "F"), ("F", "9", "0")])
def test_a_hovering_pen_leaves_no_ink_in_inkml(channel, down, up):
    channels = "".join(f'<channel name="{name}"/>' for name in ("X", "Y", channel))
    trace = f'<trace type="indeterminate">0 0 {up}, 1 2 {down}, 3 4 {down}, 9 9 {up}, 5 6 {down}</trace>'
    assert points(inkml(f"<traceFormat>{channels}</traceFormat>{trace}"))[0] == [[[1, 2], [3, 4]], [[5, 6]]]


@pytest.mark.parametrize(
    ("units", "mm_per_unit"), [("mm;mm;0-1023", 1), ("[cm];[cm];", 10), ("px;px;1", None), ("0.01 mm;0.01 mm;N", None)]
)
def test_a_csv_may_give_its_units_in_a_row_under_the_names(units, mm_per_unit):
    assert points(f"x;y;pressure\n{units}\n1;2;5\n3;4;5\n") == ([[[1, 2], [3, 4]]], mm_per_unit)


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ("998;700\n1.020;650", [[998, 700], [1020, 650]]),
        ("998;700\n1,020;650", [[998, 700], [1020, 650]]),
        ("998;700\n1 020;650", [[998, 700], [1020, 650]]),
        ("998,5;700\n1.020,5;1.650", [[998.5, 700], [1020.5, 1650]]),
        ("0.998;7\n1.020;6.500", [[0.998, 7], [1.02, 6.5]]),
        ("9,998;7,000\n1,020;6,500", [[9.998, 7], [1.02, 6.5]]),
    ],
)
def test_the_other_numbers_in_a_csv_tell_thousands_from_decimals(rows, wanted):
    assert points(f"x;y\n{rows}")[0] == [wanted]


def test_inkml_channels_come_in_their_declared_order_direction_and_resolution():
    definitions = """<definitions><context xml:id="pad"><inkSource><traceFormat>
        <channel name="T"/><channel name="Y" units="cm" orientation="-ve"/><channel name="X" units="cm"/>
        </traceFormat><channelProperties>
        <channelProperty channel="X" name="resolution" value="100" units="1/cm"/>
        <channelProperty channel="Y" name="resolution" value="10" units="1/cm"/>
        </channelProperties></inkSource></context></definitions>"""
    traces = '<traceGroup contextRef="#pad"><trace>0 2 30</trace><trace type="penUp">1 9 9</trace></traceGroup>'
    assert points(inkml(definitions + traces)) == ([[[3, -2]]], 1)


def test_a_session_gives_its_unit_and_its_direction():
    assert points(session_text(unit="in", points_per_unit=254, y_axis="up")) == (
        [[[1, -2], [3, -4]]],
        pytest.approx(0.1),
    )
    assert points(session_text(unit="px"))[1] is None


def test_a_written_session_reads_back():
    written = [Signer(1).sign(0), Signer(1).sign(1)]
    for before, after in zip(written, read_traces(session.write(written)), strict=True):
        assert np.concatenate(after.strokes) == pytest.approx(np.concatenate(before.strokes), abs=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dear Sir", "neither a scan nor a pen file"),
        (SVC.replace("3\n", "30\n", 1), "cut short"),
        (SIGCOMP_2011 + "1 2", "Line 6"),
        (SIGCOMP_2011 + "1 2 x", "Line 6"),
        (SIGCOMP_2011 + "1 nan 3", "finite"),
        (inkml("<trace>1 2")[:-3], "cut short"),
        (inkml("<trace>1 2, 3</trace>"), "too few values"),
        (inkml("<trace>1 two</trace>"), "damaged"),
        (JSIGNATURE[:-2], "cut short"),
        (TOPAZ[:-16], "cut short"),
        (TOPAZ_IN_STEPS[:26], "cut short"),
        (np.random.default_rng(0).bytes(900).hex(), r"SetEncryptionMode\(0\) and SetSigCompressionMode\(0\)"),
        (UNIPEN[:-5], "cut short"),
        ("[[1, 2]]", "signature_pad"),
        ("<html/>", "not InkML"),
        ('<!DOCTYPE ink [<!ENTITY a "1 2">]><ink><trace>&a;</trace></ink>', "entities"),
        (session_text(unit="furlong"), "unit"),
        (session_text(yAxis="up"), "yAxis"),
        (session_text(version=2), "version"),
        (session_text()[:-9], "JSON"),
    ],
)
def test_a_bad_pen_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_traces(text.encode())


@pytest.mark.parametrize(
    ("text", "variable"),
    [
        ("1 2 3\n" * 100_002, "PARAPH_MAX_PEN_POINTS"),
        (inkml("<trace>1 2</trace>" * 2001), "PARAPH_MAX_PEN_STROKES"),
        (inkml("<traceGroup>" * 200), "PARAPH_MAX_XML_DEPTH"),
        (session_text(samples=[{"strokes": []}] * 101), "PARAPH_MAX_SAMPLES"),
    ],
    ids=["points", "strokes", "depth", "samples"],
)
def test_a_limit_names_the_way_to_raise_it(text, variable):
    with pytest.raises(LimitError, match=variable):
        read_traces(text.encode())


@given(
    st.sampled_from(
        [
            SIGCOMP_2011,
            SIGCOMP_2009,
            SVC,
            JSIGNATURE,
            TOPAZ,
            UNIPEN,
            session_text(),
            inkml("<trace>1 2,'3'4,5 9</trace>"),
        ]
    ),
    st.data(),
)
def test_a_damaged_file_gives_ink_or_a_typed_error(text, data):
    start = data.draw(st.integers(0, len(text)))
    damaged = text[:start] + data.draw(st.text("0123456789e-. \n,'\"<{#?*", max_size=8)) + text[start + 2 :]
    with suppress(UnreadableError):
        assert all(specimen is None or specimen.ink.mask.any() for specimen in read_specimens(damaged.encode()))
