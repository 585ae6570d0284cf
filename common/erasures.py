"""Erases a signer: the specimens in every version, and all that was derived from them."""

import json

from redis import Redis

from common.buckets import ENROLLMENTS, TEMPLATES, Buckets
from common.enrollments import Enrollments
from common.history import History
from common.ids import Ids
from common.records import now
from common.templates import TemplateStore

RECENT = "paraph:erased:"
RECENT_SECONDS = 24 * 3600


class Erasures:
    """A tombstone, under the signer's opaque id, tells the work in flight to take back what it writes."""

    def __init__(self, redis: Redis, buckets: Buckets, ids: Ids, enrollments: Enrollments) -> None:
        self._redis, self._buckets, self._ids, self._enrollments = redis, buckets, ids, enrollments
        self._templates, self._history = TemplateStore(buckets), History(buckets)

    def erase(self, signer: str, by: str) -> None:
        tombstone = json.dumps({"erased_by": by, "erased_at": now().isoformat()})
        self._buckets.put(TEMPLATES, self._tombstone_key(signer), tombstone.encode())
        self._redis.set(RECENT + self._ids.signer(signer), 1, ex=RECENT_SECONDS)
        for entry in self._enrollments.listing(self._enrollments.last(signer)):
            self._buckets.delete(ENROLLMENTS, entry.key, entry.version or "null")
        self.remove_derived(signer)

    def remove_derived(self, signer: str) -> None:
        self._templates.remove(signer)
        self._history.forget(signer)
        self._enrollments.forget(signer)

    def has_tombstone(self, signer: str) -> bool:
        return self._buckets.get(TEMPLATES, self._tombstone_key(signer)) is not None

    def overtook(self, signer: str) -> bool:
        """For a chain at its end: whether the signer was erased meanwhile. Its imprint is then taken back."""
        if not self._redis.exists(RECENT + self._ids.signer(signer)) or self._templates.exists(signer):
            return False
        self._history.forget(signer)
        return True

    def _tombstone_key(self, signer: str) -> str:
        return f"erased/{self._ids.signer(signer)}.json"
