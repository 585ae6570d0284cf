"""Runs the two networks on a signature."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from paraph.arrays import Floats
from paraph.ink.ink import Ink
from paraph.methods.elastic.frames import frame_axes, make_sheet
from paraph.methods.elastic.views import VIEWS
from paraph.model_files import read_model
from paraph.networks import network
from paraph.packing import packable

FRAMING_VERSION = b"1"  # count up when the same ink would reach the networks as another picture

# Enrolment looks at a sample twice: to screen it, and to learn from it.
_described: WeakKeyDictionary[Ink, "Descriptions"] = WeakKeyDictionary()


@packable("elastic.descriptions")
@dataclass(frozen=True, eq=False)
class Descriptions:
    """The windows' descriptors in each view, in 8 bits. The first axis of each array counts the signatures."""

    codes: dict[str, Floats]
    scales: dict[str, Floats]

    @classmethod
    def join(cls, parts: Sequence["Descriptions"]) -> "Descriptions":
        return cls(
            {view: np.concatenate([part.codes[view] for part in parts]) for view in VIEWS},
            {view: np.concatenate([part.scales[view] for part in parts]) for view in VIEWS},
        )

    def __getitem__(self, view: str) -> Floats:
        return self.codes[view] * self.scales[view]


def describe(ink: Ink) -> Descriptions:
    if ink not in _described:
        sheet = make_sheet(ink.mask)
        axes, codes, scales = frame_axes(sheet), {}, {}
        for name, view in VIEWS.items():
            [descriptors] = network(name).run(None, {"input": view.picture(sheet, axes)[None]})
            scales[name] = np.abs(descriptors).max(keepdims=True) / 127
            codes[name] = np.rint(descriptors / scales[name]).astype(np.int8)
        _described[ink] = Descriptions(codes, scales)
    return _described[ink]


@cache
def fingerprint() -> str:
    return hashlib.sha256(FRAMING_VERSION + b"".join(read_model(f"{name}.onnx") for name in VIEWS)).hexdigest()[:8]
