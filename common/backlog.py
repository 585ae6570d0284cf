"""The work that is not finished yet. Celery's queues hold only its next few jobs.

A job is *waiting*, *delayed* or *running*. A running job has a lease, which its worker keeps touching. When the
worker dies the lease falls silent and the job is put back, under a new token that shuts the old run out.
"""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from redis import Redis

MOVES = files(__package__).joinpath("backlog.lua").read_text()
PARTS = ("jobs", "since", "urgent", "waiting", "delayed", "running", "tokens", "tries", "causes", "done")
DAY = 24 * 3600


@dataclass(frozen=True)
class Lease:
    job: str
    token: str


@dataclass(frozen=True)
class Summary:
    unfinished: int
    running: int
    oldest_seconds: float


class Backlog:
    def __init__(self, redis: Redis, name: str, remembers: bool) -> None:
        """A backlog that `remembers` takes no finished job twice."""
        self.name, self._redis, self._remembers = name, redis, remembers
        self._keys = {part: f"paraph:{name}:{part}" for part in PARTS}
        self._moves = redis.register_script(MOVES)

    def __contains__(self, job: str) -> bool:
        return bool(self._redis.hexists(self._keys["jobs"], job))

    def add(self, job: str, payload: str, *, urgent: bool = False, again: bool = False, delay: float = 0) -> bool:
        """False for a job that is known already. With `again`, even a running or finished job runs once more."""
        return bool(self._move("add", job, payload, int(urgent), int(again), delay))

    def take(self, ready: int, queue: str) -> list[tuple[Lease, str]]:
        """Leases as many jobs as bring the Redis list `queue` up to the length `ready`."""
        token = secrets.token_hex(6)
        return [(Lease(job, token), payload) for job, payload in self._move("take", token, ready, queue)]

    def begin(self, lease: Lease) -> int | None:
        """Which try this is. None where the lease has passed to another run."""
        tries: int | None = self._move("touch", lease.job, lease.token, 1)
        return tries

    def touch(self, lease: Lease) -> bool:
        return self._move("touch", lease.job, lease.token, 0) is not None

    def postpone(self, lease: Lease, delay: float) -> None:
        """The job is not at fault, so this try does not count."""
        self._move("put_back", lease.job, lease.token, delay, "")

    def fail(self, lease: Lease, cause: str, delay: float) -> None:
        self._move("put_back", lease.job, lease.token, delay, cause)

    def finish(self, lease: Lease) -> None:
        self._move("finish", lease.job, lease.token, int(self._remembers))

    def last_cause(self, job: str) -> str:
        return str(self._redis.hget(self._keys["causes"], job) or "unknown")

    def silent(self, seconds: float) -> list[Lease]:
        return [Lease(job, token) for job, token in self._move("silent", seconds)]

    def summary(self) -> Summary:
        unfinished, running, oldest = self._move("summary")
        return Summary(unfinished, running, float(oldest))

    def unknown_among(self, jobs: Sequence[str]) -> set[str]:
        """Those neither pending nor finished. Asking also keeps the finished ones from being forgotten."""
        pipe = self._redis.pipeline()
        for part in ("done", "since"):
            pipe.zmscore(self._keys[part], [*jobs])
        states = list(zip(jobs, *pipe.execute(), strict=True))
        self.mark_finished([job for job, seen, _ in states if seen and seen < time.time() - DAY])
        return {job for job, seen, pending in states if seen is None and pending is None}

    def mark_finished(self, jobs: Sequence[str]) -> None:
        if jobs:
            self._redis.zadd(self._keys["done"], dict.fromkeys(jobs, time.time()))

    def forget_unasked(self, since: float) -> None:
        """Forgets the finished jobs that a whole listing, begun at `since`, no longer showed."""
        self._redis.zremrangebyscore(self._keys["done"], "-inf", since - 2 * DAY)

    def _move(self, *arguments: str | float) -> Any:
        return self._moves(list(self._keys.values()), arguments)
