"""All unfinished jobs of one queue. Celery's own queue holds only the next few of them.

A job is *waiting*, *delayed* or *running*. A running job has a lease, which its worker keeps renewing with `touch`. If
the worker dies, the lease expires and the job is put back. Each lease has a fencing token, so that a run whose lease
has expired can no longer change the job.
"""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from redis import Redis

MOVES = files(__package__).joinpath("backlog.lua").read_text()
PARTS = ("jobs", "since", "urgent", "waiting", "delayed", "running", "tokens", "tries", "causes")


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
    def __init__(self, redis: Redis, name: str, capacity: int = 0) -> None:
        """With a `capacity`, a full backlog accepts only urgent jobs and jobs that are added with `again`."""
        self.name, self._redis, self._capacity = name, redis, capacity
        self._keys = {part: f"paraph:{name}:{part}" for part in PARTS}
        self._moves = redis.register_script(MOVES)

    def __contains__(self, job: str) -> bool:
        return bool(self._redis.hexists(self._keys["jobs"], job))

    def add(self, job: str, payload: str, *, urgent: bool = False, again: bool = False) -> bool:
        """Returns False if the job is known already or there is no room. With `again`, a running job runs once more."""
        return bool(self._move("add", job, payload, int(urgent), int(again), self._capacity))

    def add_all(self, payloads: Mapping[str, str], urgent: bool = False) -> None:
        """Adds all the jobs in one round trip, even if the backlog is full."""
        pipe = self._redis.pipeline(transaction=False)
        for job, payload in payloads.items():
            self._moves(list(self._keys.values()), ("add", job, payload, int(urgent), 0, 0), pipe)
        pipe.execute()

    def has_room(self) -> bool:
        return not self._capacity or self.summary().unfinished < self._capacity

    def take(self, ready: int, queue: str) -> list[tuple[Lease, str]]:
        """Leases enough jobs to bring the Redis list `queue` up to the length `ready`."""
        token = secrets.token_hex(6)
        return [(Lease(job, token), payload) for job, payload in self._move("take", token, ready, queue)]

    def begin(self, lease: Lease) -> int | None:
        """Counts a try, and returns its number. Returns None if the lease has passed to another run."""
        tries: int | None = self._move("touch", lease.job, lease.token, 1)
        return tries

    def touch(self, lease: Lease) -> bool:
        return self._move("touch", lease.job, lease.token, 0) is not None

    def postpone(self, lease: Lease, delay: float, payload: str = "") -> None:
        """Puts the job back without counting this try. A `payload`, if given, replaces the job's old one."""
        self._move("put_back", lease.job, lease.token, delay, "", payload)

    def fail(self, lease: Lease, cause: str, delay: float) -> None:
        self._move("put_back", lease.job, lease.token, delay, cause, "")

    def finish(self, lease: Lease) -> None:
        self._move("finish", lease.job, lease.token)

    def last_cause(self, job: str) -> str:
        return str(self._redis.hget(self._keys["causes"], job) or "unknown")

    def silent(self, seconds: float) -> list[Lease]:
        return [Lease(job, token) for job, token in self._move("silent", seconds)]

    def summary(self) -> Summary:
        unfinished, running, oldest = self._move("summary")
        return Summary(unfinished, running, float(oldest))

    def unknown_among(self, jobs: Sequence[str]) -> list[str]:
        since: Any = self._redis.zmscore(self._keys["since"], [*jobs]) if jobs else []
        return [job for job, added in zip(jobs, since, strict=True) if added is None]

    def _move(self, *arguments: str | float) -> Any:
        return self._moves(list(self._keys.values()), arguments)
