"""Counters for the metrics. Each process adds its counts to Redis, so that no worker has to open a port."""

import math
import threading
from collections import defaultdict
from typing import Any

from redis import Redis

PREFIX = "paraph:metrics:"
DECISIONS, SCORES, STEP_SECONDS, STEP_FAILURES = "decisions", "scores", "step_seconds", "step_failures"
BOUNDS = {
    SCORES: (-4, -3, -2, -1, -0.5, 0, 0.5, 1, 2, 3, 4, math.inf),
    STEP_SECONDS: (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, math.inf),
}


class Metrics:
    def __init__(self, redis: Redis) -> None:
        self._redis, self._lock = redis, threading.Lock()
        self._pending: dict[tuple[str, str], float] = defaultdict(float)

    def count(self, metric: str, label: str, amount: float = 1) -> None:
        with self._lock:
            self._pending[metric, label] += amount

    def observe(self, metric: str, label: str, value: float) -> None:
        self.count(metric, f"{label} {next((bound for bound in BOUNDS[metric] if value <= bound), math.inf)}")
        self.count(metric, f"{label} sum", value)

    def flush(self) -> None:
        with self._lock:
            pending, self._pending = self._pending, defaultdict(float)
        pipe = self._redis.pipeline()
        for (metric, label), amount in pending.items():
            pipe.hincrbyfloat(PREFIX + metric, label, amount)
        pipe.execute()

    def totals(self, metric: str) -> dict[str, float]:
        stored: Any = self._redis.hgetall(PREFIX + metric)
        return {label: float(amount) for label, amount in stored.items()}
