"""The results that Redis serves: a stream in finishing order, with one entry for each scan."""

from collections.abc import Sequence
from typing import Any

from redis import Redis

from common.ledger import Placed, Position
from common.records import ScanResult
from paraph.results import Decision

STREAM, POSITIONS, OPEN, COUNTS = (f"paraph:results:{part}" for part in ("stream", "positions", "open", "counts"))

PUBLISH = """
local stream, positions, open, counts = unpack(KEYS)
local id, json, decision, is_final = unpack(ARGV)
local old, was_open = redis.call('HGET', positions, id), redis.call('HGET', open, id)
if old and not was_open then return 0 end
if old then
  if redis.call('XRANGE', stream, old, old)[1][2][2] == json then return 0 end
  redis.call('XDEL', stream, old)
  redis.call('HDEL', open, id)
  redis.call('HINCRBY', counts, was_open, -1)
end
redis.call('HSET', positions, id, redis.call('XADD', stream, '*', 'json', json))
redis.call('HINCRBY', counts, decision, 1)
if is_final == '0' then redis.call('HSET', open, id, decision) end
return old and 2 or 1
"""
REPLACED = 2


class RecentResults:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._publish = redis.register_script(PUBLISH)

    def publish(self, result: ScanResult) -> bool:
        """Never replaces a final result. True where it replaced another."""
        values = [result.id, result.model_dump_json(), result.decision.value, int(result.is_final)]
        return bool(self._publish([STREAM, POSITIONS, OPEN, COUNTS], values) == REPLACED)

    def get(self, scan_id: str) -> ScanResult | None:
        position: Any = self._redis.hget(POSITIONS, scan_id)
        found = _placed(self._redis.xrange(STREAM, position, position)) if position else []
        return found[0][1] if found else None

    def between(self, after: Position, until: Position | None, count: int) -> list[Placed]:
        return _placed(self._redis.xrange(STREAM, f"({after}", str(until or "+"), count))

    def open_ids(self, decision: Decision) -> list[str]:
        return [str(scan_id) for scan_id, decided in self._redis.hscan_iter(OPEN, count=1000) if decided == decision]

    def counts(self) -> dict[Decision, int]:
        """Since Redis was last empty."""
        counted: Any = self._redis.hgetall(COUNTS)
        return {decision: int(counted.get(decision, 0)) for decision in Decision}

    def drop(self, results: Sequence[Placed]) -> None:
        pipe = self._redis.pipeline()
        pipe.xdel(STREAM, *(str(position) for position, _ in results))
        pipe.hdel(POSITIONS, *(result.id for _, result in results))
        pipe.execute()


def _placed(entries: Any) -> list[Placed]:
    return [(Position.parse(position), ScanResult.model_validate_json(entry["json"])) for position, entry in entries]
