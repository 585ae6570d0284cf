"""Release 0.1's results and reviews, from the bucket `results`."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from paraph.common.records.cases import Case, Review
from paraph.common.records.listings import position_of
from paraph.common.records.scans import ScanResult
from paraph.common.stores.buckets import RESULTS
from paraph.common.stores.ids import Ids
from paraph.common.stores.line import Line
from paraph.common.stores.sql.state import Fact
from paraph.common.workflows.recording import drawn_for_audit, is_for_a_person

BATCH = 500
# Some results' positions were only in Redis. Their finishing time is used instead, and is slightly earlier. So the
# webhook's position is set back by this much, and it misses none of them.
REWIND_NS = 10 * 10**9


def import_reviews(line: Line) -> None:
    keys = (entry.key for entry in line.buckets.entries(RESULTS, "reviews/"))
    for _, of_case in groupby(keys, lambda key: key.partition(".")[0]):
        reviews = [Review.model_validate_json(line.buckets.get(RESULTS, key) or b"") for key in of_case]
        with line.database.write() as db:
            if not db.reviews.history(reviews[0].id):
                for review in sorted(reviews, key=lambda review: review.revision):
                    db.reviews.add(review)


def import_results(line: Line, ids: Ids) -> None:
    """Runs after the reviews, so that no decided case is reopened. A final result wins over one that it replaced."""
    for placed in (_in_ledger(line), _objects(line, "final/"), _objects(line, "open/")):
        while batch := list(islice(placed, BATCH)):
            _add(line, ids, batch)


def import_webhook_cursor(line: Line) -> None:
    if cursor := line.buckets.get(RESULTS, "webhook-cursor"):
        with line.database.write() as db:
            db.results.retire_positions(position_of(cursor.decode()))
            db.state.put(Fact.WEBHOOK_POSITION, position_of(cursor.decode()) - REWIND_NS)


def _in_ledger(line: Line) -> Iterator[tuple[int, ScanResult]]:
    for segment in line.buckets.entries(RESULTS, "ledger/"):
        for row in (line.buckets.get(RESULTS, segment.key) or b"").splitlines():
            cursor, _, result = row.partition(b" ")
            yield position_of(cursor.decode()), ScanResult.model_validate_json(result)


def _objects(line: Line, prefix: str) -> Iterator[tuple[int, ScanResult]]:
    for entry in line.buckets.entries(RESULTS, prefix):
        with line.database.read() as db:
            is_known = db.results.position_of(entry.key.removeprefix(prefix).removesuffix(".json"))
        if not is_known:
            result = ScanResult.model_validate_json(line.buckets.get(RESULTS, entry.key) or b"")
            yield 1000 * round(10**6 * result.finished_at.timestamp()), result


def _add(line: Line, ids: Ids, batch: Iterable[tuple[int, ScanResult]]) -> None:
    with line.database.write() as db:
        for position, imported in batch:
            result = drawn_for_audit(imported, line.settings.audit_share)
            if db.results.position_of(result.id):
                continue
            while db.results.is_taken(position):
                position += 1
            db.results.add(result, position)
            db.uploads.finish(ids.upload(result))
            if is_for_a_person(result) and not db.reviews.history(result.id):
                db.cases.open(Case.of(result))
