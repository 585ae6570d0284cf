"""A batch is a cash letter, a manifest, or the scans with one `batch` name. Each of its items has one outcome."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel

from paraph.results import Decision


class Outcome(StrEnum):
    PAY = "pay"
    REFER = "refer"
    RETURN = "return"


def outcome_of(machine: str | None, person: str | None) -> Outcome:
    """A person's word goes before the machine's, and only a person returns an item."""
    if (person or machine) == Decision.ACCEPT:
        return Outcome.PAY
    return Outcome.RETURN if person == Decision.REJECT else Outcome.REFER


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

    def __add__(self, other: "Tally") -> "Tally":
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
