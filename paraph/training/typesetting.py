"""Sets made-up text in every script that a folder of fonts covers."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from fontTools.unicodedata import script
from PIL import ImageFont

from paraph.arrays import Pixels
from paraph.synthetic.stock import LETTERS, PRINT_PX, any_of, cropped, set_in

SMALLEST_ALPHABET = 22
COMMON_LETTERS = 48  # an alphabet's everyday letters come first in Unicode
IDEOGRAPHIC = ("Hani", "Hang")


@dataclass(frozen=True)
class Alphabet:
    """One script in one face."""

    face: ImageFont.FreeTypeFont
    letters: list[str]
    marks: list[str]  # vowel signs and the like, which follow a letter
    digits: list[str]

    def prose(self, rng: np.random.Generator) -> Pixels:
        words = [self.word(rng) for _ in range(any_of((1, 1, 2, 2, 3, 4, 5), rng))]
        if self.digits and rng.random() < 0.15:
            words[-1] = any_of("/-.", rng).join("".join(rng.choice(self.digits, count)) for count in (2, 2, 4))
        case = any_of((str.upper, str.title, str.title, str.capitalize), rng)
        return cropped(set_in(self.face, case(" ".join(words))))

    def word(self, rng: np.random.Generator) -> str:
        letters = [any_of(self.letters, rng) for _ in range(rng.integers(2, 6 if self.marks else 9))]
        return "".join(one + any_of(self.marks, rng) if self.marks and rng.random() < 0.5 else one for one in letters)


def alphabets_in(folder: Path) -> dict[str, list[Alphabet]]:
    """By the script's ISO 15924 code."""
    alphabets = defaultdict(list)
    for file in font_files(folder):
        face, scripts = ImageFont.truetype(file, PRINT_PX), defaultdict(list)
        for character in _characters_of(file):
            scripts[script(character)].append(character)
        for code, characters in scripts.items():
            letters, marks, digits = (
                [one for one in characters if unicodedata.category(one) in categories]
                for categories in (("Ll", "Lo"), ("Mc", "Mn"), ("Nd",))
            )
            if len(letters) >= SMALLEST_ALPHABET and code != "Zyyy":
                common = list(LETTERS) if code == "Latn" else letters[: None if code in IDEOGRAPHIC else COMMON_LETTERS]
                alphabets[code].append(Alphabet(face, common, marks[:20] * (code != "Arab"), digits[:10]))
    return alphabets


def symbols_in(folder: Path, count: int, rng: np.random.Generator) -> list[Pixels]:
    """Single glyphs of icon fonts, which stand in for logos and emblems."""
    fonts = [(ImageFont.truetype(file, 3 * PRINT_PX), _characters_of(file)) for file in font_files(folder)]
    chosen = (any_of(fonts, rng) for _ in range(count if fonts else 0))
    return [glyph for face, characters in chosen if (glyph := set_in(face, any_of(characters, rng))).any()]


def font_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.[ot]t[fc]"))


def _characters_of(file: Path) -> list[str]:
    with TTFont(file, fontNumber=0) as font:
        characters = map(chr, sorted(font.getBestCmap() or ()))
    return [character for character in characters if not character.isspace()]
