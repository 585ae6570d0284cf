"""Writes records as JSON lines, or as a table in which a spreadsheet takes no text for a formula or a number."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

import msgpack
from pydantic import BaseModel

from paraph.common.records.exports import Format
from paraph.common.records.keys import file_name_in
from paraph.common.records.scans import Upload
from paraph.spreadsheets import csv_line

ROWS_IN_A_SHEET = 2**20 - 1  # Excel's limit, less the headings
COLUMN_WIDTH = 20
NUMBER_FORMATS = {"amount": "#,##0.00", "score": "0.00", "item": "0"}  # all else is text


def write_table(records: Iterable[BaseModel], columns: Sequence[str], file_format: Format, file: IO[bytes]) -> None:
    """A manifest's own columns follow the given ones. The rows wait on disk until all of those are known."""
    if file_format is Format.JSON_LINES:
        file.writelines(f"{record.model_dump_json()}\n".encode() for record in records)
        return
    carried: dict[str, None] = {}
    with TemporaryFile() as spool:
        for record in records:
            cells, own = _cells_of(record), getattr(record, "columns", {})
            spool.write(msgpack.packb([[cells.get(column) for column in columns], own]))
            carried |= dict.fromkeys(own)
        spool.seek(0)
        headings = [*columns, *(f"manifest_{name}" if name.lower() in columns else name for name in carried)]
        rows = ([*cells, *map(own.get, carried)] for cells, own in msgpack.Unpacker(spool))
        write_rows(headings, rows, columns, file_format, file)


def write_rows(
    headings: Sequence[str], rows: Iterator[list[Any]], own_columns: Sequence[str], file_format: Format, file: IO[bytes]
) -> None:
    """Only paraph's `own_columns` can hold numbers. A manifest's columns stay text."""
    if file_format is Format.XLSX:
        _write_workbook(headings, rows, own_columns, file)
    elif file_format is Format.JSON_LINES:
        file.writelines(f"{json.dumps(dict(zip(headings, row, strict=True)))}\n".encode() for row in rows)
    else:
        file.writelines(csv_line(row).encode(errors="replace") for row in chain([headings], rows))


def _cells_of(record: BaseModel) -> dict[str, Any]:
    cells = record.model_dump(mode="json")
    if isinstance(record, Upload):
        cells |= {"file": file_name_in(record.key), "mandate": record.mandate and str(record.mandate)}
    return cells | {f"review_{name}": value for name, value in (cells.get("review") or {}).items()}


def _write_workbook(
    headings: Sequence[str], rows: Iterator[list[Any]], own_columns: Sequence[str], file: IO[bytes]
) -> None:
    from xlsxwriter import Workbook

    with TemporaryDirectory() as folder:
        book = Workbook(file, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        numbers = {
            place: book.add_format({"num_format": NUMBER_FORMATS[heading]})
            for place, heading in enumerate(headings)
            if heading in NUMBER_FORMATS and heading in own_columns
        }
        while (first := next(rows, None)) or not book.worksheets():
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(headings) - 1, COLUMN_WIDTH, text)
            for place, heading in enumerate(headings):
                sheet.write_string(0, place, heading, bold)
            for number, row in enumerate(islice(chain([first or []], rows), ROWS_IN_A_SHEET), 1):
                for place, cell in enumerate(row):
                    if cell is not None and place in numbers:
                        sheet.write_number(number, place, float(cell), numbers[place])
                    elif cell is not None:
                        sheet.write_string(number, place, str(cell), text)
        book.close()
