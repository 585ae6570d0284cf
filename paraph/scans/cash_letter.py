"""X9.37 (X9.100-187) image cash letters, in ASCII or EBCDIC. Each record follows its length in four bytes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from paraph import limits
from paraph.errors import UnreadableError
from paraph.scans import raster
from paraph.scans.page import Page

FILE_HEADER = re.compile(rb"(?:\0\0\0P|P\0\0\0)(?:01|\xf0\xf1)")
# Where the routing number and the on-us field stand in a cheque's record, and in a returned cheque's.
ITEM_FIELDS = {"25": (slice(18, 27), slice(27, 47)), "31": (slice(2, 11), slice(11, 31))}
AUXILIARY_ON_US = {"25": slice(2, 17), "33": slice(20, 35)}  # holds a business cheque's number
SERIAL_FIRST = re.compile(r"\d{3,5} +([\d-]{5,}) */")
ITEM_COUNTS = {"70": slice(2, 6), "90": slice(8, 16), "99": slice(16, 24)}  # in the trailers
BUNDLE_ENDS, CREDITS = ("20", "70"), ("61", "62")  # a credit's pictures are of deposit slips
VIEW_DETAIL, VIEW_DATA, FILE_CONTROL = "50", "52", "99"
VIEW_SIDE, FRONT = slice(31, 32), "0"
VIEW_DATA_FIXED_BYTES = 101
LENGTH_DIGITS = (4, 5, 7)  # of the image's key, its digital signature and the image itself
SHORTEST_RECORD = 80


@dataclass(frozen=True)
class Cheque:
    item: int  # from 1
    signer: str  # ROUTING-ACCOUNT
    offset: int = 0  # of the front's picture in the file
    length: int = 0
    fault: str | None = None  # where this stands for items that the file lacks

    def front_in(self, letter: bytes) -> bytes:
        if self.fault:
            raise UnreadableError(self.fault)
        return letter[self.offset : self.offset + self.length]


def recognises(content: bytes) -> bool:
    return FILE_HEADER.match(content) is not None


def read(content: bytes, only: int | None = None) -> Iterator[Page]:
    """Each front is a page, numbered as its item."""
    for cheque in cheques_in(content):
        if only in (None, cheque.item):
            yield replace(next(raster.read(checked_front(cheque.front_in(content)))), number=cheque.item)


def count_pages(content: bytes) -> int:
    return len(cheques_in(content))


def check_is_single(content: bytes) -> None:
    """One good cheque must not vouch for the others, be they there or missing."""
    if len(cheques := cheques_in(content)) > 1:
        several = "A cash letter of several cheques has no one verdict. Use `paraph verify` or the line."
        raise UnreadableError(cheques[-1].fault or several)


def checked_front(front: bytes) -> bytes:
    if not raster.recognises(front):
        raise UnreadableError("The cash letter has no readable picture of this cheque's front.")
    return front


def cheques_in(content: bytes) -> list[Cheque]:
    """Where the trailers count more items than there are, one more entry says so."""
    encoding = "latin-1" if content[4:6] == b"01" else "cp037"
    cheques: list[Cheque] = []
    counted: Counter[str] = Counter()
    wants_front, is_front, credits, routing, on_us = False, False, 0, "", ""
    for start, end, text in _records(content, encoding):
        kind = text[:2]
        if kind in ITEM_FIELDS:
            routing, on_us = (text[field] for field in ITEM_FIELDS[kind])
            cheques.append(Cheque(len(cheques) + 1, _signer(routing, on_us, text)))
            limits.CHEQUES.check(len(cheques), is_partial=True)
            wants_front = True
        elif kind in AUXILIARY_ON_US and wants_front:
            cheques[-1] = replace(cheques[-1], signer=_signer(routing, on_us, text))
        elif kind in BUNDLE_ENDS + CREDITS:
            wants_front, credits = False, credits + (kind in CREDITS)
        elif kind == VIEW_DETAIL:
            is_front = text[VIEW_SIDE] == FRONT
        elif kind == VIEW_DATA and wants_front and is_front:
            offset, length = _picture_in(content, start, end, encoding)
            cheques[-1], wants_front = replace(cheques[-1], offset=offset, length=length), False
        if kind in ITEM_COUNTS and (count := text[ITEM_COUNTS[kind]].strip()).isdecimal():
            counted[kind] += int(count)
    # Senders differ on whether credits count as items.
    if (announced := max(counted.values(), default=0)) > len(cheques) + credits:
        fault = f"Items are missing: the cash letter's trailers count {announced:,}, and it holds {len(cheques):,}."
        cheques.append(Cheque(len(cheques) + 1, "", fault=f"{fault} Ask the sender for the whole file."))
    if not cheques:
        raise UnreadableError("The cash letter holds no cheque.")
    return cheques


def _records(content: bytes, encoding: str) -> Iterator[tuple[int, int, str]]:
    """Each record's start and end, and its first characters."""
    end, text, size = 0, "", len(content.rstrip(b"\0\r\n\x1a"))
    while end < size:
        start = end + 4
        end = start + int.from_bytes(content[end:start], "little" if content[0] else "big")
        if end > len(content) or end - start < SHORTEST_RECORD // 2:
            raise UnreadableError(f"The cash letter is cut short or damaged, in the record at byte {start - 4:,}.")
        text = content[start : min(end, start + SHORTEST_RECORD)].decode(encoding)
        yield start, end, text
    if not text.startswith(FILE_CONTROL):
        raise UnreadableError("The cash letter is cut short: it lacks its file control record.")


def _signer(routing: str, on_us: str, record: str) -> str:
    """A cheque whose number stands nowhere else may have it before the account, with only a space between them."""
    has_auxiliary = record[AUXILIARY_ON_US.get(record[:2], slice(0))].strip(" 0")
    serial_first = None if has_auxiliary else SERIAL_FIRST.fullmatch(on_us.strip())
    return f"{routing}-{_account(serial_first[1] if serial_first else on_us)}"


def _account(on_us: str) -> str:
    """The account stands before the last on-us symbol, and the cheque's number after it or before an earlier one."""
    fields = re.sub(r"[ -]", "", on_us).split("/")
    return next(filter(None, reversed(fields[:-1])), fields[-1])


def _picture_in(content: bytes, start: int, end: int, encoding: str) -> tuple[int, int]:
    """Gives no bytes where the lengths make no sense, so that only this cheque is unreadable."""
    place, length = start + VIEW_DATA_FIXED_BYTES, 0
    for digits in LENGTH_DIGITS:
        place += length + digits
        field = content[place - digits : place].decode(encoding).strip() or "0"
        if not field.isdecimal():
            return 0, 0
        length = int(field)
    return (place, length) if place + length <= end else (0, 0)
