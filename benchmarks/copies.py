"""Measures how many copies are caught, and how many genuine signatures are mistaken for copies.

Usage: python -m benchmarks.copies CORPUS CHEQUES

CHEQUES is a folder of scans at 300 dpi, with a `boxes.json` that maps each file's name to `[[x, y, width, height]]` of
its signature.
"""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from paraph.arrays import Pixels
from paraph.copies import Imprint, sketch
from paraph.corpus import Writer, read_corpus
from paraph.enrollment.specimen_files import read_specimens
from paraph.finding.signatures import signatures_in
from paraph.parallel import map_on_all_cores
from paraph.sources import load
from paraph.workers.cli.output import print_table

COPIED_PER_WRITER = 10
FIELD_PX = (800, 340)
BILINEAR = Image.Resampling.BILINEAR
FALSE_FLAGS = "a genuine scan, against the writer's others"
REFERENCES, EARLIER = 5, 1000


def imprints_on(grey: Pixels) -> list[Imprint]:
    return [Imprint.of(ink) for ink in signatures_in(load(grey))]


def photocopied(grey: Pixels, rng: np.random.Generator, degrees: float) -> Pixels:
    """Simulates a photocopy: scaled by 0.5 to 1.5, and saved as a JPEG of quality 30 to 90."""
    turned = Image.fromarray(np.pad(grey, 10, constant_values=255)).rotate(degrees, BILINEAR, True, fillcolor=255)
    scale = rng.uniform(0.5, 1.5)
    scaled = cv2.resize(np.asarray(turned), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    _, jpeg = cv2.imencode(".jpg", scaled, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 91))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))


@cache
def emptied_cheques(folder: Path) -> list[tuple[Pixels, int, int]]:
    """Each cheque with its signature painted over, and the lower right corner of where the signature was."""
    cheques = []
    for name, [(x, y, width, height)] in json.loads((folder / "boxes.json").read_text()).items():
        grey = np.array(Image.open(folder / name).convert("L"))
        field = grey[y - 4 : y + height + 4, x - 4 : x + width + 4]
        field[:] = np.median(field)
        cheques.append((grey, x + width, y + height))
    return cheques


def pasted(grey: Pixels, rng: np.random.Generator, folder: Path) -> Pixels:
    """Pastes the signature, slightly bolder, into a cheque, and simulates a black-and-white scan at 200 dpi."""
    cheques = emptied_cheques(folder)
    paper, right, bottom = cheques[rng.integers(len(cheques))]
    _, ink = cv2.threshold(cv2.erode(grey, np.ones((2, 2))), 0, 255, cv2.THRESH_OTSU)
    x, y, width, height = cv2.boundingRect(cv2.bitwise_not(ink))
    scale = min(1, FIELD_PX[0] / width, FIELD_PX[1] / height)
    ink = cv2.resize(ink[y : y + height, x : x + width], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    cheque = paper.copy()
    field = cheque[bottom - len(ink) : bottom, right - ink.shape[1] : right]
    np.minimum(field, ink, out=field)
    small = cv2.resize(cheque, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA)
    return cv2.adaptiveThreshold(small, 255, cv2.ADAPTIVE_THRESH_GAUSSIAN_C, cv2.THRESH_BINARY, 51, 30)


def trials(cheques: Path, writer: Writer) -> Iterator[tuple[str, list[Imprint], list[bytes]]]:
    """The kind, the signatures found on the questioned picture, and the codes that they are checked against."""
    rng = np.random.default_rng(0)
    greys = [np.asarray(Image.open(scan).convert("L")) for scan in writer.genuine.scans]
    scans = [(grey, found[0]) for grey in greys if (found := imprints_on(grey))]
    codes = [imprint.code for _, imprint in scans]
    without_rings = [code[: sketch.BYTES] for code in codes]
    for place, (grey, imprint) in enumerate(scans):
        others = codes[:place] + codes[place + 1 :]
        yield FALSE_FLAGS, [imprint], others
        if place < COPIED_PER_WRITER:
            turned = imprints_on(photocopied(grey, rng, 90 * rng.integers(4) + rng.uniform(-25, 25)))
            on_a_cheque, on_another = (imprints_on(pasted(grey, rng, cheques)) for _ in range(2))
            yield "a crop, photocopied", imprints_on(photocopied(grey, rng, rng.uniform(-5, 5))), codes
            yield "a crop, any way up and tilted", turned, codes
            yield "a crop, pasted on a cheque", on_a_cheque, codes
            yield "a cheque's signature, on another cheque", on_another, others + [one.code for one in on_a_cheque]
            yield "any way up and tilted, by codes without rings", turned, without_rings
            yield "pasted on a cheque, by codes without rings", on_a_cheque, without_rings
    drawn = [one.ink for file in writer.genuine.traces[:COPIED_PER_WRITER] for one in read_specimens(file) if one]
    codes = [Imprint.of(ink).code for ink in drawn]
    for ink in drawn:
        yield "a tablet's reference, drawn as ink", imprints_on(photocopied(~ink.mask, rng, rng.uniform(-5, 5))), codes


def flags(cheques: Path, writer: Writer) -> list[tuple[str, bool]]:
    """A picture on which nothing is found is `unsigned`, and is left out."""
    return [
        (kind, any(imprint.original_among(codes) is not None for imprint in found))
        for kind, found, codes in trials(cheques, writer)
        if found
    ]


def print_costs(writers: list[Writer]) -> None:
    inks = [[ink for scan in writer.genuine.scans for ink in signatures_in(load(scan))] for writer in writers[::4]]
    signers = [(last, [Imprint.of(ink).code for ink in earlier]) for *earlier, last in filter(None, inks) if earlier]
    for count in (REFERENCES, EARLIER):
        began = time.process_time()
        for ink, codes in signers * 10:
            Imprint.of(ink).original_among((codes * count)[:count])
        cpu_ms = 1000 * (time.process_time() - began) / (10 * len(signers))
        print(f"CPU against {count:,} codes of the same signer: {cpu_ms:.2f} ms")


def main() -> None:
    writers = list(read_corpus(Path(sys.argv[1])))
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for writer, found in zip(writers, map_on_all_cores(partial(flags, Path(sys.argv[2])), writers), strict=True):
        for kind, is_flagged in found:
            outcomes[kind][writer.set_name].append(is_flagged)
    rows = []
    for kind, by_set in outcomes.items():
        every = np.concatenate([*by_set.values()])
        sets = ", ".join(f"{name} {sum(flagged)}/{len(flagged)}" for name, flagged in by_set.items())
        rows.append((kind, len(every), f"{every.mean():.1%}", sets))
    print_table(("questioned", "tried", "flagged", "by set"), rows)
    print_costs(writers)


if __name__ == "__main__":
    main()
