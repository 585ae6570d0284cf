"""Makes many pages of one real letter. A few hundred have too few signers, and a finder learns them by heart."""

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.synthetic import ornaments
from paraph.synthetic.scanner import add_fax_noise
from paraph.synthetic.sheet import Area, Sheet, turned
from paraph.synthetic.stock import Stock, any_of
from paraph.training.materials import LETTER_PX, Letter

PX_PER_MM = LETTER_PX / 280
TRIES_FOR_ROOM = 12


def reworked(letters: list[Letter], stock: Stock, rng: np.random.Generator) -> Letter:
    """Any of the letters, with other signatures, more of them, and marks that are none."""
    letter = any_of(letters, rng)
    sheet = Sheet(letter.grey.shape[1] / PX_PER_MM, len(letter.grey) / PX_PER_MM, PX_PER_MM, stock, rng)
    sheet.ink, sheet.print_shade, sheet.pen_shade = ~letter.grey, 1, 1
    for box in letter.boxes / PX_PER_MM:
        if sheet.chance(0.55):
            _sign_instead(sheet, _any_signature(sheet, letters), tuple(box))
        else:
            sheet.signatures.append(tuple(box))
    if sheet.chance(0.2 if len(letter.boxes) else 0.45):
        _add_closing(sheet, letters)
    for add, share in ((_add_note, 0.35), (_add_stroke, 0.3), (_add_slanted_print, 0.25), (_add_headline, 0.15)):
        while sheet.chance(share):
            add(sheet)
    grey = ~sheet.ink
    if sheet.chance(0.3):
        grey = any_of((cv2.erode, cv2.erode, cv2.dilate), rng)(grey, np.ones((2, 2), np.uint8))
    if sheet.chance(0.12):
        add_fax_noise(grey, rng)
    return Letter(grey, np.reshape(sheet.signatures, (-1, 4)) * PX_PER_MM)


def _any_signature(sheet: Sheet, letters: list[Letter]) -> Pixels:
    """From another letter, from the corpus, or a name in plain handwriting."""
    other = any_of(letters, sheet.rng)
    if len(other.boxes) and sheet.chance(0.6):
        left, top, width, height = any_of(list(other.boxes), sheet.rng).clip(0).astype(int)
        cover = ~other.grey[top : top + height + 1, left : left + width + 1]
        cover = cover[:, :: any_of((1, 1, -1), sheet.rng)][:: any_of((1, 1, 1, -1), sheet.rng)]
    else:
        cover = any_of(sheet.stock.words if sheet.chance(0.4) else sheet.stock.signatures, sheet.rng)
        cover = cv2.dilate(cover, np.ones((sheet.rng.integers(1, 5),) * 2, np.uint8))
    cover = cv2.resize(cover, None, fx=sheet.between(0.7, 1.4), fy=1)
    return turned(cover, sheet.rng.normal(1, 5), slant=sheet.rng.normal(0, 0.25))


def _sign_instead(sheet: Sheet, signature: Pixels, area: Area) -> None:
    left, top, width, height = area
    x, y, across, down = np.maximum(sheet.px(*area), 0)
    sheet.ink[y : y + down, x : x + across] = 0
    wide, high = width * sheet.between(0.6, 1.3), height * sheet.between(0.8, 1.4)
    sheet.sign((left + sheet.between(-4, 2), top + (height - high) * sheet.between(0.3, 0.8), wide, high), signature)


def _room(sheet: Sheet, width: float, height: float, band: tuple[float, float]) -> tuple[float, float] | None:
    """The corner of a place that is nearly blank, within a band of the page's height."""
    for _ in range(TRIES_FOR_ROOM):
        left, top = sheet.between(0, sheet.width - width), sheet.between(*band) * (sheet.height - height)
        x, y, across, down = np.maximum(sheet.px(left, top, width, height), 0)
        if cv2.mean(sheet.ink[y : y + down + 1, x : x + across + 1])[0] < 2:
            return left, top
    return None


def _add_closing(sheet: Sheet, letters: list[Letter]) -> None:
    """One signature or several in a column, each over a typed name or a line."""
    count, width, pitch = any_of((1, 1, 1, 2, 3), sheet.rng), sheet.between(25, 75), sheet.between(10, 20)
    if not (corner := _room(sheet, width, count * pitch + 8, (0.2, 1))):
        return
    (left, top), text, is_ruled = corner, sheet.between(2.5, 4), sheet.chance(0.4)
    if sheet.chance(0.6):
        sheet.print("prose", left, top + text, text, 35)
    for line in top + text + pitch * np.arange(1, count + 1) - 3:
        if is_ruled:
            sheet.rule(left, line, left + width + 10, line)
        if not is_ruled or sheet.chance(0.6):
            sheet.print("prose", left + sheet.between(0, 6), line + text + 0.7, text, width)
        height = pitch * sheet.between(0.55, 1.05)
        if sheet.chance(0.9):
            area = (left + sheet.between(-6, 3), line - height + sheet.between(-1.5, 2.5), width, height)
            sheet.sign(area, _any_signature(sheet, letters))


def _add_note(sheet: Sheet) -> None:
    """Some lines by hand, mostly uphill. One level line alone would be a signature, except at the head of a page."""
    lines, angle = int(sheet.rng.integers(1, 5)), sheet.rng.normal(18, 18)
    height, width = sheet.between(5, 11), sheet.between(18, 60)
    note = Sheet(width + 12, (lines + 0.4) * height, PX_PER_MM, sheet.stock, sheet.rng)
    note.pen_shade = 1
    for line in range(1, lines + 1):
        hands = (sheet.stock.words, sheet.stock.words, sheet.stock.figures, *[sheet.stock.signatures] * (lines > 1))
        note.write(any_of(hands, sheet.rng), sheet.between(0, 10), (line + 0.1) * height, width, height)
    _put(sheet, turned(note.ink, angle), lowest=0.2 if lines == 1 and angle < 20 else 1)


def _add_stroke(sheet: Sheet) -> None:
    """A slash, a ring around some words, a tick or a diagram."""
    start = sheet.rng.uniform(0, (sheet.width, sheet.height))
    turn = np.linspace(0, sheet.between(4, 7.5), 30)
    ring = np.column_stack([np.cos(turn) * sheet.between(5, 30), np.sin(turn) * sheet.between(3, 10)])
    slash = np.array([(0, 0), sheet.rng.normal((18, -18), 14)])
    diagram = sheet.rng.choice([-4, 0, 4], (sheet.rng.integers(5, 25), 2)).cumsum(axis=0)
    sheet.draw([start + any_of((ring, slash, slash, diagram), sheet.rng)], sheet.between(0.15, 0.5), 1)
    ornaments.stray_mark(sheet, sheet.between(0, sheet.width), sheet.between(0, sheet.height))


def _add_slanted_print(sheet: Sheet) -> None:
    patch = Sheet(50, 40, PX_PER_MM, sheet.stock, sheet.rng)
    if sheet.chance(0.3):
        ornaments.stamp(patch, 2, 2)
    else:
        patch.print(any_of(("number", "prose"), sheet.rng), 1, 20, sheet.between(3, 8), 48)
    _put(sheet, turned(patch.ink, any_of((0, 90, sheet.between(-60, 60)), sheet.rng)))


def _add_headline(sheet: Sheet) -> None:
    """Large print, a logo or a photograph."""
    height = sheet.between(8, 22)
    if corner := _room(sheet, 60, height, (0, 1)):
        if sheet.chance(0.6):
            sheet.print("prose", corner[0], corner[1] + height, height, sheet.between(30, 90))
        else:
            any_of((ornaments.logo, ornaments.photograph), sheet.rng)(sheet, (*corner, 2 * height, height))


def _put(sheet: Sheet, cover: Pixels, lowest: float = 1) -> None:
    width, height = np.divide(cover.shape[::-1], PX_PER_MM)
    if corner := _room(sheet, width, height, (0, lowest)):
        sheet.lay(cv2.convertScaleAbs(cover, alpha=sheet.between(1, 2)), (*corner, width, height), 1)
