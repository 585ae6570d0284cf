"""How results are filtered and paged."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from paraph.results import Decision

PAGE = 1000
CURSOR_PATTERN = r"^[0-9]{1,15}-[0-9]{1,6}$"
LAST_POSITION = 2**63 - 1


@dataclass(frozen=True)
class Selection:
    """A filter on results. None stands for any."""

    signer: str | None = None
    decision: Decision | None = None
    file_name: str | None = None
    day: date | None = None  # on which it finished, in UTC
    batch: str | None = None

    @property
    def period(self) -> tuple[datetime, datetime] | None:
        if self.day is None:
            return None
        start = datetime.combine(min(max(self.day, date(1970, 1, 2)), date(9999, 1, 1)), time(), UTC)
        return start, start + timedelta(days=1)


def cursor_at(position: int) -> str:
    """A position is a result's place in the order of finishing."""
    return "{:015}-{:06}".format(*divmod(position, 10**6))


def position_of(cursor: str) -> int:
    high, low = map(int, cursor.split("-"))
    return min(high * 10**6 + low, LAST_POSITION)
