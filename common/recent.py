"""The results that Redis serves: a stream in finishing order, with one entry for each scan."""

from collections.abc import Sequence
from typing import Any

from redis import Redis

from common.ledger import Placed, Position
from common.records import ScanResult, Selection
from common.volume import KEPT_SECONDS, hour_key
from paraph.results import Decision

STREAM, POSITIONS, OPEN, COUNTS = (f"paraph:results:{part}" for part in ("stream", "positions", "open", "counts"))

INDEX = "paraph:results:by:"  # sorted sets of positions, for each decision and each signer
PUBLISH = """
local stream, positions, open, counts, hour = unpack(KEYS)
local id, json, decision, is_final, index, kept_seconds = unpack(ARGV)
local function in_indexes(command, position, decided)
  local member = string.format('%015.0f-%06.0f', position:match('(%d+)-(%d+)'))
  for _, key in ipairs({index .. decided, unpack(KEYS, 6)}) do
    if command == 'ZADD' then redis.call(command, key, 0, member) else redis.call(command, key, member) end
  end
end
local old, was_open = redis.call('HGET', positions, id), redis.call('HGET', open, id)
if old and (not was_open or redis.call('XRANGE', stream, old, old)[1][2][2] == json) then
  if was_open or is_final == '1' then in_indexes('ZADD', old, decision) end
  return 0
end
if old then
  redis.call('XDEL', stream, old)
  redis.call('HDEL', open, id)
  redis.call('HINCRBY', counts, was_open, -1)
  in_indexes('ZREM', old, was_open)
end
local position = redis.call('XADD', stream, '*', 'json', json)
redis.call('HSET', positions, id, position)
in_indexes('ZADD', position, decision)
redis.call('HINCRBY', counts, decision, 1)
redis.call('HINCRBY', hour, decision, 1)
redis.call('EXPIRE', hour, kept_seconds, 'NX')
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
        keys = [STREAM, POSITIONS, OPEN, COUNTS, hour_key(result.finished_at.timestamp()), *map(_index, result.names)]
        values = [result.id, result.model_dump_json(), result.decision.value, int(result.is_final), INDEX, KEPT_SECONDS]
        return bool(self._publish(keys, values) == REPLACED)

    def get(self, scan_id: str) -> ScanResult | None:
        position: Any = self._redis.hget(POSITIONS, scan_id)
        found = _placed(self._redis.xrange(STREAM, position, position)) if position else []
        return found[0][1] if found else None

    def between(self, after: Position, until: Position | None, count: int) -> list[Placed]:
        return _placed(self._redis.xrange(STREAM, f"({after}", str(until or "+"), count))

    def among(self, selection: Selection, after: Position, count: int) -> list[Placed]:
        """All that the selection holds, and where it names both a signer and a decision, some more."""
        if selection == Selection():
            return self.between(after, None, count)
        positions: Any = self._redis.zrangebylex(_index_for(selection), f"({after}", "+", 0, count)
        found = self._at(positions)
        # One that was replaced or archived meanwhile must not make the page look like the last.
        if 0 < len(positions) == count > len(found):
            found += self.among(selection, Position.parse(positions[-1]), count - len(found))
        return found

    def newest(self, selection: Selection, count: int) -> list[ScanResult]:
        if selection == Selection():
            found = _placed(self._redis.xrevrange(STREAM, count=count))
        else:
            found = self._at(self._redis.zrevrangebylex(_index_for(selection), "+", "-", 0, 10 * count))
        return [result for _, result in found if selection.holds(result)][:count]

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
        for position, result in results:
            for index in (INDEX + result.decision, *map(_index, result.names)):
                pipe.zrem(index, str(position))
        pipe.execute()

    def _at(self, positions: Any) -> list[Placed]:
        pipe = self._redis.pipeline(transaction=False)
        for position in positions:
            pipe.xrange(STREAM, position, position)
        return _placed([entry for entries in pipe.execute() for entry in entries])


def _index_for(selection: Selection) -> str:
    return INDEX + str(selection.decision) if selection.signer is None else _index(selection.signer)


def _index(signer: str) -> str:
    return f"{INDEX}signer:{signer}"


def _placed(entries: Any) -> list[Placed]:
    return [(Position.parse(position), ScanResult.model_validate_json(entry["json"])) for position, entry in entries]
