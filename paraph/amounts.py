"""Amounts of money, as people and spreadsheets write them."""

import re
from decimal import Decimal
from unicodedata import category, normalize

CENT = Decimal("0.01")
LARGEST = Decimal(10**12)
CURRENCY_CODE = re.compile(r"^(?:[A-Z]{3}|US)|[A-Z]{3}$")
GROUPED = re.compile(
    r"[1-9]\d{0,2}(?P<mark>[,. '\u2019])(?:\d{2,3}(?P=mark))*\d{3}(?:(?!(?P=mark))[.,](?P<cents>\d*))?"
)
PLAIN = re.compile(r"(?:\d+[.,]?\d*|[.,]\d+)(?:[eE]\+?\d{1,2})?")
POINT_OR_GROUP = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def amount_in(text: str) -> Decimal:
    """Reads 1234.5, $1,234.50 and 1.234,50 EUR alike. Raises ValueError with the cause."""
    bare = "".join(character for character in normalize("NFKC", text) if category(character) != "Sc")
    bare = CURRENCY_CODE.sub("", bare.strip()).strip()
    if POINT_OR_GROUP.fullmatch(bare):
        raise ValueError(f"The point in {text!r} may mark decimals or thousands. Write it as in 10000.00.")
    if grouped := GROUPED.fullmatch(bare):
        cents = grouped["cents"] or ""
        amount = Decimal(re.sub(r"\D", "", bare)).scaleb(-len(cents))
    elif PLAIN.fullmatch(bare):
        amount = Decimal(bare.replace(",", "."))
    else:
        raise ValueError(f"{text!r} is no amount. Write it as in 10000.00.")
    if not 0 < amount < LARGEST or amount % CENT:
        raise ValueError(f"{text!r} must be over 0 and under {LARGEST:,}, with two decimals at most.")
    return amount.quantize(CENT)


def from_cents(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)


def in_cents(amount: Decimal) -> int:
    return int(amount.scaleb(2))
