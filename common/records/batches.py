"""A batch is a cash letter, a manifest, or the scans with one `batch` name. Each of its items has one outcome."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel

from paraph.common.records.scans import Upload
from paraph.results import Decision

LONGEST_NAME, MOST_FILES = 1000, 10**9


class Outcome(StrEnum):
    PAY = "pay"
    REFER = "refer"
    RETURN = "return"


def outcome_of(machine: str | None, person: str | None) -> Outcome:
    """A person's word goes before the machine's, and only a person returns an item."""
    if (person or machine) == Decision.ACCEPT:
        return Outcome.PAY
    return Outcome.RETURN if person == Decision.REJECT else Outcome.REFER


class State(StrEnum):
    """Each of a batch's items is in exactly one. All but the first two have the outcome `refer`."""

    PAY = "pay"
    RETURNED = "returned"
    WAITING = "waiting"
    IN_PROGRESS = "in_progress"
    MISSING = "missing"


STATES = {
    State.PAY: "Pay",
    State.RETURNED: "Return",
    State.WAITING: "Waiting for a person",
    State.IN_PROGRESS: "In progress",
    State.MISSING: "Missing",
}
FINISHED = (State.PAY, State.RETURNED, State.WAITING)


class Unfinished(Upload):
    """An item that has no result yet."""

    decision: None = None
    reason: str = "It has not been checked yet."
    outcome: Outcome = Outcome.REFER


@dataclass(frozen=True)
class Unsent:
    """A manifest's row that never became a scan. Its batch lists it all the same."""

    file: str
    signer: str | None
    reason: str
    metadata: Mapping[str, str]  # as far as the row could be read


class Tally(BaseModel, frozen=True):
    count: int = 0
    amount: Decimal = Decimal("0.00")
    without_amount: int = 0  # how many of them have none

    def __add__(self, other: Tally) -> Tally:
        return Tally(**{name: value + getattr(other, name) for name, value in self})


class Batch(BaseModel):
    """Expected is finished, in progress and missing together. Finished is pay, return and waiting together."""

    name: str
    opened_at: datetime
    is_complete: bool  # nothing more is to come from the machine
    expected: Tally
    finished: Tally
    pay: Tally
    returned: Tally
    waiting: Tally  # for a person
    in_progress: Tally
    missing: Tally  # declared and not arrived, lacking from a cash letter, or a manifest's bad rows
    problems: list[str]  # with the deliveries, the first few

    @property
    def progress(self) -> str:
        if not self.is_complete:
            return "not complete"
        return f"done, but {self.missing.count:,} missing" if self.missing.count else "complete"

    @property
    def has_amounts(self) -> bool:
        return self.expected.without_amount < self.expected.count

    @property
    def rows(self) -> list[tuple[int, str, str, Tally]]:
        """Each sum above its parts, with its depth, its name and its label."""
        parts = [(1 + (state in FINISHED), state, label, getattr(self, state)) for state, label in STATES.items()]
        return [(0, "expected", "Expected", self.expected), (1, "finished", "Finished", self.finished), *parts]
