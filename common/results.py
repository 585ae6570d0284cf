"""Exactly one result for each scan. The bucket decides and keeps it; Redis, and later the ledger, lists it."""

import time
from collections.abc import Iterator
from itertools import islice

from redis import Redis

from common.buckets import RESULTS, Buckets
from common.ledger import Ledger, Placed, Position
from common.recent import RecentResults
from common.records import ScanResult, Selection

FINAL, OPEN = "final/", "open/"
ARCHIVED, ARCHIVING = "paraph:results:archived", "paraph:results:archiving"
PAGE, ALL = 1000, Selection()
CLOCK_SKEW_MS = 3_600_000


class ResultStore:
    def __init__(self, redis: Redis, buckets: Buckets) -> None:
        self._redis, self._buckets = redis, buckets
        self.recent, self.ledger = RecentResults(redis), Ledger(buckets)

    def record(self, result: ScanResult) -> ScanResult:
        """Returns the result that stands, which is an earlier one if that was final."""
        standing = self._store_final(result) if result.is_final else self._store_open(result)
        if standing is result or not (standing.is_final and self._is_listed(standing)):
            self.publish(standing)
        return standing

    def publish(self, result: ScanResult) -> None:
        if self.recent.publish(result) and result.is_final:
            self._buckets.delete(RESULTS, f"{OPEN}{result.id}.json")

    def find(self, id_start: str) -> list[ScanResult]:
        """The results, however old, for a result's id or for a document's id from the logs."""
        if result := self.recent.get(id_start):
            return [result]
        stored = (
            self.read(entry.key) for kind in (OPEN, FINAL) for entry in self._buckets.entries(RESULTS, kind + id_start)
        )
        return list({result.id: result for result in stored if result}.values())

    def read(self, key: str) -> ScanResult | None:
        content = self._buckets.get(RESULTS, key)
        return ScanResult.model_validate_json(content) if content else None

    def page(self, after: Position, count: int = PAGE, selection: Selection = ALL) -> list[Placed]:
        """It may hold more than the selection, since the ledger has no index."""
        # Redis first: a result that moves to the ledger meanwhile is then seen twice, and not missed.
        merged = dict(self.recent.among(selection, after, count)) | dict(islice(self.ledger.after(after), count))
        return [(position, merged[position]) for position in sorted(merged)[:count]]

    def pages_after(self, position: Position, selection: Selection = ALL) -> Iterator[list[Placed]]:
        while page := self.page(position, PAGE, selection):
            yield page
            position = page[-1][0]

    def archive_segment(self, older_than_seconds: float) -> bool:
        """Moves final results from Redis to the ledger, one caller at a time. False where none is due."""
        start, end = (Position.parse(str(text)) if text else None for text in self._redis.mget(ARCHIVED, ARCHIVING))
        cutoff = Position(int(1000 * (time.time() - older_than_seconds)))
        due = self.recent.between(start or Position(), end or cutoff, PAGE)
        if not (due or end):
            return False
        # The segment's end is noted first, so that after a crash the same segment is written again.
        self._redis.set(ARCHIVING, last := str(end or due[-1][0]))
        if final := [placed for placed in due if placed[1].is_final]:
            self.ledger.append(final)
            self.recent.drop(final)
        self._redis.mset({ARCHIVED: last, ARCHIVING: ""})
        return True

    def _store_final(self, result: ScanResult) -> ScanResult:
        ours = result.model_dump_json().encode()
        stored = self._buckets.put_once(RESULTS, f"{FINAL}{result.id}.json", ours)
        return result if stored == ours else ScanResult.model_validate_json(stored)

    def _store_open(self, result: ScanResult) -> ScanResult:
        earlier = self.read(f"{FINAL}{result.id}.json") or self.read(f"{OPEN}{result.id}.json")
        if earlier and (earlier.is_final or (earlier.version, earlier.reason) == (result.version, result.reason)):
            return earlier
        self._buckets.put(RESULTS, f"{OPEN}{result.id}.json", result.model_dump_json().encode())
        return result

    def _is_listed(self, result: ScanResult) -> bool:
        if (recent := self.recent.get(result.id)) is not None:
            return recent.is_final
        earliest = Position(int(1000 * result.finished_at.timestamp()) - CLOCK_SKEW_MS)
        return any(listed.id == result.id for _, listed in self.ledger.after(earliest))
