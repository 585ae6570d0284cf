"""Cuts a field out of a page, upright and with square pixels, and lifts the signature in it."""

from dataclasses import replace

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.finding.cleaner import signature_darkness
from paraph.finding.finder import Survey
from paraph.ink.ink import Ink
from paraph.ink.lifting import FAINTEST_INK, darkness_of, lift_ink
from paraph.results import Box
from paraph.scans import Page
from paraph.scans.page import probe_of

OUTWARD = np.array([-1, -1, 1, 1])
MARGINS = np.array([0.35, 0.16, 0.35, 0.16])  # around a found box, of its mean side. A last word may lie far off
GROWTH = 0.35
MOST_GROWTHS = 2
CROP_MARGIN = 0.1


def box_on(page: Page, to_page: Floats, edges: Floats) -> Box:
    """The page's rectangle around one that is given as left, top, right and bottom in other pixels."""
    left, top, right, bottom = edges.tolist()
    xs, ys = (to_page[:2] @ [[left, right, left, right], [top, top, bottom, bottom], [1, 1, 1, 1]]).tolist()
    (x, width), (y, height) = _span(xs, page.grey.shape[1]), _span(ys, len(page.grey))
    return Box(page.number, x, y, width, height)


def _span(places: list[float], size: int) -> tuple[int, int]:
    start = min(max(round(min(places)), 0), size - 1)
    return start, max(min(round(max(places)), size) - start, 1)


def ink_near(page: Page, document: Survey, place: int, skew: float) -> Ink | None:
    """A found box may cut off a flourish, so the field grows on each side that the ink reaches."""
    box, room = document.boxes[place], _room_around(document.boxes, place)
    side = np.sqrt((box[2:] - box[:2]).prod())
    margins = np.minimum(MARGINS * side + 2, room)
    for _ in range(MOST_GROWTHS + 1):
        field, from_field = _cut(page, document.to_page, box + OUTWARD * margins, skew)
        ink = lift_ink(signature_darkness(field), page.dpi)
        if ink is None:
            return None
        can_grow = np.equal(_edges(ink.box), (0, 0, *field.shape[::-1])) & (margins < room)
        if not can_grow.any():
            break
        margins = np.minimum(margins + can_grow * GROWTH * side, room)
    return replace(ink, box=box_on(page, from_field, _edges(ink.box))) if ink else None


def _room_around(boxes: Floats, place: int) -> Floats:
    """On each side, up to the next signature's box. No ink may count as two signatures."""
    gaps = OUTWARD * (np.roll(np.delete(boxes, place, axis=0), 2, axis=1) - boxes[place])
    lies_beyond = gaps == gaps.max(axis=1, keepdims=True)
    return np.where(lies_beyond, gaps.clip(0), np.inf).min(axis=0, initial=np.inf)


def ink_within(page: Page, to_page: Floats, edges: Floats, skew: float = 0, has_print: bool = True) -> Ink | None:
    """The signature in a crop or in a zone. Nothing outside the edges counts."""
    field, from_field = _cut(page, to_page, edges, skew)
    if has_print:
        if (trimmed := _trimmed(field)) is None:
            return None
        field, corner = trimmed
        from_field = from_field @ [[1, 0, corner[0]], [0, 1, corner[1]], [0, 0, 1]]
    ink = lift_ink(signature_darkness(field) if has_print else darkness_of(field), page.dpi)
    return replace(ink, box=box_on(page, from_field, _edges(ink.box))) if ink else None


def _edges(box: Box) -> Floats:
    return np.array([box.x, box.y, box.x + box.width, box.y + box.height])


def _cut(page: Page, to_page: Floats, edges: Floats, skew: float) -> tuple[Pixels, Floats]:
    """The field at the page's own resolution, and the map from its pixels to the page's."""
    if page.pixel_height == 1 and not skew and to_page[0, 0] > 0:
        box = box_on(page, to_page, edges)
        shift = np.array([[1, 0, box.x], [0, 1, box.y], [0, 0, 1]])
        return page.grey[box.y : box.y + box.height, box.x : box.x + box.width], shift
    zoom = np.abs(to_page[0, :2]).max()
    size = np.maximum(np.rint((edges[2:] - edges[:2]) * zoom), 1).astype(int)
    turn = np.array([[np.cos(skew), -np.sin(skew)], [np.sin(skew), np.cos(skew)]]) / zoom
    from_field = to_page @ np.vstack([np.column_stack([turn, (edges[:2] + edges[2:] - turn @ size) / 2]), (0, 0, 1)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(page.grey, from_field[:2], size.tolist(), None, flags, cv2.BORDER_REPLICATE), from_field


def _trimmed(field: Pixels) -> tuple[Pixels, tuple[int, int]] | None:
    """With an even margin of paper, since the cleaner takes what the edge cuts for a neighbour's writing."""
    darkness = darkness_of(field)
    level = np.clip(darkness.max() / 4, FAINTEST_INK, 2 * FAINTEST_INK)
    x, y, width, height = cv2.boundingRect(cv2.threshold(darkness, level, 255, cv2.THRESH_BINARY)[1])
    if not width:
        return None
    margin, paper = round(CROP_MARGIN * np.sqrt(width * height)), float(np.median(probe_of(field)))
    marked = field[y : y + height, x : x + width]
    padded = cv2.copyMakeBorder(marked, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=[paper])
    return padded, (x - margin, y - margin)
