"""Large data on its way from one step of a chain to the next. The Celery message holds only its key.

Celery makes about ten copies of a message as it encodes it and passes it between processes, and of a parcel none.
"""

import secrets

from redis import Redis
from redis.client import NEVER_DECODE

PREFIX = "paraph:parcel:"


class Parcels:
    def __init__(self, redis: Redis, seconds: float) -> None:
        """A parcel that nobody takes expires after `seconds`."""
        self._redis, self._milliseconds = redis, round(1000 * seconds)

    def put(self, content: bytes) -> str:
        self._redis.set(key := PREFIX + secrets.token_hex(12), content, px=self._milliseconds)
        return key

    def take(self, key: str) -> bytes | None:
        """None if it has expired, or Redis has lost it."""
        return self._redis.execute_command("GETDEL", key, **{NEVER_DECODE: True})
