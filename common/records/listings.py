"""How results are filtered and paged."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum

from paraph.results import Decision

PAGE = 1000
CURSOR_PATTERN = r"^[0-9]{1,15}-[0-9]{1,6}$"
FIRST_DAY, LAST_DAY = date(1970, 1, 2), date(9999, 1, 1)
LAST_POSITION = 2**63 - 1


class Person(StrEnum):
    """What people have made of a result, by its latest review."""

    ACCEPT = "accept"
    REJECT = "reject"
    PENDING = "pending"  # rejected by one person, where a second must agree
    WAITING = "waiting"  # at the review desk
    NONE = "none"  # nobody has decided it, whether it waits or not


@dataclass(frozen=True)
class Selection:
    """A filter on results. None stands for any."""

    signer: str | None = None
    decision: Decision | None = None
    file_name: str | None = None
    day: date | None = None  # on which it finished, in UTC
    batch: str | None = None
    since: date | None = None  # the first and the last of such days
    until: date | None = None
    text: str | None = None  # words that are each part of a name, the key, the account or the serial number
    person: Person | None = None

    @property
    def period(self) -> tuple[datetime, datetime] | None:
        if not (self.day or self.since or self.until):
            return None
        first = max(filter(None, (self.day, self.since, FIRST_DAY)))
        last = min(filter(None, (self.day, self.until, LAST_DAY)))
        return _start_of(first), _start_of(last) + timedelta(days=1)


def _start_of(day: date) -> datetime:
    return datetime.combine(min(max(day, FIRST_DAY), LAST_DAY), time(), UTC)


def cursor_at(position: int) -> str:
    """Writes a position, which is a result's place in the order of finishing, as the cursor that the API shows."""
    return "{:015}-{:06}".format(*divmod(position, 10**6))


def position_of(cursor: str) -> int:
    high, low = map(int, cursor.split("-"))
    return min(high * 10**6 + low, LAST_POSITION)
