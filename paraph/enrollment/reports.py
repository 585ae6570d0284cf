"""What became of each sample of an enrolment."""

from dataclasses import dataclass
from enum import StrEnum

from paraph.packing import packable


class Status(StrEnum):
    USED = "used"
    SUPERSEDED = "superseded"  # it fits, but newer samples count instead
    DUPLICATE = "duplicate"
    BLANK = "blank"
    UNREADABLE = "unreadable"
    STRANGER = "stranger"  # in a first enrolment, plainly by someone else than the others
    HELD = "held"  # it does not fit the existing references, and waits for a person
    RETIRED = "retired"  # a person has taken it out


ADMITTED = (Status.USED, Status.SUPERSEDED)


@packable("sample")
@dataclass(frozen=True)
class SampleReport:
    """What became of one sample at enrolment."""

    name: str
    status: str  # one of `Status`
    fit: float | None = None  # its score against the other samples
    note: str = ""
