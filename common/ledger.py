"""Results that have left Redis, in the order in which they finished: segments of JSON lines in the bucket."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from common.buckets import RESULTS, Buckets
from common.records import ScanResult

PREFIX = "ledger/"


@dataclass(frozen=True, order=True)
class Position:
    """A place in the order of results: an id in a Redis stream."""

    milliseconds: int = 0
    sequence: int = 0

    @classmethod
    def parse(cls, text: str) -> "Position":
        milliseconds, sequence = text.split("-")
        return cls(int(milliseconds), int(sequence))

    def __str__(self) -> str:
        return f"{self.milliseconds:015}-{self.sequence:06}"


Placed = tuple[Position, ScanResult]


class Ledger:
    def __init__(self, buckets: Buckets) -> None:
        self._buckets = buckets

    def append(self, results: Sequence[Placed]) -> None:
        """A segment is named by its last position, so writing it twice does no harm."""
        lines = "".join(f"{position} {result.model_dump_json()}\n" for position, result in results)
        self._buckets.put(RESULTS, f"{PREFIX}{results[-1][0]}", lines.encode())

    def after(self, start: Position) -> Iterator[Placed]:
        for segment in self._buckets.entries(RESULTS, PREFIX, after=f"{PREFIX}{start}"):
            for line in (self._buckets.get(RESULTS, segment.key) or b"").splitlines():
                place, _, result = line.partition(b" ")
                if (position := Position.parse(place.decode())) > start:
                    yield position, ScanResult.model_validate_json(result)
