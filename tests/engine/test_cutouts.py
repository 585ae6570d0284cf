"""A signature that was cut out and sent in a session is the one that was cut."""

import json
from codecs import BOM_UTF8

import numpy as np
import pytest

from paraph.enrollment.cutouts import Cutout
from paraph.enrollment.specimen_files import read_specimens
from paraph.errors import LimitError, UnreadableError
from tests.signatures import genuine, trace_of


def session_with(cutout, **changes):
    samples = [{"strokes": [], "cutout": cutout.model_dump() | changes}]
    return json.dumps({"format": "paraph-session", "version": 1, "unit": "px", "samples": samples}).encode()


@pytest.mark.parametrize("file", [genuine(1), trace_of(1, 0)], ids=["scan", "pen file"])
def test_a_cutout_loses_nothing(file):
    [cut] = read_specimens(file)
    [read] = read_specimens(BOM_UTF8 + session_with(Cutout.of(cut, "card")))
    assert np.array_equal(read.ink.mask, cut.ink.mask)
    assert np.array_equal(read.ink.darkness, cut.ink.darkness)
    assert (read.ink.dpi, read.is_scanned) == (cut.ink.dpi, cut.is_scanned)
    for ours, theirs in zip(read.strokes or [], cut.strokes or [], strict=True):
        assert np.allclose(ours, theirs)


def test_a_damaged_or_oversized_cutout_is_refused(monkeypatch):
    cutout = Cutout.of(read_specimens(genuine(1))[0], "card")
    for changes in ({"png": cutout.png[:400]}, {"png": "no picture"}, {"dpi": -1}, {"strokes": [[]]}):
        with pytest.raises(UnreadableError, match="cutout"):
            read_specimens(session_with(cutout, **changes))
    monkeypatch.setenv("PARAPH_MAX_PIXELS", "1000")
    with pytest.raises(LimitError):
        read_specimens(session_with(cutout))
