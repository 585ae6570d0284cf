"""Cuts a field out of a page, upright and with square pixels, and lifts the signature in it."""

from dataclasses import dataclass

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels
from paraph.finding.checker import chance_of_handwriting
from paraph.finding.cleaner import signature_darkness
from paraph.ink.ink import Ink
from paraph.ink.lifting import FAINTEST_INK, lift_ink
from paraph.ink.paper import darkness_of, resized
from paraph.results import Box
from paraph.scans import Page

OUTWARD = np.array([-1, -1, 1, 1])
MARGINS = np.array([0.35, 0.16, 0.35, 0.16])  # around a found box, of its mean side. A last word may lie far off
BARE_MARGIN = 0.4  # a faint tail may reach far beyond what a glance has seen
GROWTH = 0.35
MOST_GROWTHS = 2
SNUG = 1.3  # a box within this factor of the ink's size shows what lies around the ink, and no more
PALE = 0.6  # of the darkest mark
LEAST_PALE_SHARE = 0.01  # of the box
LARGEST_SIGNATURE_PX = 800_000  # a larger one is halved, which loses nothing that a pen can draw


@dataclass(frozen=True, eq=False)
class Frame:
    """A coordinate system on a page. Edges are arrays of left, top, right and bottom in its pixels."""

    page: Page
    to_page: Floats  # (3, 3): maps the frame's pixels to the page's
    skew: float = 0  # in radians, clockwise

    @classmethod
    def as_it_lies(cls, page: Page) -> Frame:
        return cls(page, np.diag([1, 1 / page.pixel_height, 1]))

    def box(self, edges: Floats) -> Box:
        """The page's rectangle around the edges."""
        left, top, right, bottom = edges.tolist()
        xs, ys = (self.to_page[:2] @ [[left, right, left, right], [top, top, bottom, bottom], [1, 1, 1, 1]]).tolist()
        (x, width), (y, height) = _span(xs, self.page.grey.shape[1]), _span(ys, len(self.page.grey))
        return Box(self.page.number, x, y, width, height)


@dataclass(frozen=True, eq=False)
class Lifted:
    ink: Ink
    chance: float  # the checker's probability that it is handwriting


def bare_ink(frame: Frame, marks: Floats) -> Lifted | None:
    """Lifts all that is dark in and around the edges, without the cleaner."""
    field, from_field = _cut(frame, marks + OUTWARD * (BARE_MARGIN * _side(marks)), marks)
    ink = lift_ink(darkness_of(field))
    return Lifted(_placed(ink, frame.page, from_field), chance_of_handwriting(ink.darkness)) if ink else None


def ink_near(frame: Frame, box: Floats, room: Floats | float = np.inf) -> Lifted | None:
    """Cleans the field around the box, and lifts the signature in it.

    A box may cut off a flourish, so the field grows on each side that the ink reaches, by no more than `room`.
    """
    margins = np.minimum(MARGINS * _side(box) + 2, room)
    for _ in range(MOST_GROWTHS + 1):
        field, from_field = _cut(frame, box + OUTWARD * margins, box)
        darkness, inner = darkness_of(field), _seen_in_field(box, frame, from_field, field)
        ink = lift_ink(signature_darkness(darkness, inner)) or _pale_ink(darkness, inner)
        if ink is None:
            return None
        can_grow = np.equal(_edges(ink.box), (0, 0, *field.shape[::-1])) & (margins < room)
        grown = np.minimum(margins + can_grow * GROWTH * _side(box), room)
        if frame.box(box + OUTWARD * grown) == frame.box(box + OUTWARD * margins):
            break
        margins = grown
    assert ink is not None
    # Shreds of print can look like strokes, and a signature across print can look like print. So both views count.
    is_snug = 1 / SNUG < _side(inner) / _side(_edges(ink.box)) < SNUG
    left, top, right, bottom = inner.astype(int) if is_snug else _edges(ink.box)
    chance = chance_of_handwriting(darkness[top:bottom, left:right], ink.darkness)
    return Lifted(_placed(ink, frame.page, from_field), chance)


def _pale_ink(darkness: Pixels, box: Floats) -> Ink | None:
    """Tries again with more contrast. Beside black print, the cleaner takes a pale pen for background."""
    left, top, right, bottom = box.astype(int)
    inner, palest = darkness[top:bottom, left:right], PALE * float(darkness.max())
    is_pale = (inner > FAINTEST_INK) & (
        cv2.dilate(darkness, np.ones((5, 5), np.uint8))[top:bottom, left:right] < palest
    )
    if np.count_nonzero(is_pale) <= LEAST_PALE_SHARE * inner.size:
        return None
    gain = 255 / np.quantile(inner[is_pale], 0.9)
    return lift_ink(signature_darkness(cv2.convertScaleAbs(darkness, alpha=gain), box))


def room_around(box: Floats, others: Floats) -> Floats:
    """Gives the distance from each side of the box to the nearest other box. No ink may count as two signatures."""
    gaps = OUTWARD * (np.roll(others, 2, axis=1) - box)
    lies_beyond = gaps == gaps.max(axis=1, keepdims=True)
    return np.where(lies_beyond, gaps.clip(0), np.inf).min(axis=0, initial=np.inf)


def _cut(frame: Frame, edges: Floats, signature: Floats) -> tuple[Pixels, Floats]:
    """The field, at the page's own resolution unless it is huge, and the map from its pixels to the page's."""
    page, to_page = frame.page, frame.to_page
    zoom = float(np.abs(to_page[0, :2]).max())
    if page.pixel_height == 1 and not frame.skew and to_page[0, 0] > 0:
        box = frame.box(edges)
        field = page.grey[box.y : box.y + box.height, box.x : box.x + box.width]
        from_field = np.array([[1.0, 0, box.x], [0, 1, box.y], [0, 0, 1]])
    else:
        size = np.maximum(np.rint((edges[2:] - edges[:2]) * zoom), 1).astype(int)
        turn = np.array([[np.cos(frame.skew), -np.sin(frame.skew)], [np.sin(frame.skew), np.cos(frame.skew)]]) / zoom
        corner = (edges[:2] + edges[2:] - turn @ size) / 2
        from_field = to_page @ np.vstack([np.column_stack([turn, corner]), (0, 0, 1)])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        field = cv2.warpAffine(page.grey, from_field[:2], size.tolist(), None, flags, cv2.BORDER_REPLICATE)
    while (zoom * _side(signature)) ** 2 > LARGEST_SIGNATURE_PX and min(field.shape) > 1:
        field, zoom = resized(field, (field.shape[1] // 2, len(field) // 2)), zoom / 2
        from_field = from_field * (2, 2, 1)
    return field, from_field


def _seen_in_field(box: Floats, frame: Frame, from_field: Floats, field: Pixels) -> Floats:
    to_field = np.linalg.solve(from_field, frame.to_page)[:2]
    centre, sides = to_field @ (*(box[:2] + box[2:]) / 2, 1), np.hypot(*to_field[:, :2]) * (box[2:] - box[:2])
    return np.append(centre - sides / 2, centre + sides / 2).clip(0, field.shape[::-1] * 2)


def _placed(ink: Ink, page: Page, from_field: Floats) -> Ink:
    dpi = page.dpi and page.dpi / round(float(np.hypot(*from_field[0, :2])))
    return Ink(ink.mask, ink.darkness, dpi, Frame(page, from_field).box(_edges(ink.box)))


def _edges(box: Box) -> Floats:
    return np.array([box.x, box.y, box.x + box.width, box.y + box.height])


def _side(edges: Floats) -> float:
    left, top, right, bottom = edges.tolist()
    return float(((right - left) * (bottom - top)) ** 0.5)


def _span(places: list[float], size: int) -> tuple[int, int]:
    start = min(max(round(min(places)), 0), size - 1)
    return start, max(min(round(max(places)), size) - start, 1)
