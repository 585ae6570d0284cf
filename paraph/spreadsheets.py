"""CSV as spreadsheets and people save it, and as it is safe to open in a spreadsheet. Every cell is text."""

import csv
import io
import os
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from unicodedata import normalize

from paraph.errors import ConfigurationError, SheetError

SEPARATORS = ",;\t|"
LONGEST_HEAD = 50  # lines: a title or an export's details may stand above the columns' names
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not take a file for UTF-8
FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")
# How people keep a spreadsheet from changing a cell: ="007" or '007.
GUARDED = re.compile(rf"""="([^"]*)"|'([\d{re.escape("".join(FORMULA_STARTS))}].*)""", re.DOTALL)
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
FAILED_FORMULA = re.compile(r"#(N/A|[A-Z]+[!?]|DIV/0!|#+)")
SAVE_AS_UTF_8 = 'Save it as "CSV UTF-8", or name its encoding in PARAPH_CSV_ENCODING, such as cp1252 or utf-16.'


@dataclass(frozen=True)
class Row:
    """A faulty row raises its SheetError only when a cell is asked for, so that it stops no other row."""

    line: int  # in the file, from 1
    cells: dict[str, str]
    fault: str | None = None

    def text(self, column: str) -> str:
        """Empty where the sheet has no such column."""
        if self.fault:
            raise self.error(self.fault)
        return normalize("NFC", self.cells.get(column, ""))

    def name(self, column: str, is_needed: bool = False) -> str:
        """An id, such as a signer's or an account's. Refuses one that a spreadsheet has destroyed."""
        text = self.text(column)
        if is_needed and not text:
            raise self.error(f"The column {column} is empty.")
        if ROUNDED.fullmatch(text):
            raise self.error(f"A spreadsheet has rounded the {column} to {text}. Format the column as text.")
        if FAILED_FORMULA.fullmatch(text):
            raise self.error(f"The {column} is {text}, which is a spreadsheet's error.")
        return text

    def count(self, column: str) -> str:
        """A whole number without the decimals that a spreadsheet gave it, or else a word in lower case."""
        text = normalize("NFKC", self.text(column)).lower()
        return whole[1] if (whole := re.fullmatch(r"0*(\d+)([.,]00?)?", text)) else text

    def error(self, cause: str) -> SheetError:
        return SheetError(f"Line {self.line}: {cause}")


class Sheet:
    """The rows under the line that names the columns. They can be read any number of times.

    Needed and optional columns are found whatever their case and spacing. Others keep their names as typed.
    """

    def __init__(self, content: bytes, needed: Sequence[str], optional: Sequence[str] = ()) -> None:
        self.content = content
        self._header_line, self._separator, headings = self._header(needed, {*needed, *optional})
        while not headings[-1]:
            headings.pop()
        self.columns = [
            _plain(heading) if _plain(heading) in (*needed, *optional) else heading or f"column {number}"
            for number, heading in enumerate(headings, 1)
        ]
        if twice := [column for column, count in Counter(self.columns).items() if count > 1]:
            raise SheetError(f"Line {self._header_line}: Two columns are named {twice[0]}. Rename one.")

    def __iter__(self) -> Iterator[Row]:
        lines = islice(enumerate(self._lines(), 1), self._header_line, None)
        for line, cells, fault in _records(lines, self._separator):
            if not any(cells) or cells[0] == "```":  # the end of a code block that the table was copied from
                continue
            if any("\ufffd" in cell for cell in cells):
                fault = f"The file's text is not UTF-8. {SAVE_AS_UTF_8}"
            elif any(cells[len(self.columns) :]):
                fault = f"It has more cells than there are columns. Put quotes around a cell with {self._separator!r}."
            yield Row(line, dict(zip_longest(self.columns, cells[: len(self.columns)], fillvalue="")), fault)

    def _lines(self) -> io.TextIOWrapper:
        encoding = os.environ.get("PARAPH_CSV_ENCODING") or "utf-8-sig"
        try:
            return io.TextIOWrapper(io.BytesIO(self.content), encoding, errors="replace")
        except LookupError:
            raise ConfigurationError(f"PARAPH_CSV_ENCODING is {encoding!r}, which is no encoding.") from None

    def _header(self, needed: Sequence[str], known: set[str]) -> tuple[int, str, list[str]]:
        head = [line[: csv.field_size_limit()] for line in islice(self._lines(), LONGEST_HEAD)]
        tries = [(number, mark, _cells(line, mark)) for number, line in enumerate(head, 1) for mark in SEPARATORS]
        if not any(any(headings) for *_, headings in tries):
            raise SheetError("The file is empty.")
        nearest = max(tries, key=lambda one: (len({*map(_plain, one[2])} & known), sum(map(bool, one[2])) > 1))
        if missing := [column for column in needed if column not in map(_plain, nearest[2])]:
            if any("\0" in line for line in head):
                raise SheetError(f"The file is a workbook, or text that is not UTF-8. {SAVE_AS_UTF_8}")
            found = ", ".join(filter(None, nearest[2]))[:200]
            raise SheetError(f"The file needs a column named {' and one named '.join(missing)}. It has: {found}")
        return nearest


def csv_line(cells: Iterable[object]) -> str:
    """No text becomes a formula. All of it is quoted, since some spreadsheets also split at a semicolon or a tab."""
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(map(_guarded, cells))
    return line.getvalue()


def _guarded(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula and not NEGATIVE_NUMBER.fullmatch(str(cell)) else cell


def _records(lines: Iterator[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str], str | None]]:
    """Each record's first line, cells and fault. A quote that is never closed spoils its own line only."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def following() -> Iterator[str]:
        while numbered := again.popleft() if again else next(lines, None):
            taken.append(numbered)
            yield numbered[1]

    while first := next(following(), None):
        try:
            reader = csv.reader(chain([first], following()), delimiter=separator, skipinitialspace=True, strict=True)
            yield taken[0][0], [*map(_bare, next(reader))], None
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            fault = "A quote is opened and not closed." if first.count('"') % 2 else None
            if len(first) > (longest := csv.field_size_limit()):
                fault = f"It has more than {longest:,} characters."
            yield taken[0][0], _cells(first[:longest], separator), fault
        taken.clear()


def _cells(line: str, separator: str) -> list[str]:
    return [*map(_bare, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))]


def _bare(cell: str) -> str:
    cell = cell.strip(f"\0\u200b{BYTE_ORDER_MARK}").strip()
    return guarded[1] or guarded[2] or "" if (guarded := GUARDED.fullmatch(cell)) else cell


def _plain(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.lower())
