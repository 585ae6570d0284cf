"""Draws the examples for the sorter, the finder and the cleaner."""

from dataclasses import dataclass

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.finding.kinds import Kind
from paraph.finding.thumbnails import FINDER_CELL_PX, finder_scale, resized, scaled, sorter_picture, strokes_of
from paraph.synthetic import forms, ornaments
from paraph.synthetic.cheque import signed_cheque
from paraph.synthetic.scanner import add_fax_noise, scanned
from paraph.synthetic.sheet import Area, Sheet
from paraph.synthetic.stock import Stock, any_of, cropped
from paraph.training.materials import Letter

FINDER_VIEW = (640, 384)
CLEANER_VIEW = (352, 192)
DOCUMENT_PX_PER_MM = 5
TURNED_SHARE = 0.17


@dataclass(frozen=True)
class PageExamples:
    stock: Stock
    letters: list[Letter]

    def for_sorter(self, rng: np.random.Generator) -> tuple[Floats, ...]:
        kind = Kind(rng.choice(3, p=(0.45, 0.35, 0.2)))
        if kind is Kind.DOCUMENT:
            grey = self._document(rng, is_whole=True).grey
        else:
            grey = self._crop(rng, has_print=kind is Kind.FIELD)
        if rng.random() < 0.2:  # on a scanner's glass or a desk
            ground = np.median(grey[::8, ::8]) if kind is not Kind.DOCUMENT or rng.random() < 0.5 else rng.integers(256)
            margins = rng.uniform(0, 0.7, (2, 2)) * np.array(grey.shape)[:, None]
            grey = np.pad(grey, margins.astype(int), constant_values=int(ground))
        grey = np.rot90(grey, rng.choice(4, p=(0.7, 0.1, 0.1, 0.1))).copy()
        return sorter_picture(grey)[None], np.array(kind.value)

    def for_finder(self, rng: np.random.Generator) -> tuple[Floats, ...]:
        """A part of a page, each cell's score and box, and the quarter turns that the page was given."""
        document = self._document(rng, is_whole=False)
        turns = int(rng.integers(1, 4)) if rng.random() < TURNED_SHARE else 0
        grey, boxes = (
            (cv2.rotate(document.grey, 3 - turns), np.zeros((0, 4))) if turns else (document.grey, document.boxes)
        )
        warp = _view_of(grey.shape, boxes, rng)
        ground = int(np.median(grey[::16, ::16])) if rng.random() < 0.8 else int(rng.integers(256))
        small = cv2.warpAffine(cv2.blur(grey, (2, 2)), warp, FINDER_VIEW, borderValue=[ground])
        return strokes_of(small)[None] ** np.float32(rng.uniform(0.8, 1.4)), _cell_targets(boxes, warp), np.array(turns)

    def for_cleaner(self, rng: np.random.Generator) -> tuple[Floats, ...]:
        """A field, and the share of each pixel's darkness that is the signature's."""
        width = rng.uniform(40, 115)
        sheet = Sheet(width, width * CLEANER_VIEW[1] / CLEANER_VIEW[0], 2 * CLEANER_VIEW[0] / width, self.stock, rng)
        if sheet.chance(0.35):
            ornaments.security_ground(sheet)
        wide, high = np.array([sheet.width, sheet.height]) * rng.uniform((0.55, 0.55), (0.97, 0.97))
        area = (*(np.array([sheet.width - wide, sheet.height - high]) * rng.uniform(0.25, 0.75, 2)), wide, high)
        if sheet.chance(0.92):
            area = sheet.sign(area)
        else:
            _anything_but_a_signature(sheet, area)
        if sheet.chance(0.88):
            forms.print_around(sheet, area)
        if sheet.chance(0.15):
            self._type_on(sheet)
        if sheet.chance(0.3):
            _write_beside(sheet, area)
        grey = _through_scanner(sheet, rng)
        darkness = cv2.subtract(np.full_like(grey, np.median(grey[::8, ::8])), grey)
        signed = cv2.bitwise_and(darkness, cv2.threshold(cv2.blur(sheet.signed, (3, 3)), 24, 255, cv2.THRESH_BINARY)[1])
        share = resized(signed, CLEANER_VIEW) / (resized(darkness, CLEANER_VIEW) + np.float32(0.01))
        return strokes_of(resized(grey, CLEANER_VIEW))[None], share[None].clip(0, 1)

    def _type_on(self, sheet: Sheet) -> None:
        """A piece of a real page, from above its signatures."""
        letter = any_of([letter for letter in self.letters if len(letter.boxes)] or self.letters, sheet.rng)
        bottom = int(letter.boxes[:, 1].min(initial=len(letter.grey))) - 30
        top, left = (
            int(sheet.between(0.3, 0.9) * max(bottom - 60, 0)),
            int(sheet.between(0.15, 0.5) * letter.grey.shape[1]),
        )
        piece = ~letter.grey[top : top + 60, left : left + 450]
        down = any_of((-0.05, 0.6, 0.75), sheet.rng) * sheet.height
        sheet.lay(piece, (sheet.between(-20, 20), down, 78, 10.4), sheet.print_shade)

    def _crop(self, rng: np.random.Generator, has_print: bool) -> Pixels:
        signature = any_of(self.stock.signatures, rng)
        wide = rng.uniform(30, 80)
        high = wide * len(signature) / signature.shape[1]
        margins = rng.uniform(0.02, any_of((0.1, 0.3, 0.7), rng), (2, 2)) * np.sqrt(wide * high) + 2 * has_print
        width, height = np.add(margins.sum(axis=0), (wide, high))
        sheet = Sheet(width, height, 420 / max(width, height), self.stock, rng)
        if has_print and sheet.chance(0.15):
            ornaments.security_ground(sheet)
        area = (margins[0, 0], margins[0, 1], wide, high)
        if not has_print or sheet.chance(0.8):
            sheet.sign(area, signature if sheet.chance(0.6) else None)
        else:
            _anything_but_a_signature(sheet, area)
        before = cv2.countNonZero(sheet.ink) if has_print and (sheet.signatures or sheet.chance(0.3)) else -np.inf
        while cv2.countNonZero(sheet.ink) < min(before + 250, 0.3 * sheet.ink.size):
            forms.print_around(sheet, area)
        return _through_scanner(sheet, rng, noise=0.15 * has_print) if sheet.chance(0.6) else ~sheet.ink

    def _document(self, rng: np.random.Generator, is_whole: bool) -> Letter:
        kind = rng.choice(4, p=(0.3, 0.3, 0.15, 0.25) if is_whole else (0.56, 0.28, 0.09, 0.07))
        if kind == 0:
            return self._letter(rng)
        if kind == 1:
            sheet = signed_cheque(self.stock, rng, DOCUMENT_PX_PER_MM, [None] * rng.choice(3, p=(0.17, 0.75, 0.08)))
        elif kind == 2:
            sheet = forms.form(self.stock, rng, DOCUMENT_PX_PER_MM, rng.uniform(90, 290) if is_whole else 125)
        else:
            signatures = [None] * int(rng.integers(2, 9))
            sheet = forms.card(self.stock, rng, DOCUMENT_PX_PER_MM, signatures, int(rng.integers(1, 4)))
        return Letter(_through_scanner(sheet, rng), np.reshape(sheet.signatures, (-1, 4)) * DOCUMENT_PX_PER_MM)

    def _letter(self, rng: np.random.Generator) -> Letter:
        """A real page, sometimes with other people's signatures in the place of its own."""
        letter = any_of(self.letters, rng)
        if not len(letter.boxes):
            letter = any_of(self.letters, rng)
        grey, boxes = letter.grey.copy(), letter.boxes.copy()
        for box in boxes if rng.random() < 0.35 else ():
            left, top, width, height = box.astype(int)
            field = grey[max(top, 0) : top + height, max(left, 0) : left + width]
            field[:] = 255
            signature = cv2.dilate(any_of(self.stock.signatures, rng), np.ones((rng.integers(1, 5),) * 2, np.uint8))
            fit = np.sqrt(width * height / signature.size) * rng.uniform(0.85, 1.2)
            signature = scaled(signature, min(fit, 1.4 * height / len(signature)))
            top = max(0, top + (height - len(signature)) // 2)
            field = grey[top : top + len(signature), max(left, 0) : max(left, 0) + signature.shape[1]]
            np.minimum(field, 255 - signature[: len(field), : field.shape[1]], out=field)
            box[:] = left - 4, top - 4, field.shape[1] + 8, len(field) + 8
        if rng.random() < 0.2:
            self._jot_on(grey, boxes, rng)
        if rng.random() < 0.25:
            grey = any_of((cv2.erode, cv2.erode, cv2.dilate), rng)(grey, np.ones((2, 2), np.uint8))
        if rng.random() < 0.1:
            add_fax_noise(grey, rng)
        return Letter(grey, boxes)

    def _jot_on(self, grey: Pixels, boxes: Floats, rng: np.random.Generator) -> None:
        """A note by hand near the top of a letter, which is no signature however much it looks like one."""
        note = any_of(any_of((self.stock.words, self.stock.figures, self.stock.signatures), rng), rng)
        note = scaled(note, min(rng.uniform(35, 90) / len(note), 400 / note.shape[1]))
        top, left = (rng.uniform((0, 0), (0.15, 0.85)) * grey.shape).astype(int)
        if top + 3 * len(note) < boxes[:, 1].min(initial=len(grey)):
            under = grey[top : top + len(note), left : left + note.shape[1]]
            np.minimum(under, 255 - note[: len(under), : under.shape[1]], out=under)


def _anything_but_a_signature(sheet: Sheet, area: Area) -> None:
    """Close up, as a crop shows it."""
    left, top, width, height = area
    thing = Sheet(40, 36, 12, sheet.stock, sheet.rng)
    kind = sheet.rng.choice(5, p=(0.5, 0.15, 0.1, 0.1, 0.15))
    if kind == 0:
        thing.print(any_of(list(sheet.stock.labels), sheet.rng), 1, 20, 5, sheet.between(12, 38))
    elif kind == 1:
        thing.paragraph((1, 1, 38, sheet.between(8, 20)), sheet.between(2, 5))
    elif kind == 2:
        ornaments.logo(thing, (5, 5, 25, 25))
    elif kind == 3:
        ornaments.stamp(thing, 0, 0)
    else:
        ornaments.stray_mark(thing, 8, 12)
    cover = cropped(thing.ink)
    wide, high = np.multiply(cover.shape[::-1], min(width / cover.shape[1], height / len(cover)))
    sheet.lay(cover, (left + (width - wide) / 2, top + (height - high) / 2, wide, high), 1)


def _write_beside(sheet: Sheet, signature: Area) -> None:
    """The next field's handwriting, which the edge of the view cuts."""
    height = sheet.between(6, 14)
    hand = any_of((sheet.stock.figures, sheet.stock.words, sheet.stock.signatures), sheet.rng)
    reach = min(signature[1] + sheet.between(-2, 2), 0.85 * height)
    if sheet.chance(0.7):
        sheet.write(hand, sheet.between(-10, sheet.width - 20), reach, 60, height)
        if sheet.chance(0.6):
            sheet.frame((sheet.between(-20, sheet.width / 2), reach - 9, sheet.between(40, 90), sheet.between(8, 11)))
    else:
        sheet.write(hand, sheet.between(-10, sheet.width - 20), sheet.height + height - reach, 60, height)


def _through_scanner(sheet: Sheet, rng: np.random.Generator, noise: float = 0.2) -> Pixels:
    grey = scanned(sheet.ink, rng, is_bilevel=sheet.chance(0.5))
    if sheet.chance(noise):
        add_fax_noise(grey, rng)
    return grey


def _view_of(shape: tuple[int, ...], boxes: Floats, rng: np.random.Generator) -> Floats:
    """The map from the page to a view of it at about the finder's scale, which mostly has a signature in it."""
    size, view = np.array(shape[::-1]), np.array(FINDER_VIEW)
    scale = finder_scale(shape) * (rng.uniform(0.88, 1.05) if rng.random() < 0.75 else rng.uniform(0.65, 1.25))
    if 0.55 < shape[0] / shape[1] < 0.75:  # a strip that stands for a part of a whole form
        scale *= rng.uniform(0.75, 1)
    warp = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 1 if rng.random() < 0.85 else 5), scale)
    warp[0] *= rng.uniform(0.93, 1.05)
    slack = np.abs(size - view / scale) / 2
    centre = size / 2 + rng.uniform((-1, -1.6), (1, 1.3)).clip(-1, 1) * slack  # often at the head or the foot
    if len(boxes) and rng.random() < 0.55:
        box = any_of(list(boxes), rng)
        near = box[:2] + box[2:] / 2 + rng.uniform(-0.35, 0.35, 2) * view / scale
        centre = np.where(size * scale > view, near.clip(size / 2 - slack, size / 2 + slack), centre)
    warp[:, 2] = view / 2 - warp[:, :2] @ centre
    return warp


def _cell_targets(boxes: Floats, warp: Floats) -> Floats:
    """For each cell: how central it is in a signature, and how many cells away that signature's four edges are."""
    rows, columns = np.indices((FINDER_VIEW[1] // FINDER_CELL_PX, FINDER_VIEW[0] // FINDER_CELL_PX)) + 0.5
    targets = np.zeros((5, *rows.shape), np.float32)
    for box in boxes:
        x, y = warp @ [*(box[:2] + box[2:] / 2), 1] / FINDER_CELL_PX
        across, down = (np.abs(warp[:, :2]) + np.diag(np.diag(warp))) @ box[2:] / 4 / FINDER_CELL_PX
        off = np.maximum(np.abs(columns - x) / (across + 0.3), np.abs(rows - y) / (down + 0.5))
        score = (2.2 * (1 - off)).clip(0, 1)
        cells = np.stack([score, columns - x + across, rows - y + down, x + across - columns, y + down - rows])
        targets = np.where(score > targets[0], cells, targets).astype(np.float32)
    return targets
