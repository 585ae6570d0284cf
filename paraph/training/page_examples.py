"""Draws the examples for the sorter, the finder, the cleaner and the checker."""

from dataclasses import dataclass

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.finding.glance import Kind
from paraph.finding.thumbnails import FINDER_CELL_PX, checker_picture, finder_scale, sorter_picture, strokes_of
from paraph.ink.paper import resized
from paraph.synthetic import forms, notepaper, ornaments
from paraph.synthetic.cheque import signed_cheque
from paraph.synthetic.drawings import drawing
from paraph.synthetic.scanner import add_fax_noise, scanned
from paraph.synthetic.sheet import Sheet
from paraph.synthetic.stock import Stock, any_of, cropped
from paraph.training.fields import crop, field
from paraph.training.letters import reworked
from paraph.training.materials import Letter
from paraph.training.snippets import snippet

FINDER_VIEW = (640, 384)
CLEANER_VIEWS = ((288, 240), (352, 192), (400, 176), (448, 160), (544, 128))
DOCUMENT_PX_PER_MM = 5
TURNED_SHARE = 0.15
# Of real letters, cheques, forms, cards, typed letters, notes and pictures: for the sorter, and for the finder.
WHOLE_SHARES, VIEW_SHARES = (0.15, 0.2, 0.1, 0.17, 0.08, 0.15, 0.15), (0.42, 0.21, 0.05, 0.11, 0.09, 0.08, 0.04)


@dataclass(frozen=True)
class PageExamples:
    stock: Stock
    letters: list[Letter]

    def for_sorter(self, rng: np.random.Generator) -> tuple[Floats, ...]:
        kind = Kind(rng.choice(3, p=(0.42, 0.43, 0.15)))
        if kind is Kind.DOCUMENT:
            grey = self._document(rng, is_whole=True).grey
        else:
            sheet = crop(kind is Kind.FIELD, self.stock, rng)
            grey = _through_scanner(sheet, rng, 0.15 * (kind is Kind.FIELD)) if sheet.chance(0.6) else ~sheet.ink
            if kind is Kind.BARE and sheet.chance(0.25):
                grey = ~cropped(sheet.ink)
        if rng.random() < 0.3:  # on a scanner's glass or a desk
            ground = np.median(grey[::8, ::8]) if kind is not Kind.DOCUMENT or rng.random() < 0.5 else rng.integers(256)
            margins = rng.uniform(0, 0.7, (2, 2)) * np.array(grey.shape)[:, None]
            grey = np.pad(grey, margins.astype(int), constant_values=int(ground))
        for row, column in rng.integers(0, grey.shape, (any_of((0, 0, 0, 1, 2, 6), rng), 2)):  # dust
            grey[row : row + rng.integers(1, 4), column : column + rng.integers(1, 4)] = 0
        grey = np.rot90(grey, rng.choice(4, p=(0.76, 0.08, 0.08, 0.08))).copy()
        return sorter_picture(grey)[0][None], np.array(kind.value)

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

    def for_cleaner(self, rng: np.random.Generator, view: tuple[int, int]) -> tuple[Floats, ...]:
        """A field, and the share of each pixel's darkness that is the signature's."""
        fineness = rng.uniform(0.7, 2.4)  # a small signature at 200 dpi has fewer pixels than the view
        sheet = field((round(view[0] * fineness), round(view[1] * fineness)), self.stock, self.letters, rng)
        grey = _through_scanner(sheet, rng)
        darkness = cv2.subtract(np.full_like(grey, np.median(grey[::8, ::8])), grey)
        signed = cv2.bitwise_and(darkness, cv2.threshold(cv2.blur(sheet.signed, (3, 3)), 12, 255, cv2.THRESH_BINARY)[1])
        share = resized(signed, view) / (resized(darkness, view) + np.float32(0.01))
        return strokes_of(resized(grey, view))[None], share[None].clip(0, 1)

    def for_checker(self, rng: np.random.Generator) -> tuple[Floats, ...]:
        is_written = rng.random() < 0.5
        return checker_picture(snippet(is_written, self.stock, self.letters, rng))[None], np.array(int(is_written))

    def _document(self, rng: np.random.Generator, is_whole: bool) -> Letter:
        kind = rng.choice(len(WHOLE_SHARES), p=WHOLE_SHARES if is_whole else VIEW_SHARES)
        if kind == 0:
            return reworked(self.letters, self.stock, rng)
        if kind == 1:
            sheet = signed_cheque(self.stock, rng, DOCUMENT_PX_PER_MM, [None] * rng.choice(3, p=(0.15, 0.6, 0.25)))
        elif kind == 2:
            sheet = forms.form(self.stock, rng, DOCUMENT_PX_PER_MM, rng.uniform(90, 290) if is_whole else 125)
        elif kind == 3:
            signatures = [None] * int(rng.integers(2, 9))
            sheet = forms.card(self.stock, rng, DOCUMENT_PX_PER_MM, signatures, any_of((1, 1, 2, 2, 3), rng))
            if sheet.chance(0.5):  # at the head of a larger page, which makes the signatures smaller
                sheet.ink = np.pad(sheet.ink, [(0, int(side * rng.uniform(0, 0.8))) for side in sheet.ink.shape])
        elif kind == 4:
            sheet = forms.typed_letter(self.stock, rng, DOCUMENT_PX_PER_MM)
        elif kind == 5:
            sheet = notepaper.note(self.stock, rng, DOCUMENT_PX_PER_MM)
        else:
            sheet = Sheet(rng.uniform(100, 200), 150, DOCUMENT_PX_PER_MM, self.stock, rng)
            picture = ornaments.dead_leaves(rng) if sheet.chance(0.4) else drawing(self.stock, rng)
            sheet.lay(picture, (0, 0, sheet.width, sheet.height), 1)
        return Letter(_through_scanner(sheet, rng), np.reshape(sheet.signatures, (-1, 4)) * DOCUMENT_PX_PER_MM)


def _through_scanner(sheet: Sheet, rng: np.random.Generator, noise: float = 0.2) -> Pixels:
    grey = scanned(sheet.ink, rng, is_bilevel=sheet.chance(0.5))
    if sheet.chance(noise):
        add_fax_noise(grey, rng)
    return grey


def _view_of(shape: tuple[int, ...], boxes: Floats, rng: np.random.Generator) -> Floats:
    """The map from the page to a view of it at about the finder's scale, which mostly has a signature in it."""
    size, view = np.array(shape[::-1]), np.array(FINDER_VIEW)
    scale = finder_scale(*size) * (rng.uniform(0.85, 1.12) if rng.random() < 0.7 else rng.uniform(0.55, 1.25))
    if 0.55 < shape[0] / shape[1] < 0.75:  # a strip that stands for a part of a whole form
        scale *= rng.uniform(0.75, 1)
    warp = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 1 if rng.random() < 0.85 else 5), scale)
    warp[0] *= rng.uniform(0.88, 1.1)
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
