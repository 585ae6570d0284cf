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
from paraph.synthetic.paper import cover_of
from paraph.synthetic.signer import Signer
from paraph.synthetic.stock import (
    HAND_PX,
    Font,
    Stock,
    any_of,
    by_hand,
    cropped,
    made_up_figures,
    made_up_words,
    printed_labels,
)
from paraph.training.hands import Hand
from paraph.training.typesetting import alphabets_in, font_files, symbols_in

LETTER_PX = 1600
SCANS_PER_WRITER, DRAWINGS_PER_WRITER = 40, 5
NAME_PX = 260
STRIPS = 600
# In strips. The scripts that people sign in, and that a hand's strokes resemble most, need the most.
PRINT_SHARES = {"Latn": 6, "Deva": 5, "Beng": 4, "Arab": 3, "Hani": 2.5}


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


def make_stock(signatures: list[Pixels], fonts: Path, strips: int, rng: np.random.Generator) -> Stock:
    """`fonts` has the folders print and hand, and perhaps symbols. Prose is set in every script that they cover."""
    alphabets = alphabets_in(fonts / "print")
    cursive: list[Font] = [ImageFont.truetype(file, HAND_PX) for file in font_files(fonts / "hand")]
    if not (alphabets.get("Latn") and cursive):
        raise CorpusError(f"{fonts} needs the folders print and hand, each with TrueType or OpenType fonts for Latin.")
    labels = printed_labels([one.face for one in alphabets["Latn"]], strips // 3 + 1, rng)
    labels["symbol"] = symbols_in(fonts / "symbols", strips, rng)
    labels["prose"] = [
        any_of(faces, rng).prose(rng)
        for code, faces in alphabets.items()
        for _ in range(1 + round(strips * PRINT_SHARES.get(code, 0.2)))
    ]
    words = [made_up_words(rng, int(rng.integers(1, 3))).title() for _ in range(3 * strips)]
    handwritten = [by_hand(any_of(cursive, rng), text, rng) for text in words]
    figures = [by_hand(any_of(cursive, rng), made_up_figures(rng), rng) for _ in range(strips)]
    scrawls = [cropped(cover_of(Signer(10**7 + seed).sign(0))) for seed in range(strips // 2)]
    return Stock(labels, handwritten, figures, signatures + scrawls + full_names(signatures, rng))


def signatures_of(hands: Iterable[Hand], rng: np.random.Generator) -> list[Pixels]:
    signatures = []
    for acts in (hand.genuine + hand.forged for hand in hands):
        count = DRAWINGS_PER_WRITER if acts[0].scan is None else SCANS_PER_WRITER
        signatures += [cropped(acts[place].mask()) for place in rng.permutation(len(acts))[:count]]
    return signatures


def full_names(signatures: list[Pixels], rng: np.random.Generator) -> list[Pixels]:
    """Two or three short signatures in a row. Many people sign in several words, and few in the corpus do."""
    short = [signature for signature in signatures if signature.shape[1] < 2 * len(signature)] or signatures
    names = []
    for _ in range(len(signatures) // 8):
        words = [any_of(short, rng) for _ in range(rng.integers(2, 4))]
        words = [scaled(word, rng.uniform(0.65, 1) * NAME_PX / len(word)) for word in words]
        margins = [((NAME_PX - len(word), 0), (0, int(rng.uniform(0.05, 0.5) * NAME_PX))) for word in words]
        names.append(cropped(np.hstack(list(map(np.pad, words, margins, strict=True)))))
    return names
