"""The people whose documents were rejected, and who must be told why."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from pydantic import BaseModel

from paraph.common.records.cases import Case, Kind, Review
from paraph.common.records.keys import file_name_in
from paraph.common.stores.line import Line
from paraph.common.workflows.examining import holders_of


class Contact(BaseModel):
    signer: str  # empty where the document names nobody
    reason_code: str | None
    reason: str | None
    note: str
    rejected_at: datetime
    rejected_by: str
    confirmed_by: str | None  # where it took two people
    file: str
    item: int | None
    batch: str | None
    received_at: datetime
    key: str
    id: str
    columns: dict[str, str]  # carried from the manifest


def contacts_among(line: Line, reviews: Iterable[Review]) -> Iterator[Contact]:
    """One for each holder of each document whose rejection still stands."""
    for review in reviews:
        if review.standing != "reject" or review.kind is Kind.SPECIMEN:
            continue
        with line.database.read() as db:
            result, (*before, latest) = db.results.get(review.id), db.reviews.history(review.id)
        if result is None or latest.revision != review.revision:
            continue
        proposal = before[-1] if before and before[-1].pending and before[-1].decision == "reject" else None
        rejection = {
            "rejected_at": review.decided_at,
            "rejected_by": (proposal or review).reviewer,
            "confirmed_by": review.reviewer if proposal else None,
            "note": review.note or (proposal or review).note,
            "file": file_name_in(result.key),
        }
        document = result.model_dump(include={"item", "batch", "received_at", "key", "id", "columns"})
        for signer in holders_of(line, Case.of(result)) or [""]:
            yield Contact(signer=signer, reason_code=review.reason_code, reason=review.reason, **rejection, **document)
