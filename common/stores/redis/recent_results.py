"""Keeps each urgent job's result for a short while, so that waiting callers need not poll the database."""

from redis import Redis

from paraph.common.records.scans import ScanResult

PREFIX = "paraph:recent:"


class RecentResults:
    def __init__(self, redis: Redis, seconds: float) -> None:
        self._redis, self._milliseconds = redis, max(int(1000 * seconds), 1)

    def put(self, job: str, result: ScanResult) -> None:
        self._redis.set(PREFIX + job, result.model_dump_json(), px=self._milliseconds)

    def get(self, job: str) -> ScanResult | None:
        stored = self._redis.get(PREFIX + job)
        return ScanResult.model_validate_json(stored) if stored else None
