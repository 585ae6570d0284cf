"""Cheques to train on: filled in by hand, in random layouts after those of several countries."""

import numpy as np

from paraph.arrays import Pixels
from paraph.synthetic import ornaments
from paraph.synthetic.sheet import Area, Sheet
from paraph.synthetic.stock import Stock


def _blank_cheque(stock: Stock, rng: np.random.Generator, px_per_mm: float) -> tuple[Sheet, Area]:
    """Returns a cheque that lacks only its signature, and the area of the signature field."""
    width = rng.uniform(150, 210)
    sheet = Sheet(width, width / rng.uniform(1.95, 2.6), px_per_mm, stock, rng)
    if sheet.chance(0.7):
        ornaments.security_ground(sheet)
    is_filled = sheet.chance(0.85)
    _heading(sheet, is_filled)
    last_line = _payment(sheet, is_filled)
    return sheet, _foot(sheet, last_line, is_filled)


def signed_cheque(stock: Stock, rng: np.random.Generator, px_per_mm: float, signatures: list[Pixels | None]) -> Sheet:
    """Each None in `signatures` stands for a random signature from the stock."""
    sheet, (left, top, width, height) = _blank_cheque(stock, rng, px_per_mm)
    for place, signature in enumerate(signatures):
        wide = width * sheet.between(0.35, 1.25) if len(signatures) == 1 else sheet.between(0.16, 0.32) * sheet.width
        high = min(height * sheet.between(0.6, 1.3), 0.45 * sheet.height)
        middle = min(left + width * sheet.between(0.35, 0.75), sheet.width - wide / 2 - 1)
        middle -= place * (wide + sheet.between(6, 14))
        bottom = min(top + height + rng.normal(0, 3), sheet.height - 3)
        sheet.sign((middle - wide / 2, bottom - high, wide, high), signature)
    return sheet


def _heading(sheet: Sheet, is_filled: bool) -> None:
    width, height, left = sheet.width, sheet.height, sheet.between(4, 14)
    if sheet.chance(0.3):
        for inset in np.arange(1.5, sheet.between(2, 4), 0.6):
            sheet.frame((inset, inset, width - 2 * inset, height - 2 * inset))
    if sheet.chance(0.7):
        size = sheet.between(7, 14)
        ornaments.logo(sheet, (left, 2, size, size))
        left += size + 2
    sheet.print("prose", left, sheet.between(7, 9), sheet.between(3, 6), 0.3 * width)
    sheet.paragraph((left + sheet.between(0, 25), 9.5, 0.3 * width, sheet.between(4, 9)), sheet.between(1.6, 2.6))
    if sheet.chance(0.6):
        sheet.print("number", 0.85 * width, sheet.between(4, 7), 2.8, 0.12 * width)
    _date(sheet, sheet.between(0.55, 0.72) * width, sheet.between(0.13, 0.24) * height, is_filled)


def _date(sheet: Sheet, left: float, line: float, is_filled: bool) -> None:
    left = sheet.print("date", left, line, sheet.between(2, 3)) + 1
    width = min(sheet.between(30, 45), sheet.width - left - 3)
    if sheet.chance(0.45):
        sheet.frame((left, line - 5.5, width, 6), columns=8)
    else:
        sheet.rule(left, line, left + width, line)
    if is_filled:
        sheet.write(sheet.stock.figures, left + 1, line, width, sheet.between(4, 7))


def _payment(sheet: Sheet, is_filled: bool) -> float:
    """Draws the payee and the amount. Returns the position of the last line."""
    margin, pitch = sheet.between(5, 14), sheet.between(0.09, 0.125) * sheet.height
    lines = sheet.between(0.25, 0.38) * sheet.height + pitch * np.arange(sheet.rng.integers(2, 4))
    lines = lines[lines < 0.58 * sheet.height]
    figures_row, figures_left = sheet.rng.integers(len(lines)), sheet.between(0.7, 0.78) * sheet.width
    # A handwritten payee's name looks just like a signature, so only its position can tell them apart.
    hand = sheet.stock.signatures if sheet.chance(0.4) else sheet.stock.words
    for row, line in enumerate(lines):
        left = sheet.print("words" if row else "payee", margin, line, sheet.between(2, 3.2)) if row < 2 else margin
        right = figures_left - 5 if row == figures_row else sheet.width - sheet.between(6, 30)
        sheet.rule(left + 1, line, right, line)
        if row != figures_row and sheet.chance(0.6):
            sheet.print("words", right - sheet.between(0, 12), line - 0.5, 2.5, sheet.width - right)
        if is_filled and (row < 2 or sheet.chance(0.3)):
            end, last = left + sheet.between(0, 25), right * sheet.between(0.8 if row else 0.3, 1)
            for _ in range(5):
                end = sheet.write(hand, end + sheet.between(2, 7), line + 1, max(right - end, 9), sheet.between(5, 11))
                if end > last - 12:
                    break
            if end < right - 10 and sheet.chance(0.3):
                sheet.draw([sheet.rng.normal([(end + 3, line - 2), (right, line - 2)], 0.8)], 0.4, sheet.pen_shade)
    line, width = lines[figures_row], sheet.width - figures_left - sheet.between(4, 10)
    sheet.frame((figures_left, line - 7.5, width, sheet.between(7.5, 10)))
    sheet.print("figures", figures_left + sheet.between(-5, 1), line - 1, 4, 7)
    if is_filled:
        figures = hand if sheet.chance(0.3) else sheet.stock.figures
        sheet.write(figures, figures_left + sheet.between(3, 10), line + 0.5, width - 5, sheet.between(5, 10))
    return float(lines[-1])


def _foot(sheet: Sheet, last_line: float, is_filled: bool) -> Area:
    width, height, margin = sheet.width, sheet.height, sheet.between(5, 14)
    line, left = sheet.between(0.74, 0.87) * height, sheet.between(0.54, 0.72) * width
    right = width - sheet.between(4, 12)
    if line - last_line > 30 and sheet.chance(0.3):
        _date(sheet, left, last_line + 8, is_filled)
        last_line += 8
    field = (left, max(last_line + 2, line - 26), right - left, min(line - last_line - 2, 26))
    if sheet.chance(0.12):
        sheet.frame(field)
    elif sheet.chance(0.6):
        sheet.rule(left, line, right, line)
    for kind, bottom, share in (("sign", line + 3, 0.7), ("prose", line - 1, 0.3), ("prose", field[1] + 4, 0.3)):
        if sheet.chance(share):
            sheet.print(kind, sheet.between(left, right - 22), bottom, sheet.between(1.7, 3), 32)
    if sheet.chance(0.5):
        sheet.rule(sheet.print("memo", margin, line, 2.4) + 1, line, left - sheet.between(8, 30), line)
        if is_filled and sheet.chance(0.6):
            hand = sheet.stock.signatures if sheet.chance(0.3) else sheet.stock.words
            sheet.write(hand, margin + sheet.between(10, 20), line, 0.3 * width, sheet.between(5, 9))
    else:
        sheet.frame((margin, last_line + 3, 0.3 * width, 7), columns=2)
        sheet.print("number", margin + 12, last_line + 8.5, 3.5, 0.25 * width)
    if sheet.chance(0.4):
        place, size = sheet.between(margin, left), sheet.between(5, 13)
        ornaments.logo(sheet, (place, last_line + 3, size, size))
    sheet.paragraph((sheet.between(margin, 0.33 * width), last_line + 7, 0.3 * width, sheet.between(0, 10)), 2.2)
    if sheet.chance(0.25):
        ornaments.bar_code(sheet, (width - 7, 0.35 * height, 5, 0.42 * height))
    if sheet.chance(0.15):
        ornaments.stamp(sheet, sheet.between(0.1, 0.85) * width, sheet.between(0, 0.6) * height)
    if sheet.chance(0.2):
        ornaments.stray_mark(sheet, sheet.between(left, right - 5), sheet.between(field[1], line))
    end, bottom = sheet.between(0.04, 0.25) * width, height - sheet.between(3.5, 6.5)
    while end < 0.62 * width:
        end = sheet.print("number", end, bottom, 3.2, 40) + sheet.between(3, 9)
    return field
