"""Every signing act's outline in several captures. They are made once, and then distorted afresh at each step."""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from paraph.arrays import Floats
from paraph.ink.ink import Ink
from paraph.methods.elastic.outline import OUTLINE_TRAITS, STEP_CHANNELS, STEPS, Outline, trace_outline
from paraph.methods.elastic.sheet import cover_of, make_sheet
from paraph.training.captures import Capture, captured, roughened
from paraph.training.hands import Act, Hand, unpacked

# An act's outlines come in this order. Only an act with a trace has the last two.
VERSIONS = (*[Capture.CLEAN] * 4, Capture.COARSE, *list(Capture)[1:])


class HandOutlines(NamedTuple):
    """The fields of Outline, with one more axis in front: first the genuine acts' versions, then the forged ones'."""

    steps: Floats
    places: Floats
    traits: Floats


def versions_of(act: Act) -> Sequence[Capture]:
    return VERSIONS[:-2] if act.drawn is None else VERSIONS


def outlines_of(hand: Hand) -> HandOutlines:
    outlines = [outline for act in hand.genuine + hand.forged for outline in _outlines(act)]
    return HandOutlines(*(np.array([getattr(one, name) for one in outlines]) for name in HandOutlines._fields))


def empty_pool(hands: Iterable[Hand]) -> HandOutlines:
    """Room for all the hands' outlines."""
    rows = sum(len(versions_of(act)) for hand in hands for act in hand.genuine + hand.forged)
    steps, places = np.empty((rows, STEP_CHANNELS, STEPS), np.int8), np.empty((rows, 2, STEPS), np.int16)
    return HandOutlines(steps, places, np.empty((rows, OUTLINE_TRAITS), np.float32))


def _outlines(act: Act) -> Iterable[Outline]:
    mask = act.mask()
    rng = np.random.default_rng(zlib.crc32(mask.tobytes()))
    drawings = {Capture.DRAWN: act.drawn, Capture.DRAWN_WITHOUT_PRESSURE: act.drawn_without_pressure}
    for capture in versions_of(act):
        if (drawing := drawings.get(capture)) is not None:
            ink = Ink.from_mask(unpacked(drawing))
        else:
            ink = captured(roughened(mask, rng) if act.scan is None else mask, capture, rng)
        yield trace_outline(make_sheet(cover_of(ink)))
