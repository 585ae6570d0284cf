"""The records of an X9.37 (X9.100-187) file, in ASCII or EBCDIC, with or without a length before each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from paraph.errors import UnreadableError

HEAD_BYTES = 200  # enough to recognise a file
PREFIXED = re.compile(rb"(?:\0\0\0P|P\0\0\0)(?:01|\xf0\xf1)")
LINE_END = r"[\r\n\x85]{0,2}"
UNPREFIXED = re.compile(rf"01[^\r\n]{{78}}{LINE_END}10[^\r\n]{{78}}{LINE_END}(?:20|6\d|90)")
NEXT_RECORD = re.compile(rf"({LINE_END})(?:01|10|2[05-8]|3[1-5]|4[01]|5[0-6]|6[1248]|7[05]|85|9[09])")
# Senders fill the last block with zeros, blanks, nines or line ends, in either encoding. The P is a filler's length.
PADDING = re.compile(rb"[\0\x1a\x3f\xff \x40\r\n\x15\x25P09\xf0\xf9]*")
VIEW_DATA, FILE_CONTROL = "52", "99"
USUAL_LENGTH = 80
OTHER_LENGTHS = {"61": 84, "62": 100}
VARIABLE_LENGTHS = {"27": (46, slice(18, 22)), "34": (46, slice(18, 22)), "68": (45, slice(38, 45))}  # fixed, and more
VIEW_DATA_FIXED_BYTES = 101
LENGTH_DIGITS = (4, 5, 7)  # of the image's key, its digital signature and the image itself


class Record(NamedTuple):
    text: str  # its first characters
    picture: tuple[int, int] = (0, 0)  # offset and length. No bytes where the record's lengths make no sense

    @property
    def kind(self) -> str:
        return self.text[:2]

    def number(self, field: slice) -> int:
        """0 where the field is not filled in."""
        return int(digits) if (digits := self.text[field].strip()).isdecimal() else 0


def recognises(content: bytes) -> bool:
    return bool(PREFIXED.match(content) or UNPREFIXED.match(content[:HEAD_BYTES].decode(_encoding_of(content))))


def records_in(content: bytes) -> Iterator[Record]:
    encoding, is_prefixed, end = _encoding_of(content), PREFIXED.match(content), 0
    while end < len(content):
        start = end + 4 if is_prefixed else end
        record = Record(content[start : start + USUAL_LENGTH].decode(encoding))
        picture = _picture_at(content, start, encoding) if record.kind == VIEW_DATA else (0, 0)
        if is_prefixed:
            length = int.from_bytes(content[end:start], "little" if content[0] else "big")
        else:
            length = _length_of(record, content, start, sum(picture) - start, encoding)
        if start + length > len(content) or length < USUAL_LENGTH // 2:
            raise UnreadableError(f"The cash letter is cut short or damaged, in the record at byte {end:,}.")
        end = start + length
        yield Record(record.text[:length], picture if sum(picture) <= end else (0, 0))
        if record.kind == FILE_CONTROL and PADDING.fullmatch(content, end):
            return
    raise UnreadableError("The cash letter is cut short: it lacks its file control record.")


def _encoding_of(content: bytes) -> str:
    return "latin-1" if b"01" in (content[:2], content[4:6]) else "cp037"


def _length_of(record: Record, content: bytes, start: int, view_length: int, encoding: str) -> int:
    """With any line end. Some types have had several lengths, and the right one leads to another record."""
    fixed, field = VARIABLE_LENGTHS.get(record.kind, (OTHER_LENGTHS.get(record.kind, USUAL_LENGTH), slice(0)))
    for length in [view_length] if record.kind == VIEW_DATA else [fixed + record.number(field), USUAL_LENGTH]:
        if following := NEXT_RECORD.match(content[start + length : start + length + 4].decode(encoding)):
            return length + len(following[1])
    return USUAL_LENGTH if record.kind == FILE_CONTROL else 0


def _picture_at(content: bytes, start: int, encoding: str) -> tuple[int, int]:
    place, length = start + VIEW_DATA_FIXED_BYTES, 0
    for digits in LENGTH_DIGITS:
        place += length + digits
        field = content[place - digits : place].decode(encoding).strip() or "0"
        if not field.isdecimal():
            return 0, 0
        length = int(field)
    return place, length
