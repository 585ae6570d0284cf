"""The last day of the line, hour by hour, for the overview."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from redis import Redis

HOURS = 24
KEPT_SECONDS = 2 * HOURS * 3600
SCANS_WAITING, CASES_WAITING = "scans waiting", "cases waiting"


@dataclass(frozen=True)
class Hour:
    start: datetime
    counts: dict[str, int]  # results by decision, and the two backlogs as they last were


def hour_key(timestamp: float) -> str:
    return f"paraph:hour:{int(timestamp // 3600)}"


def note_backlogs(redis: Redis, scans: int, cases: int) -> None:
    key = hour_key(time.time())
    redis.hset(key, mapping={SCANS_WAITING: scans, CASES_WAITING: cases})
    redis.expire(key, KEPT_SECONDS)


def last_day(redis: Redis) -> list[Hour]:
    starts, pipe = [3600 * (time.time() // 3600 - ago) for ago in reversed(range(HOURS))], redis.pipeline()
    for start in starts:
        pipe.hgetall(hour_key(start))
    hours: Any = zip(starts, pipe.execute(), strict=True)
    return [
        Hour(datetime.fromtimestamp(start, UTC), {name: int(n) for name, n in hour.items()}) for start, hour in hours
    ]
