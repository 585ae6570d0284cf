"""Login sessions, and counts of failed logins. The Redis keys are digests, so they reveal no secret."""

from redis import Redis

from paraph.common.records.accounts import Session

SESSIONS, FAILURES = "paraph:sessions:", "paraph:logins:"
SESSION_SECONDS, LOCK_SECONDS = 12 * 3600, 900


class Sessions:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def get(self, key: str) -> Session | None:
        stored = self._redis.get(SESSIONS + key)
        return Session.model_validate_json(stored) if stored else None

    def put(self, key: str, session: Session) -> None:
        self._redis.set(SESSIONS + key, session.model_dump_json(), ex=SESSION_SECONDS)

    def remove(self, key: str) -> None:
        self._redis.delete(SESSIONS + key)

    def count_failure(self, key: str, step: int = 1) -> int:
        pipe = self._redis.pipeline()
        pipe.incrby(FAILURES + key, step)
        pipe.expire(FAILURES + key, LOCK_SECONDS, nx=True)
        return pipe.execute()[0]

    def forget_failures(self, key: str) -> None:
        self._redis.delete(FAILURES + key)
