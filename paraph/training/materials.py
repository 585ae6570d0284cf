"""What the page networks' examples are made from: labelled pages, a corpus's signatures, and fonts."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageFont

from paraph.arrays import Floats, Pixels
from paraph.errors import CorpusError
from paraph.finding.thumbnails import scaled
from paraph.synthetic.stock import (
    HAND_PX,
    PRINT_PX,
    Font,
    Stock,
    any_of,
    by_hand,
    cropped,
    made_up_figures,
    made_up_words,
    printed_labels,
    set_in,
)
from paraph.training.hands import Hand

LETTER_PX = 1600
SIGNATURES_PER_WRITER = 10
NAME_PX = 260
STRIPS = 300  # of each kind of label
DEVANAGARI = "कखगचजटतदधनपबभमयरलवशसहाािीेो"


@dataclass(frozen=True, eq=False)
class Letter:
    grey: Pixels
    boxes: Floats  # left, top, width, height


def read_letters(folder: Path) -> list[Letter]:
    """`boxes.json` maps each file's name to the [x, y, w, h] of its signatures."""
    if not (folder / "boxes.json").exists():
        raise CorpusError(f"{folder} has no boxes.json, which maps each page's file to its signatures' [x, y, w, h].")
    letters = []
    for name, boxes in json.loads((folder / "boxes.json").read_text()).items():
        grey = np.asarray(Image.open(folder / name).convert("L"))
        scale = LETTER_PX / max(grey.shape)
        letters.append(Letter(scaled(grey, scale), np.reshape(boxes, (-1, 4)) * scale))
    return letters


def make_stock(hands: Iterable[Hand], fonts: Path, strips: int, rng: np.random.Generator) -> Stock:
    """`fonts` has the folders print and hand, and perhaps devanagari."""
    printed, cursive = _faces(fonts / "print", PRINT_PX), _faces(fonts / "hand", HAND_PX)
    if not (printed and cursive):
        raise CorpusError(f"{fonts} needs the folders print and hand, each with TrueType or OpenType fonts.")
    labels = printed_labels(printed, strips, rng)
    for face in _faces(fonts / "devanagari", PRINT_PX):
        labels["prose"] += [set_in(face, made_up_words(rng, 3, DEVANAGARI)) for _ in range(strips // 6)]
    words = [made_up_words(rng, int(rng.integers(1, 3))).title() for _ in range(3 * strips)]
    handwritten = [by_hand(any_of(cursive, rng), text, rng) for text in words]
    figures = [by_hand(any_of(cursive, rng), made_up_figures(rng), rng) for _ in range(strips)]
    acts = [hand.genuine + hand.forged for hand in hands if hand.genuine]
    signatures = [cropped(any_of(own, rng).mask()) for own in acts for _ in range(SIGNATURES_PER_WRITER)]
    return Stock(labels, handwritten, figures, signatures + full_names(signatures, rng))


def full_names(signatures: list[Pixels], rng: np.random.Generator) -> list[Pixels]:
    """Two or three short signatures in a row. Many people sign in several words, and few in the corpus do."""
    short = [signature for signature in signatures if signature.shape[1] < 2 * len(signature)] or signatures
    names = []
    for _ in range(len(signatures) // 5):
        words = [any_of(short, rng) for _ in range(rng.integers(2, 4))]
        words = [scaled(word, rng.uniform(0.65, 1) * NAME_PX / len(word)) for word in words]
        margins = [((NAME_PX - len(word), 0), (0, int(rng.uniform(0.05, 0.5) * NAME_PX))) for word in words]
        names.append(cropped(np.hstack(list(map(np.pad, words, margins)))))
    return names


def _faces(folder: Path, size: int) -> list[Font]:
    return [ImageFont.truetype(file, size) for file in sorted(folder.glob("*.[ot]tf"))]
