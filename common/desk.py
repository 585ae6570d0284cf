"""The review desk's queue, in Redis, and its records, which the bucket keeps."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from redis import Redis

from common.buckets import RESULTS, Buckets
from common.cases import Case, Review, ReviewedResult
from common.records import ScanResult
from paraph.errors import ConflictError
from paraph.results import Decision

MOVES = files(__package__).joinpath("desk.lua").read_text()
PARTS = ("queue", "cases", "holders", "held_until", "latest", "reviews", "agreement")
KEYS = {part: f"paraph:desk:{part}" for part in PARTS}
PREFIX = "reviews/"
FOR_A_PERSON = {Decision.REVIEW, Decision.REJECT, Decision.UNSIGNED}
HOLD_SECONDS = 300
URGENT_LEAD_SECONDS = 1e9


class Desk:
    def __init__(self, redis: Redis, buckets: Buckets, audit_share: float) -> None:
        self._redis, self._buckets, self._audit_share = redis, buckets, audit_share
        self._moves = redis.register_script(MOVES)

    def consider(self, result: ScanResult) -> None:
        """An id is a keyed hash, so the draw for audit cannot be foreseen, and is the same after a restart."""
        is_drawn = result.decision is Decision.ACCEPT and int(result.id[-8:], 16) < self._audit_share * 16**8
        if is_drawn or result.decision in FOR_A_PERSON:
            self.offer(Case.of(result), result.urgent)

    def offer(self, case: Case, is_urgent: bool = False) -> None:
        """Does nothing for a case that has been decided."""
        self._move("offer", case.id, case.model_dump_json(), case.since.timestamp() - URGENT_LEAD_SECONDS * is_urgent)

    def withdraw(self, case_id: str) -> None:
        self._move("withdraw", case_id)

    def claim(self, reviewer: str, passing: Sequence[str] = ()) -> Case | None:
        """The first case that nobody else holds."""
        case = self._move("claim", reviewer, HOLD_SECONDS, *passing)
        return Case.model_validate_json(case) if case else None

    def keep(self, case_id: str, reviewer: str) -> None:
        if holder := self._move("keep", case_id, reviewer, HOLD_SECONDS):
            raise ConflictError(f"This case is with {holder}.")

    def release(self, case_id: str, reviewer: str) -> None:
        self._move("release", case_id, reviewer)

    def waiting(self, start: int, count: int) -> list[Case]:
        ids: Any = self._redis.zrange(KEYS["queue"], start, start + count - 1)
        return [Case.model_validate_json(case) for case in self._fields("cases", ids) if case]

    def case(self, case_id: str) -> Case | None:
        [case] = self._fields("cases", [case_id])
        return Case.model_validate_json(case) if case else None

    def backlog(self) -> int:
        return self._redis.zcard(KEYS["queue"])

    def record(self, review: Review) -> None:
        """Of two people who decide at once, one wins."""
        ours = review.model_dump_json().encode()
        stored = self._buckets.put_once(RESULTS, f"{PREFIX}{review.id}.{review.revision}.json", ours)
        self._move("record", stored)
        if stored != ours:
            raise ConflictError(f"{Review.model_validate_json(stored).reviewer} has decided this case already.")

    def latest(self, case_ids: Sequence[str]) -> list[Review | None]:
        return [Review.model_validate_json(review) if review else None for review in self._fields("latest", case_ids)]

    def with_reviews(self, results: Sequence[ScanResult]) -> list[ReviewedResult]:
        reviews = self.latest([result.id for result in results])
        return [ReviewedResult(**vars(result), review=review) for result, review in zip(results, reviews, strict=True)]

    def history(self, case_id: str) -> list[Review]:
        [last] = self.latest([case_id])
        revisions = [f"{case_id}.{revision + 1}" for revision in range(last.revision if last else 0)]
        return [Review.model_validate_json(review) for review in self._fields("reviews", revisions) if review]

    def all_reviews(self) -> list[Review]:
        stored = dict(self._redis.hscan_iter(KEYS["reviews"], count=1000))
        return sorted(map(Review.model_validate_json, stored.values()), key=lambda review: review.decided_at)

    def agreement(self) -> dict[tuple[str, ...], int]:
        """Counts by day, the machine's decision and the person's."""
        counts: Any = self._redis.hgetall(KEYS["agreement"])
        return {tuple(field.split()): int(count) for field, count in counts.items()}

    def refill(self) -> None:
        for entry in self._buckets.entries(RESULTS, PREFIX):
            self._move("record", self._buckets.get(RESULTS, entry.key) or b"")

    def _fields(self, part: str, names: Sequence[str]) -> Any:
        return self._redis.hmget(KEYS[part], [*names]) if names else []

    def _move(self, *arguments: str | bytes | float) -> Any:
        return self._moves(list(KEYS.values()), arguments)
