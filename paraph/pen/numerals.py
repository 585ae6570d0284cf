"""Parses numbers as spreadsheets in any locale write them, where 1.020 may mean one thousand and twenty."""

import re

import numpy as np

from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.pen.trace import check_finite

THOUSANDS = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(?!\{mark})([.,]\d*)?") for mark in ".,"}
SPACE_IN_NUMBER = re.compile(r"(?<=\d)[\s'\N{RIGHT SINGLE QUOTATION MARK}](?=\d{3})")


def numbers_in(columns: list[list[str]]) -> list[Floats]:
    """Parses each column of cells. The first two are x and y, which are taken to share one decimal mark."""
    columns = [[SPACE_IN_NUMBER.sub("", cell).replace("\N{MINUS SIGN}", "-") for cell in cells] for cells in columns]
    return [_numbers(cells, columns[:2] if place < 2 else [cells]) for place, cells in enumerate(columns)]


def _numbers(cells: list[str], alike: list[list[str]]) -> Floats:
    decimal = _decimal_mark([cell for column in alike for cell in column])
    plain = str.maketrans({".": "", ",": "", decimal: "."})
    numbers = np.empty(len(cells))
    for row, cell in enumerate(cells):
        try:
            numbers[row] = float(cell.translate(plain))
        except ValueError:
            raise UnreadableError(f"Row {row + 1} of the CSV holds something other than numbers.") from None
    check_finite([numbers])
    return numbers


def _decimal_mark(cells: list[str]) -> str:
    """Decides whether the point or the comma is the decimal mark.

    A mark that cannot be a thousands separator is the decimal mark. If both readings are possible, the size of the
    numbers without any mark decides.
    """
    marked = {mark: [cell for cell in cells if mark in cell] for mark in ".,"}
    decimals = [mark for mark in marked if not all(map(THOUSANDS[mark].fullmatch, marked[mark]))]
    if len(decimals) == 2:
        raise UnreadableError(f"The CSV writes decimals both as {marked['.'][0]} and as {marked[','][0]}. Use one way.")
    if decimals or not any(marked.values()):
        return decimals[0] if decimals else "."
    mark, other = (".", ",") if marked["."] else (",", ".")
    whole = [abs(int(cell)) for cell in cells if re.fullmatch(r"[-+]?\d+", cell)]
    if not marked[other]:
        if not any(whole):  # the two readings differ only in scale
            return mark
        leading = max(abs(int(cell.partition(mark)[0])) for cell in marked[mark])
        if max(whole) >= 10 * leading:  # 998 beside 1.020: the mark separates thousands
            return other
        if max(whole) <= leading + 1 and 10 * len(whole) < len(cells):  # 12 beside 11.987: the mark is decimal
            return mark
    raise UnreadableError(f"In the CSV, {marked[mark][0]} may have thousands or decimals. Save it without separators.")
