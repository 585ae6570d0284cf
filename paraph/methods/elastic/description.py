"""Runs the describer on a signature's outline."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from weakref import WeakKeyDictionary

import numpy as np

from paraph.arrays import Floats
from paraph.ink.ink import Ink
from paraph.methods.elastic.outline import Outline, trace_outline
from paraph.methods.elastic.sheet import cover_of, make_sheet
from paraph.methods.elastic.sliding import keys_of
from paraph.model_files import read_model
from paraph.networks import network
from paraph.packing import packable

OUTLINE_VERSION = b"2"  # count up when the same ink would reach the networks as another outline
MEMBERS = FIRST, *_ = (1, 2, 3)  # of the ensemble. Each has a describer and a judge
IN_A_MIRROR = 2  # this member sees all signatures mirrored, so that its errors differ more from the others'

# Enrolment looks at a sample twice, to screen it and to learn from it, and a joint account once for each holder.
_outlines: WeakKeyDictionary[Ink, Outline] = WeakKeyDictionary()
_descriptions: WeakKeyDictionary[Outline, dict[int, Descriptions]] = WeakKeyDictionary()


@packable("elastic.descriptions")
@dataclass(frozen=True, eq=False)
class Descriptions:
    """Of one signature or several. The first axis of each array counts them."""

    codes: Floats  # (signatures, windows, channels), in 8 bits
    scales: Floats  # (signatures, 1, 1)
    traits: Floats | None = None  # (signatures, traits): quality and proportions. Earlier models had none

    @classmethod
    def join(cls, parts: Sequence[Descriptions]) -> Descriptions:
        return cls(*map(np.concatenate, zip(*((one.codes, one.scales, one.traits) for one in parts), strict=True)))

    def among(self, signatures: Sequence[int]) -> Descriptions:
        assert self.traits is not None
        return Descriptions(self.codes[signatures], self.scales[signatures], self.traits[signatures])

    @cached_property
    def windows(self) -> Floats:
        return self.codes * self.scales

    @cached_property
    def keys(self) -> Floats:
        return keys_of(self.windows)


def outline_of(ink: Ink) -> Outline:
    if ink not in _outlines:
        _outlines[ink] = trace_outline(make_sheet(cover_of(ink)))
    return _outlines[ink]


def describe(outline: Outline, member: int) -> Descriptions:
    known = _descriptions.setdefault(outline, {})
    if member not in known:
        seen = outline.mirrored() if member == IN_A_MIRROR else outline
        inputs = {name: getattr(seen, name)[None] for name in ("steps", "places", "traits")}
        windows, traits = network(f"describer-{member}").run(None, inputs)
        scale = np.abs(windows).max(keepdims=True) / 127
        known[member] = Descriptions(np.rint(windows / scale).astype(np.int8), scale, traits)
    return known[member]


@cache
def fingerprint() -> str:
    models = b"".join(read_model(f"{name}-{member}.onnx") for member in MEMBERS for name in ("describer", "judge"))
    return hashlib.sha256(OUTLINE_VERSION + models).hexdigest()[:8]
