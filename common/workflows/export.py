"""Results and reviews, as JSON lines or as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel

from paraph.common.records.cases import Review
from paraph.common.records.exports import Format, Records
from paraph.common.records.listings import Selection
from paraph.common.stores.line import Line
from paraph.common.workflows.listing import results_after

RESULT_COLUMNS = (
    *("id", "key", "item", "signer", "decision", "score", "reason", "policy", "copy_of", "template", "model"),
    *("received_at", "finished_at", "review_decision", "review_reviewer", "review_decided_at", "review_note"),
)
REVIEW_COLUMNS = tuple(name for name in Review.model_fields if name != "box")
FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not take the file for UTF-8


def export(line: Line, records: Records, file_format: Format) -> Iterator[str]:
    rows: Iterable[BaseModel] = _reviews(line) if records is Records.REVIEWS else _results(line)
    if file_format is Format.JSON_LINES:
        yield from (f"{row.model_dump_json()}\n" for row in rows)
        return
    columns = REVIEW_COLUMNS if records is Records.REVIEWS else RESULT_COLUMNS
    yield BYTE_ORDER_MARK + _csv_line(columns)
    for row in rows:
        cells = row.model_dump(mode="json")
        cells |= {f"review_{name}": value for name, value in (cells.get("review") or {}).items()}
        yield _csv_line(_as_text(cells.get(column)) for column in columns)


def _results(line: Line) -> Iterator[BaseModel]:
    return (result for _, result in results_after(line, Selection()))


def _reviews(line: Line) -> Iterator[BaseModel]:
    last = None
    while True:
        with line.database.read() as db:
            page = db.reviews.page(after=last)
        if not page:
            return
        yield from page
        last = page[-1]


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell


def _csv_line(cells: Iterable[Any]) -> str:
    # All text is quoted, since some spreadsheets also split at a semicolon or a tab.
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return text.getvalue()
