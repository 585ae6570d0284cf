"""Makes up snippets, each cut close around handwriting, or around print or a drawing with no handwriting in it."""

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.finding.thumbnails import scaled
from paraph.ink.paper import resized
from paraph.synthetic.drawings import drawing
from paraph.synthetic.sheet import turned
from paraph.synthetic.stock import Stock, any_of, cropped
from paraph.training.materials import Letter

DRAWN_AREA_PX = 22_000
PIECE_SHARE = 0.35


def snippet(is_written: bool, stock: Stock, letters: list[Letter], rng: np.random.Generator) -> Pixels:
    """Its darkness."""
    if rng.random() < 0.1:
        return _imaged(_from_a_letter(is_written, letters, rng), rng)
    cover = _signature(stock, rng) if is_written else _print(stock, rng) if rng.random() < 0.8 else _drawn(stock, rng)
    if rng.random() < 0.6:
        degrees = rng.normal(0, 9 if is_written or rng.random() < 0.12 else 0.9)
        cover = turned(cover, degrees, slant=rng.normal(0, 0.15) * (rng.random() < 0.25))
    if rng.random() < 0.4:  # a found box is a little loose, or cuts something off
        top, bottom, left, right = (rng.uniform(-0.15, 0.25, 4) * len(cover)).astype(int)
        cover = np.pad(cover, np.maximum([(top, bottom), (left, right)], 0))
        cover = cover[max(-top, 0) : min(bottom, 0) or None, max(-left, 0) :] if cover.shape[1] > len(cover) else cover
    cover = cv2.convertScaleAbs(cover, alpha=rng.uniform(0.25, 1) if rng.random() < 0.2 else 1)
    if rng.random() < 0.1:  # the cleaner has taken pieces out
        cover[resized(rng.integers(0, 256, (4, 14), np.uint8), cover.shape[::-1]) < 90] = 0
    if rng.random() < 0.3:
        _rule(cover, rng)
    while rng.random() < 0.2:
        _print_over(cover, stock, rng)
    if rng.random() < 0.12:
        _bar_code_beside(cover, rng)
    return _imaged(cover, rng)


def _signature(stock: Stock, rng: np.random.Generator) -> Pixels:
    signature = any_of(stock.words if rng.random() < 0.04 else stock.signatures, rng)
    if rng.random() < PIECE_SHARE:
        signature = _piece_of(signature, rng)
    signature = _at_working_size(signature[:: any_of((1, 1, 1, -1), rng), :: any_of((1, 1, 1, -1), rng)].copy())
    nib = any_of((1, 1, 1, 2, 2, 3, 4, 5), rng)
    return cv2.dilate(signature, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (nib, nib)))


def _piece_of(signature: Pixels, rng: np.random.Generator) -> Pixels:
    """A few letters. Many people sign with one short, neat word, which looks like print and is rare in a corpus."""
    width = int(len(signature) * rng.uniform(1.2, 2.6))
    left = rng.integers(max(signature.shape[1] - width, 1))
    piece = signature[:, left : left + width]
    return cropped(piece) if piece.sum() > signature.sum() / 6 else signature


def _drawn(stock: Stock, rng: np.random.Generator) -> Pixels:
    """A drawing, or a strip of one, as a wrong box would cut it out."""
    whole = drawing(stock, rng)
    top, height = (len(whole) * rng.uniform((0, 0.2), (0.7, 0.5))).astype(int)
    strip = whole[top : top + height + 1]
    return cropped(strip) if rng.random() < 0.5 and strip.any() else whole


def _print(stock: Stock, rng: np.random.Generator) -> Pixels:
    lines = []
    for _ in range(any_of((1, 1, 1, 1, 1, 1, 2, 2, 3), rng)):
        strip = any_of(stock.labels[any_of(("prose",) * 10 + ("number", "sign"), rng)], rng)
        lines.append(strip[:, : int(len(strip) * np.exp(rng.uniform(0.4, 2.5)))])
    width, gap = max(line.shape[1] for line in lines), int(rng.uniform(2, 35))
    block = cropped(np.vstack([np.pad(line, ((0, gap), (0, width - line.shape[1]))) for line in lines]))
    if rng.random() < 0.3:  # a lighter or a bolder cut of the face
        other = any_of((cv2.erode, cv2.erode, cv2.dilate), rng)(block, np.ones((2, 2), np.uint8))
        block = cv2.addWeighted(block, 0.25, other, 0.75, 0)
    return _at_working_size(block)


def _from_a_letter(is_written: bool, letters: list[Letter], rng: np.random.Generator) -> Pixels:
    """A real signature, or typing from the middle of a page that has none there."""
    letter = any_of([one for one in letters if len(one.boxes)] or letters, rng)
    if is_written and len(letter.boxes):
        box = any_of(list(letter.boxes), rng)
        left, top, width, height = (box + rng.normal(0, 0.07 * box[3], 4)).clip(0).astype(int)
    else:
        height, width = int(rng.uniform(22, 70)), int(rng.uniform(100, 300))
        top = int(rng.uniform(0.4, 0.85) * max(letter.boxes[:, 1].min(initial=len(letter.grey)) - height, 0))
        left = int(rng.uniform(0.15, 0.55) * letter.grey.shape[1])
    return ~letter.grey[top : top + height + 4, left : left + width + 4]


def _at_working_size(cover: Pixels) -> Pixels:
    return scaled(cover, min(1, float(np.sqrt(DRAWN_AREA_PX / cover.size))))


def _rule(cover: Pixels, rng: np.random.Generator) -> None:
    """A signing line, or the lines of notepaper."""
    lines, pitch, slope = np.zeros_like(cover), len(cover) * rng.uniform(0.25, 1), rng.normal(0, 0.015)
    width, shade, is_notepaper = int(rng.integers(1, 3)), rng.uniform(50, 255), rng.random() < 0.35
    for top in (
        np.arange(rng.uniform(0, pitch), len(cover), pitch) if is_notepaper else [rng.uniform(0.6, 1) * len(cover)]
    ):
        cv2.line(lines, (0, int(top)), (cover.shape[1], int(top + slope * cover.shape[1])), shade, width)
    if is_notepaper and rng.random() < 0.5:
        lines[:, int(rng.uniform(0, pitch)) :: int(pitch) + 1] = shade
    np.maximum(cover, lines, out=cover)


def _print_over(cover: Pixels, stock: Stock, rng: np.random.Generator) -> None:
    strip = any_of(stock.labels["prose"], rng)
    strip = scaled(strip, len(cover) * rng.uniform(0.1, 0.3) / len(strip))
    top = int(len(cover) * any_of((rng.uniform(0.65, 0.95), rng.uniform(0, 0.6)), rng))
    under = cover[top : top + len(strip), int(rng.uniform(0, 0.6) * cover.shape[1]) :][:, : strip.shape[1]]
    np.maximum(under, strip[: len(under), : under.shape[1]], out=under)


def _bar_code_beside(cover: Pixels, rng: np.random.Generator) -> None:
    bars = resized(rng.integers(0, 2, (rng.integers(8, 30), 1), np.uint8) * np.uint8(255), (1, len(cover)))
    cover[:, int(rng.uniform(0.88, 0.98) * cover.shape[1]) :] |= bars


def _imaged(cover: Pixels, rng: np.random.Generator) -> Pixels:
    """At any resolution, sharp or blurred, in grey or in black and white."""
    cover = scaled(cover, min(1, float(np.sqrt(rng.uniform(40, 170) ** 2 / cover.size))))
    if rng.random() < 0.5:
        cover = cv2.GaussianBlur(cover, (3, 3), rng.uniform(0.4, 1))
    if rng.random() < 0.35:
        grain = resized(rng.integers(0, 256, np.array(cover.shape) // 2 + 1, np.uint8), cover.shape[::-1])
        cover = cv2.addWeighted(cover, 1, grain, 0.25 * rng.random() ** 2 * float(cover.max()) / 255, 0)
    if rng.random() < 0.3:
        return cv2.threshold(cover, rng.uniform(0.22, 0.45) * float(cover.max()), 255, cv2.THRESH_BINARY)[1]
    return cover
