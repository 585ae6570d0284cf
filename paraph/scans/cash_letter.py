"""X9.37 (X9.100-187) image cash letters: their cheques, and the picture of each one's front."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from paraph import limits
from paraph.amounts import from_cents
from paraph.errors import UnreadableError
from paraph.micr import readings_of, signer_for
from paraph.scans import raster
from paraph.scans.page import Page
from paraph.scans.x9_controls import CREDIT_AMOUNTS, Books
from paraph.scans.x9_records import HEAD_BYTES as HEAD_BYTES
from paraph.scans.x9_records import VIEW_DATA, Record, records_in
from paraph.scans.x9_records import recognises as recognises


class Fields(NamedTuple):
    routing: slice
    on_us: slice
    amount: slice
    sequence: slice


ITEM_FIELDS = {  # of a cheque, and of a returned one
    "25": Fields(slice(18, 27), slice(27, 47), slice(47, 57), slice(57, 72)),
    "31": Fields(slice(2, 11), slice(11, 31), slice(31, 41), slice(53, 68)),
}
AUXILIARY_ON_US = {"25": slice(2, 17), "33": slice(20, 35)}  # holds a business cheque's number
NO_MORE_VIEWS = ("20", "70", *CREDIT_AMOUNTS)  # a credit's pictures are of deposit slips
VIEW_DETAIL, VIEW_SIDE, FRONT = "50", slice(31, 32), "0"


@dataclass(frozen=True, slots=True)
class Cheque:
    item: int  # from 1
    routing: str = ""
    on_us: str = ""
    auxiliary_on_us: str = ""
    amount: Decimal | None = None
    sequence: str = ""
    offset: int = 0  # of the front's picture in the file
    length: int = 0
    imbalance: str | None = None  # where the control records disagree with the cheques around this one
    remark: str | None = None  # on the file as a whole
    fault: str | None = None  # set if this entry stands for items that are missing from the file
    missing: int = 0  # how many those are

    @property
    def signer(self) -> str:
        """ROUTING-ACCOUNT, as the on-us field is usually read. Empty where it names no account."""
        readings = readings_of(self.on_us, self.auxiliary_on_us)
        return signer_for(self.routing, readings[0].account) if readings else ""

    @property
    def fields(self) -> dict[str, str | Decimal | None]:
        """As results carry them, with the on-us field as it is usually read."""
        account, serial = next(iter(readings_of(self.on_us, self.auxiliary_on_us)), ("", ""))
        texts = {"routing": self.routing, "account": account, "serial": serial, "sequence": self.sequence}
        return {"amount": self.amount, **{name: text or None for name, text in texts.items()}}

    def front_in(self, letter: bytes) -> bytes:
        if self.fault:
            raise UnreadableError(self.fault)
        return letter[self.offset : self.offset + self.length]


def read(content: bytes, only: int | None = None) -> Iterator[Page]:
    """Each front is a page, numbered as its item."""
    for cheque in cheques_in(content):
        if only in (None, cheque.item):
            yield replace(next(raster.read(checked_front(cheque.front_in(content)))), number=cheque.item)


def count_pages(content: bytes) -> int:
    return len(cheques_in(content))


def check_is_single(content: bytes) -> None:
    """Refuses a letter with several items, even if some are missing. One verdict must not vouch for them all."""
    if len(cheques := cheques_in(content)) > 1:
        several = "A cash letter of several cheques has no one verdict. Use `paraph verify` or the line."
        raise UnreadableError(cheques[-1].fault or several)
    if cheques[0].imbalance:
        raise UnreadableError(cheques[0].imbalance)


def checked_front(front: bytes) -> bytes:
    if not raster.recognises(front):
        raise UnreadableError("The cash letter has no readable picture of this cheque's front.")
    return front


def cheques_in(content: bytes) -> list[Cheque]:
    """Where the control records count more items than there are, one more entry says so."""
    cheques: list[Cheque] = []
    books, wants_front, is_front = Books(), False, False
    for record in records_in(content):
        books.enter(record)
        if fields := ITEM_FIELDS.get(record.kind):
            cheques.append(_cheque_in(record, fields, item=len(cheques) + 1))
            limits.CHEQUES.check(len(cheques), is_partial=True)
            books.enter_item(record.number(fields.amount))
            wants_front = True
        if record.kind in AUXILIARY_ON_US and wants_front:
            cheques[-1] = replace(cheques[-1], auxiliary_on_us=record.text[AUXILIARY_ON_US[record.kind]].strip())
        elif record.kind in NO_MORE_VIEWS:
            wants_front = False
        elif record.kind == VIEW_DETAIL:
            is_front = record.text[VIEW_SIDE] == FRONT
        elif record.kind == VIEW_DATA and wants_front and is_front:
            offset, length = record.picture
            cheques[-1], wants_front = replace(cheques[-1], offset=offset, length=length), False
    return _balanced(cheques, books)


def _cheque_in(record: Record, fields: Fields, item: int) -> Cheque:
    routing, on_us, _, sequence = (record.text[field].strip() for field in fields)
    amount = from_cents(record.number(fields.amount)) or None
    return Cheque(item, routing, on_us, amount=amount, sequence=sequence)


def _balanced(cheques: list[Cheque], books: Books) -> list[Cheque]:
    for places, imbalance in books.imbalances:
        for place in places:
            cheques[place] = replace(cheques[place], imbalance=cheques[place].imbalance or imbalance)
    missing, cents = books.lacking
    if missing:
        counts = f"trailers count {len(cheques) + missing:,}, and it holds {len(cheques):,}"
        fault = f"Items are missing: the cash letter's {counts}. Ask the sender for the whole file."
        cheques.append(Cheque(len(cheques) + 1, amount=from_cents(cents) or None, fault=fault, missing=missing))
    if not cheques:
        raise UnreadableError("The cash letter holds no cheque.")
    return [replace(cheques[0], remark=" ".join(books.remarks[:3]) or None), *cheques[1:]]
