"""Results, reviews, people to contact and a batch's list, each with its columns."""

from collections.abc import Iterator
from typing import IO

from paraph.batch.manifest import CHEQUE_COLUMNS
from paraph.common.records.batches import Batch
from paraph.common.records.cases import Review, ReviewedResult
from paraph.common.records.exports import Format, Records
from paraph.common.records.listings import Selection
from paraph.common.stores.line import Line
from paraph.common.workflows import batches
from paraph.common.workflows.contacts import Contact, contacts_among
from paraph.common.workflows.listing import results_after
from paraph.common.workflows.tables import write_table

RESULT_COLUMNS = (
    *("id", "key", "item", "signer", "decision", "score", "reason", "policy", "copy_of", "template", "model"),
    *("received_at", "finished_at", "review_decision", "review_reviewer", "review_decided_at", "review_note"),
    *("outcome", "batch", *CHEQUE_COLUMNS, "mandate", "presented_before", "audit"),
    *("review_pending", "review_reason_code", "review_reason"),
)
REVIEW_COLUMNS = tuple(name for name in Review.model_fields if name != "box")
CONTACT_COLUMNS = tuple(name for name in Contact.model_fields if name != "columns")
BATCH_COLUMNS = (
    *("file", "item", "signer", *CHEQUE_COLUMNS, "outcome", "decision", "score", "reason", "mandate"),
    *("review_decision", "review_pending", "review_reviewer", "review_reason_code", "review_reason", "review_note"),
    *("audit", "key", "id"),
)


def export(line: Line, records: Records, file_format: Format, selection: Selection, file: IO[bytes]) -> None:
    if records is Records.REVIEWS:
        write_table(_reviews(line, selection), REVIEW_COLUMNS, file_format, file)
    elif records is Records.CONTACTS:
        write_table(contacts_among(line, _reviews(line, selection)), CONTACT_COLUMNS, file_format, file)
    else:
        write_table(_results(line, selection), RESULT_COLUMNS, file_format, file)


def export_batch(line: Line, name: str, file_format: Format, file: IO[bytes]) -> Batch:
    """The list and the summary are of one moment."""
    with line.database.snapshot() as db:
        write_table(batches.items_of(db, name), BATCH_COLUMNS, file_format, file)
        return batches.summary_of(line, db, name)


def _results(line: Line, selection: Selection) -> Iterator[ReviewedResult]:
    return (result for _, result in results_after(line, selection))


def _reviews(line: Line, selection: Selection) -> Iterator[Review]:
    last = None
    while True:
        with line.database.read() as db:
            page = db.reviews.page(selection, after=last)
        if not page:
            return
        yield from page
        last = page[-1]
