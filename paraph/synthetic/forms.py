"""Synthetic forms and specimen cards, and the field around one signature."""

from collections.abc import Sequence

import numpy as np

from paraph.arrays import Pixels
from paraph.synthetic import ornaments
from paraph.synthetic.sheet import Area, Sheet
from paraph.synthetic.stock import Stock, any_of


def form(stock: Stock, rng: np.random.Generator, px_per_mm: float, height: float) -> Sheet:
    """Rows of text, of fields filled in by hand, and of fields to sign."""
    sheet = Sheet(rng.uniform(170, 220), height, px_per_mm, stock, rng)
    margin, top, text = sheet.between(10, 25), sheet.between(3, 20), sheet.between(2.3, 4)
    width = sheet.width - 2 * margin
    while top < height - 30:
        row = any_of((_text_row, _text_row, _answer_row, _answer_row, _signing_row), rng)
        top += row(sheet, margin, top, width, text) + sheet.between(1, 8)
    if sheet.chance(0.3):
        ornaments.stamp(sheet, sheet.between(0, sheet.width - 30), sheet.between(0, height - 30))
    if sheet.chance(0.3):
        ornaments.bar_code(sheet, (sheet.between(10, 120), height - 14, 50, 9))
    if sheet.chance(0.4):
        ornaments.stray_mark(sheet, sheet.between(0, sheet.width), sheet.between(0, height))
    return sheet


def typed_letter(stock: Stock, rng: np.random.Generator, px_per_mm: float) -> Sheet:
    """Paragraphs, and short lines of print that stand alone as a signature does. Half of the letters are unsigned."""
    sheet = Sheet(rng.uniform(170, 220), rng.uniform(200, 290), px_per_mm, stock, rng)
    margin, top, text = sheet.between(10, 30), sheet.between(5, 30), sheet.between(3, 8)
    signed_below = sheet.height * sheet.between(0.3, 1.4)
    while top < sheet.height - 35:
        left = sheet.between(margin, 0.7 * sheet.width) if sheet.chance(0.7) else margin
        if top > signed_below and not sheet.signatures:
            depth = sheet.between(10, 26)
            sheet.sign((left, top, sheet.between(30, 60), depth))
            sheet.print("prose", left, top + depth + text * sheet.between(0.3, 1.4), text, 60)
        elif sheet.chance(0.35):
            depth = sheet.between(2, 7) * text
            sheet.paragraph((margin, top, sheet.width - 2 * margin, depth), text)
        else:
            depth = text * any_of((1, 1, sheet.between(1, 2.5)), rng)
            sheet.print("prose", left, top + depth, depth, sheet.between(20, 90))
        top += depth + sheet.between(2, 28)
    return sheet


def _text_row(sheet: Sheet, left: float, top: float, width: float, text: float) -> float:
    depth = sheet.between(6, 24)
    if sheet.chance(0.2):
        ornaments.logo(sheet, (left, top, depth, depth))
        sheet.print("prose", left + depth + 3, top + depth * 0.7, min(depth / 2, 8), width - depth)
    else:
        sheet.paragraph((left, top, width, depth), text)
    return depth


def _answer_row(sheet: Sheet, left: float, top: float, width: float, text: float) -> float:
    columns, depth = int(sheet.rng.integers(1, 4)), sheet.between(8, 12)
    is_table = sheet.chance(0.4)
    if is_table:
        sheet.frame((left, top, width, depth + 1), columns)
    for start in left + np.arange(columns) * width / columns:
        end = sheet.print("prose", start + 1, top + (text + 1 if is_table else depth), text, 22)
        room = start + width / columns - end - 3
        if not is_table:
            sheet.rule(end + 1, top + depth, end + room, top + depth)
        if sheet.chance(0.8):
            hand = sheet.stock.words if sheet.chance(0.6) else sheet.stock.figures
            sheet.write(hand, end + sheet.between(1, 6), top + depth, room - 4, sheet.between(4, 7.5))
    return depth


def _signing_row(sheet: Sheet, left: float, top: float, width: float, text: float) -> float:
    columns, depth = int(sheet.rng.integers(2, 4)), sheet.between(14, 28)
    for start in left + np.arange(columns) * width / columns:
        area = (start, top, width / columns - sheet.between(4, 12), depth)
        is_date = sheet.chance(0.35)
        _mark_out(sheet, area, sheet.chance(0.35), "date" if is_date else "sign", text)
        if is_date:
            sheet.write(sheet.stock.figures, start + 5, top + depth, area[2] - 8, sheet.between(4, 7))
        elif sheet.chance(0.7):
            sheet.sign(_somewhere_in(sheet, area))
    return depth + text + 3


def card(
    stock: Stock, rng: np.random.Generator, px_per_mm: float, signatures: Sequence[Pixels | None], columns: int
) -> Sheet:
    """A grid of fields, with the signatures in the first of them. None stands for any from the stock."""
    rows = -(-len(signatures) // columns) + int(rng.random() < 0.2)
    wide, high, gap = rng.uniform(55, 90), rng.uniform(20, 36), rng.uniform(0, 8)
    left, top = rng.uniform(5, 25), rng.uniform(8, 35)
    sheet = Sheet(2 * left + columns * (wide + gap), top + rows * (high + gap + 3) + 12, px_per_mm, stock, rng)
    is_plain, is_framed = sheet.chance(0.25), sheet.chance(0.6)
    is_bare = is_plain or sheet.chance(0.2)  # without a heading
    if not is_bare:
        sheet.print("prose", left, 7, 4, wide)
        if top > 22:
            _answer_row(sheet, left, 9, sheet.width - 2 * left, 2.6)
    for place in range(rows * columns):
        area = (left + place % columns * (wide + gap), top + place // columns * (high + gap + 3), wide, high)
        if is_bare and not is_plain:
            sheet.rule(2, area[1] + high, sheet.width - 2, area[1] + high)
        elif not is_plain:
            _mark_out(sheet, area, is_framed, "sign", 2.2)
        if place < len(signatures):
            sheet.sign(_somewhere_in(sheet, area), signatures[place])
    return sheet


def _mark_out(sheet: Sheet, area: Area, is_framed: bool, label: str, text: float) -> None:
    left, top, width, height = area
    if is_framed:
        sheet.frame(area)
    else:
        sheet.rule(left, top + height, left + width, top + height)
    sheet.print(label, left + 1, top + height + any_of((text + 0.6, text + 0.6, -1), sheet.rng), text, width)


def _somewhere_in(sheet: Sheet, area: Area) -> Area:
    left, top, width, height = area
    wide, high = width * sheet.between(0.5, 0.92), height * sheet.between(0.6, 0.98)
    return left + sheet.between(0, width - wide), top + (height - high) * sheet.between(0.3, 1.2), wide, high


def print_around(sheet: Sheet, signature: Area) -> None:
    """Whatever a form may print around a signature, or under it."""
    left, top, width, height = signature
    slope, size = sheet.rng.normal(0, 0.018), sheet.between(1.6, 4)
    sheet.rule_mm = sheet.between(0.1, 0.7)
    if sheet.chance(0.35):
        before, after, above, below = sheet.rng.uniform(-0.08, 0.35, 4) * (width / 2, width / 2, height, height)
        sheet.frame((left - before, top - above, width + before + after, height + above + below), slope=slope)
    for _ in range(any_of((0, 0, 1, 1, 1, 2), sheet.rng)):
        line = top + height * (sheet.between(0.55, 1.1) if sheet.chance(0.75) else sheet.between(-0.2, 1.2))
        start, end = left + width * sheet.between(-0.4, 0.1), left + width * sheet.between(0.85, 1.4)
        sheet.rule(start, line, end, line + slope * (end - start))
    for _ in range(any_of((0, 0, 1, 1, 2, 3), sheet.rng)):
        bottom = top + height * (sheet.between(0.6, 1.35) if sheet.chance(0.7) else sheet.between(-0.2, 0.6))
        kind = any_of(("sign", "prose", "prose", "number"), sheet.rng)
        sheet.print(kind, left + width * sheet.between(-0.3, 0.8), bottom, size * sheet.between(0.8, 1.2))
    if sheet.chance(0.1):
        ornaments.bar_code(sheet, (left + width * sheet.between(0.85, 1.1), top - sheet.between(0, 15), 5, 35))
    if sheet.chance(0.07):
        ornaments.stamp(sheet, left + width * sheet.between(-0.4, 0.9), top - sheet.between(0, 12))
    if sheet.chance(0.04):
        ornaments.logo(sheet, (left - 9, top + sheet.between(-4, height), 9, 9))
