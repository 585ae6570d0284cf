"""Which roles are running."""

import os
import socket
from collections import Counter
from typing import Any

from redis import Redis

ALIVE = "paraph:alive"
SILENCE_SECONDS = 10


class Heartbeats:
    INTERVAL = 2

    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def beat(self, role: str) -> None:
        now = self._now()
        self._redis.zadd(ALIVE, {f"{role} {socket.gethostname()} {os.getpid()}": now})
        self._redis.zremrangebyscore(ALIVE, "-inf", now - SILENCE_SECONDS)

    def alive(self) -> Counter[str]:
        processes: Any = self._redis.zrangebyscore(ALIVE, self._now() - SILENCE_SECONDS, "+inf")
        return Counter(process.split()[0] for process in processes)

    def forget(self) -> None:
        self._redis.delete(ALIVE)

    def _now(self) -> float:
        seconds, _ = self._redis.time()
        return seconds
