"""Makes up fields: a signature seen close up, with what forms print around it."""

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.ink.ink import pen_width
from paraph.synthetic import forms, notepaper, ornaments
from paraph.synthetic.sheet import Area, Sheet, turned
from paraph.synthetic.stock import LABELS, Stock, any_of, cropped
from paraph.training.materials import Letter

CANDIDATES = 5


def field(size: tuple[int, int], stock: Stock, letters: list[Letter], rng: np.random.Generator) -> Sheet:
    """About `size` pixels, and cut out as the finder's box or a crop would be."""
    sheet = _sheet(size, stock, rng)
    if is_notepaper := sheet.chance(0.2):
        notepaper.rule_all_over(sheet)
    elif sheet.chance(0.25):
        ornaments.security_ground(sheet)
    area = _sign(sheet) if sheet.chance(0.96) else _anything_but_a_signature(sheet)
    if sheet.chance(0.04):
        notepaper.box_by_hand(sheet, area)
    elif sheet.chance(0 if is_notepaper else 0.35):
        _rule_only(sheet, area)
    elif sheet.chance(0.1 if is_notepaper else 0.8):
        forms.print_around(sheet, area)
        if sheet.chance(0.2):
            _type_on(sheet, letters)
        if sheet.chance(0.3):
            _write_beside(sheet, area)
    if sheet.chance(0.12):
        _leave_remnants(sheet)
    return sheet


def crop(has_print: bool, stock: Stock, rng: np.random.Generator) -> Sheet:
    sheet = _sheet((int(rng.uniform(300, 600)), int(rng.uniform(110, 300))), stock, rng)
    if has_print and sheet.chance(0.1):
        ornaments.security_ground(sheet)
    elif has_print and sheet.chance(0.15):
        notepaper.rule_all_over(sheet)
        _sign(sheet, 0.6)
        return sheet
    area = _sign(sheet, 0.6) if not has_print or sheet.chance(0.85) else _anything_but_a_signature(sheet)
    before = cv2.countNonZero(sheet.ink) if has_print and (sheet.signatures or sheet.chance(0.3)) else -np.inf
    while cv2.countNonZero(sheet.ink) < min(before + 250, 0.3 * sheet.ink.size):
        any_of((*[_rule_only, forms.print_around] * 4, notepaper.box_by_hand), rng)(sheet, area)
    return sheet


def _sheet(size: tuple[int, int], stock: Stock, rng: np.random.Generator) -> Sheet:
    px_per_mm = np.sqrt(size[0] * size[1]) / rng.uniform(25, 75)
    sheet = Sheet(size[0] / px_per_mm, size[1] / px_per_mm, px_per_mm, stock, rng)
    if sheet.chance(0.5):
        sheet.print_shade = sheet.pen_shade
    return sheet


def _sign(sheet: Sheet, restyled: float = 1) -> Area:
    """Of a few signatures, the one whose shape suits the sheet."""
    hands = sheet.stock.words if sheet.chance(0.1 * restyled) else sheet.stock.signatures
    shape = sheet.width / sheet.height
    candidates = [any_of(hands, sheet.rng) for _ in range(CANDIDATES)]
    signature = min(candidates, key=lambda one: abs(np.log(one.shape[1] / len(one) / shape / 1.2)))
    if sheet.chance(0.3 * restyled):
        signature = signature[:: any_of((1, -1), sheet.rng), :: any_of((1, -1), sheet.rng)]
    signature = cv2.resize(signature, None, fx=sheet.between(0.8, 1.3), fy=1)
    if sheet.chance(0.45):
        signature = cv2.dilate(signature, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, [int(sheet.between(2, 7))] * 2))
    if sheet.chance(0.5):
        signature = turned(signature, sheet.rng.normal(0, 12), sheet.rng.normal(0, 0.2))
    if sheet.chance(0.15 * restyled):
        signature = _underlined(signature, sheet.rng)
    return sheet.sign(_middle(sheet), signature)


def _middle(sheet: Sheet) -> Area:
    size = np.array([sheet.width, sheet.height])
    margins = sheet.rng.uniform(0.05, any_of((0.25, 0.45), sheet.rng), 2) * np.sqrt(size.prod())
    extent = np.maximum(size - margins, 0.45 * size)
    return (*(size - extent) * sheet.rng.uniform(0.3, 0.7, 2), *extent)


def _underlined(signature: Pixels, rng: np.random.Generator) -> Pixels:
    """A hand's line has the pen's width and is never quite straight, which is all that tells it from a printed one."""
    height, width = signature.shape
    across = np.linspace(width * rng.uniform(0, 0.6), width * rng.uniform(0.9, 1.35), 40)
    along = np.linspace(-1, 1, 40)
    bow = rng.choice([-1, 1]) * rng.uniform(0.018, 0.06)
    wander = rng.normal(-0.03, 0.05) * along + bow * along**2 + rng.normal(0, 0.008) * np.sin(4 * along + rng.normal())
    down = height * rng.uniform(0.45, 1.4) + wander * np.ptp(across) / 2
    wider = np.pad(signature, ((height // 4, height // 2), (width // 8, width // 2)))
    points = np.rint(16 * np.column_stack([across, down])).astype(np.int32)
    return cropped(cv2.polylines(wider, [points], False, 255, max(1, round(pen_width(signature)) - 1), cv2.LINE_AA, 4))


def _rule_only(sheet: Sheet, signature: Area) -> None:
    """A signing line or a frame that ends within the view."""
    left, top, width, height = signature
    start, end = left * sheet.between(0.2, 1.05), sheet.width - (sheet.width - left - width) * sheet.between(0.2, 1.05)
    line, slope = top + height * sheet.between(0.6, 1.2), sheet.between(-0.04, 0.04)
    sheet.rule_mm, sheet.dash_mm = sheet.between(0.1, 0.9), sheet.dash_mm * sheet.chance(0.4)
    if sheet.chance(0.7):
        sheet.rule(start, line - slope * width / 2, end, line + slope * width / 2)
    else:
        above = max(top - height * sheet.between(-0.15, 0.35), 1)
        sheet.frame((start, above, end - start, line - above), slope=slope)


def _leave_remnants(sheet: Sheet) -> None:
    """What a black-and-white scanner leaves of a security ground: broken edges and specks."""
    ground = Sheet(sheet.width, sheet.height, sheet.px_per_mm, sheet.stock, sheet.rng)
    ornaments.security_ground(ground)
    edges = cv2.Canny(cv2.normalize(ground.ink, ground.ink, 0, 255, cv2.NORM_MINMAX), 150, 300)
    patches = cv2.resize(sheet.rng.random(np.array(edges.shape) // 5 + 1, np.float32), edges.shape[::-1])
    remnants = edges * (patches > sheet.between(0.6, 0.85))
    np.maximum(sheet.ink, cv2.dilate(remnants, np.ones(tuple(sheet.rng.integers(1, 3, 2)), np.uint8)), out=sheet.ink)


def _type_on(sheet: Sheet, letters: list[Letter]) -> None:
    """A piece of a real page, from above its signatures."""
    letter = any_of([letter for letter in letters if len(letter.boxes)] or letters, sheet.rng)
    bottom = int(letter.boxes[:, 1].min(initial=len(letter.grey))) - 30
    top = int(sheet.between(0.3, 0.9) * max(bottom - 60, 0))
    left = int(sheet.between(0.15, 0.5) * letter.grey.shape[1])
    down = any_of((-0.05, 0.6, 0.75), sheet.rng) * sheet.height
    piece = ~letter.grey[top : top + 60, left : left + 450]
    sheet.lay(piece, (sheet.between(-20, 20), down, 78, 10.4), sheet.print_shade)


def _anything_but_a_signature(sheet: Sheet) -> Area:
    """Close up, as a crop shows it."""
    left, top, width, height = area = _middle(sheet)
    thing = Sheet(40, 36, 12, sheet.stock, sheet.rng)
    kind = sheet.rng.choice(5, p=(0.5, 0.15, 0.1, 0.1, 0.15))
    if kind == 0:
        thing.print(any_of([*LABELS, "prose", "number"], sheet.rng), 1, 20, 5, sheet.between(12, 38))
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
    return area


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
