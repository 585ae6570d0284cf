"""What became of each sample of an enrolment."""

from dataclasses import dataclass
from enum import StrEnum

from paraph.packing import packable


class Status(StrEnum):
    USED = "used"
    SUPERSEDED = "superseded"  # fits, but newer ones count instead
    DUPLICATE = "duplicate"
    BLANK = "blank"
    UNREADABLE = "unreadable"
    STRANGER = "stranger"  # plainly someone else's, in a first enrolment
    HELD = "held"  # does not fit the established samples, and waits for a person
    RETIRED = "retired"  # by a person


ADMITTED = (Status.USED, Status.SUPERSEDED)


@packable("sample")
@dataclass(frozen=True)
class SampleReport:
    """What became of one sample at enrolment."""

    name: str
    status: str  # a Status
    fit: float | None = None  # its score against the other samples
    note: str = ""
