"""Whole synthetic documents as files, for the demo, the tests and the benchmarks."""

import io
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFont

from paraph.arrays import Pixels
from paraph.pen import Trace
from paraph.synthetic.forms import card
from paraph.synthetic.paper import cover_of
from paraph.synthetic.scanner import scanned
from paraph.synthetic.sheet import Sheet
from paraph.synthetic.stock import HAND_PX, PRINT_PX, Stock, by_hand, plain_stock, set_in
from paraph.units import MM_PER_INCH

CHEQUE_DPI, CARD_DPI = 200, 300
CHEQUE_MM = (184, 84)
WORDING = {  # left, top and height
    "Synthetic Bank": (8, 6, 6),
    "A made-up cheque, for trying paraph": (8, 14, 2.8),
    "No. {serial}": (158, 6, 3),
    "Date   2 January 2030": (136, 15, 3.2),
    "Pay": (8, 30, 3.2),
    "$  {amount:,}": (149, 27.5, 4),
    "Dollars": (164, 42.5, 2.6),
    "Authorized signature": (132, 72.5, 2.8),
    "000000000   {account}   {serial}": (20, 77.5, 3),
}
PAYEE_AT, WORDS_AT = (24, 33), (12, 45)  # left and line
RULES = ((16, 142, 33), (8, 162, 45), (112, 176, 71))  # left, right and how far down


class Face(NamedTuple):
    """What a cheque says."""

    amount: Decimal = Decimal("1250.00")
    words: str = "Twelve hundred fifty"
    account: str = "123456789"
    serial: int = 1000


def cheque_of(traces: Sequence[Trace], seed: int = 0, face: Face | None = None) -> bytes:
    """Filled in, and signed across its line. As banks exchange cheques: Group 4 TIFF at 200 dpi."""
    face = face or Face(serial=1000 + seed)
    sheet = Sheet(*CHEQUE_MM, CHEQUE_DPI / MM_PER_INCH, _stock(), np.random.default_rng(seed))
    sheet.print_shade, sheet.pen_shade, sheet.rule_mm, sheet.dash_mm = 1, 1, 0.25, 0
    for text, (left, top, height) in WORDING.items():
        strip = set_in(ImageFont.load_default(PRINT_PX), text.format(**face._asdict()))
        sheet.lay(strip, (left, top, height * strip.shape[1] / len(strip), height), 1)
    for left, right, line in RULES:
        sheet.rule(left, line, right, line)
    sheet.frame((146, 25, 30, 9))
    for text, (left, line) in (("Example Company", PAYEE_AT), (face.words, WORDS_AT)):
        sheet.write([_written(text)], left, line, 120, 7)
    for place, trace in enumerate(traces):
        sheet.sign((sheet.between(116, 122) - 66 * place, 51, 54, 22), cover_of(trace))
    return _saved(sheet, CHEQUE_DPI)


def card_of(traces: Sequence[Trace], seed: int = 0) -> bytes:
    """A specimen card with a field for each signature."""
    covers = [cover_of(trace) for trace in traces]
    return _saved(card(_stock(), np.random.default_rng(seed), CARD_DPI / MM_PER_INCH, covers, columns=2), CARD_DPI)


def _saved(sheet: Sheet, dpi: int) -> bytes:
    picture = Image.fromarray(scanned(sheet.ink, sheet.rng, is_bilevel=True) > 0)
    picture.save(file := io.BytesIO(), "TIFF", compression="group4", dpi=(dpi, dpi))
    return file.getvalue()


@cache
def _stock() -> Stock:
    return plain_stock(np.random.default_rng(0))


@cache
def _written(text: str) -> Pixels:
    return by_hand(ImageFont.load_default(HAND_PX), text, np.random.default_rng(0))
