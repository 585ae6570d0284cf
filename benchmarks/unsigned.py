"""How many unsigned letters yield a box: python -m benchmarks.unsigned FONTS [LETTERS]

Give it fonts that the networks never saw. The layout shares no code with what they were trained on.
"""

import io
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

import paraph
from paraph.synthetic.stock import any_of
from paraph.training.typesetting import Alphabet, alphabets_in


def unsigned_letter(alphabet: Alphabet, rng: np.random.Generator) -> bytes:
    """A title, a date, some lines and a typed name, at 100 to 200 dpi."""
    width = int(rng.uniform(830, 1650))
    page = Image.new("L", (width, int(width * rng.uniform(1, 1.42))), int(rng.uniform(225, 256)))
    pen, size, shade = ImageDraw.Draw(page), width * rng.uniform(0.015, 0.032), int(rng.uniform(0, 70))

    def put(left: float, top: float, words: int, larger: float = 1) -> None:
        text = " ".join(alphabet.word(rng) for _ in range(words)).capitalize()
        pen.text((left * width, top), text, shade, alphabet.face.font_variant(size=larger * size))

    put(rng.uniform(0.2, 0.4), 0.05 * page.height, 3, rng.uniform(1.1, 2))
    put(rng.uniform(0.65, 0.75), 0.17 * page.height, 2)
    for top in np.arange(0.3 * page.height, rng.uniform(0.4, 0.65) * page.height, 1.8 * size):
        put(0.08, top, int(0.25 * width / size))
    left = any_of((0.08, 0.65), rng)
    for line, words in ((0, 2), (5, 3), (7, 1)):
        put(left, 0.7 * page.height + line * size, words)
    page = page.rotate(rng.normal(0, 0.7), Image.Resampling.BICUBIC, fillcolor=page.getpixel((0, 0)))
    page.filter(ImageFilter.GaussianBlur(rng.uniform(0, 0.8))).save(file := io.BytesIO(), "JPEG", quality=75)
    return file.getvalue()


def main() -> None:
    alphabets, count = alphabets_in(Path(sys.argv[1])), int(sys.argv[2]) if sys.argv[2:] else 30
    rng = np.random.default_rng(0)
    boxed = Counter(
        {
            script: sum(bool(paraph.locate(unsigned_letter(any_of(faces, rng), rng))) for _ in range(count))
            for script, faces in sorted(alphabets.items())
        }
    )
    print(f"{boxed.total()} of {count * len(boxed)} letters yield a box. Of {count} in each script: {dict(boxed)}")


if __name__ == "__main__":
    main()
