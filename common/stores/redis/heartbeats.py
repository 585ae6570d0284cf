"""Which roles are running."""

import os
import socket
from collections import Counter
from typing import Any

from redis import Redis

ALIVE, MODEL, PROBE = "paraph:alive", "paraph:model", "paraph:probe"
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

    def announce_model(self, fingerprint: str) -> None:
        self._redis.set(MODEL, fingerprint, ex=SILENCE_SECONDS)

    def model(self) -> str | None:
        """The fingerprint of the model that the enrol workers use. None while there is no such worker."""
        fingerprint: Any = self._redis.get(MODEL)
        return fingerprint

    def check_writable(self) -> None:
        """Raises a RedisError on a replica or a full server, both of which still answer PING."""
        self._redis.set(PROBE, "", ex=SILENCE_SECONDS)

    def forget(self) -> None:
        self._redis.delete(ALIVE, MODEL)

    def _now(self) -> float:
        seconds, _ = self._redis.time()
        return seconds
