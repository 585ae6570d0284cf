"""What synthetic documents are made of: strips of print, of handwriting and of signatures."""

import string
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from skimage.morphology import skeletonize

from paraph.arrays import Pixels
from paraph.synthetic.paper import cover_of
from paraph.synthetic.signer import Signer

type Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

PRINT_PX, HAND_PX = 40, 80
LETTERS = "eeeeettttaaaooooiiinnnsssrrrhhllddcumfpgwybvk"
LABELS = {
    "date": ("Date", "Dated", "Le", "Datum"),
    "payee": ("Pay", "Pay to the order of", "Pay to", "Name", "A"),
    "words": ("Rupees", "Dollars", "The sum of", "Pounds", "Euros", "or bearer", "Only"),
    "figures": ("$", "Rs.", "EUR", "Amount", "GBP"),
    "memo": ("Memo", "For", "Ref.", "A/c No."),
    "sign": ("Signature", "Authorized signature", "Please sign above", "Sign here", "Signed", "X", "Signatory", "By:"),
}


@dataclass(frozen=True)
class Stock:
    """Each strip is a tightly cropped picture of ink coverage, from 0 to 255."""

    labels: dict[str, list[Pixels]]  # printed: the kinds of LABELS, and "prose" and "number"
    words: list[Pixels]  # handwritten
    figures: list[Pixels]  # handwritten amounts and dates
    signatures: list[Pixels]  # at 300 dpi


def any_of[Item](items: Sequence[Item], rng: np.random.Generator) -> Item:
    return items[int(rng.integers(len(items)))]


def plain_stock(rng: np.random.Generator) -> Stock:
    """A stock that needs no fonts and no corpus. It uses Pillow's own font, and synthetic signers for handwriting."""
    face = ImageFont.load_default(PRINT_PX)
    scrawls = [cover_of(Signer(int(seed)).sign(0)) for seed in rng.integers(10**6, 10**7, 6)]
    figures = [set_in(face, made_up_figures(rng)) for _ in range(6)]
    return Stock(printed_labels([face], 8, rng), scrawls, figures, scrawls)


def printed_labels(faces: Sequence[Font], each: int, rng: np.random.Generator) -> dict[str, list[Pixels]]:
    texts = {kind: [any_of(wordings, rng) for _ in range(each)] for kind, wordings in LABELS.items()}
    texts["prose"] = [made_up_words(rng, int(rng.integers(1, 7))) for _ in range(4 * each)]
    texts["number"] = [" ".join(map(str, rng.integers(10, 10**7, rng.integers(1, 4)))) for _ in range(each)]
    cases = (str.upper, str.title, str.capitalize)
    return {
        kind: [set_in(any_of(faces, rng), any_of(cases, rng)(text)) for text in wordings]
        for kind, wordings in texts.items()
    }


def made_up_words(rng: np.random.Generator, count: int, letters: str = LETTERS) -> str:
    return " ".join("".join(rng.choice(list(letters), rng.integers(2, 9))) for _ in range(count))


def made_up_figures(rng: np.random.Generator) -> str:
    pattern = any_of(("##/##/####", "#-##-##", "##,##,###/-", "#,###.##", "######/-", "### ##/100", "###"), rng)
    return "".join(any_of(string.digits, rng) if mark == "#" else mark for mark in pattern)


def set_in(face: Font, text: str) -> Pixels:
    left, top, right, bottom = map(int, face.getbbox(text))
    strip = Image.new("L", (right - left + 2, bottom - top + 2))
    ImageDraw.Draw(strip).text((1 - left, 1 - top), text, 255, face)
    return np.asarray(strip)


def by_hand(face: Font, text: str, rng: np.random.Generator) -> Pixels:
    """Imitates handwriting: a font's letters are distorted, and then redrawn with a ballpoint's stroke."""
    strip = np.pad(set_in(face, text), 20)
    rows, columns = np.indices(strip.shape, np.float32)
    knots = rng.normal(0, 4, (2, 3, strip.shape[1] // 40 + 2)).astype(np.float32)
    down, across = (cv2.resize(axis, strip.shape[::-1], interpolation=cv2.INTER_CUBIC) for axis in knots)
    slant = np.float32(rng.normal(0.1, 0.15)) * (rows - len(strip) / 2)
    line = skeletonize(cv2.remap(strip, columns + across + slant, rows + down, cv2.INTER_LINEAR) > 100)
    nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(rng.integers(3, 7)),) * 2)
    return cropped(cv2.dilate(line.astype(np.uint8) * np.uint8(255), nib))


def cropped(cover: Pixels) -> Pixels:
    x, y, width, height = cv2.boundingRect(cv2.inRange(cover, np.array(64), np.array(255)))
    return cover[y : y + height, x : x + width] if width else cover
