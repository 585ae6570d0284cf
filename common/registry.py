"""Named records that administrators keep: accounts, tokens, policies. Redis serves them, and the bucket keeps them."""

from typing import Any, Generic, TypeVar

from pydantic import BaseModel
from redis import Redis

from common.buckets import RESULTS, Buckets
from common.keys import decode_signer, encode_signer

Record = TypeVar("Record", bound=BaseModel)

LOADED = "/loaded"  # a field that vanishes with the rest when Redis is emptied, and that no encoded name can be


class Registry(Generic[Record]):
    def __init__(self, redis: Redis, buckets: Buckets, name: str, kind: type[Record]) -> None:
        self._redis, self._buckets, self._kind = redis, buckets, kind
        self._hash, self._prefix = f"paraph:registry:{name}", f"registry/{name}/"

    def get(self, name: str) -> Record | None:
        fields: Any = self._redis.hmget(self._hash, [encode_signer(name), LOADED])
        if not any(fields):
            return self.all().get(name)
        return self._kind.model_validate_json(fields[0]) if fields[0] else None

    def all(self) -> dict[str, Record]:
        while LOADED not in (stored := self._stored()):
            self._load()
        del stored[LOADED]
        return {decode_signer(name): self._kind.model_validate_json(stored[name]) for name in sorted(stored)}

    def put(self, name: str, record: Record) -> None:
        self._buckets.put(RESULTS, self._prefix + encode_signer(name), record.model_dump_json().encode())
        self._redis.hset(self._hash, encode_signer(name), record.model_dump_json())

    def remove(self, name: str) -> None:
        self._buckets.delete(RESULTS, self._prefix + encode_signer(name))
        self._redis.hdel(self._hash, encode_signer(name))

    def _stored(self) -> Any:
        return self._redis.hgetall(self._hash)

    def _load(self) -> None:
        for entry in self._buckets.entries(RESULTS, self._prefix):
            if content := self._buckets.get(RESULTS, entry.key):
                self._redis.hsetnx(self._hash, entry.key.removeprefix(self._prefix), content.decode())
        self._redis.hset(self._hash, LOADED, "yes")
