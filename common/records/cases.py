"""What waits for a person, and what that person decided."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from paraph.common.records.accounts import User
from paraph.common.records.batches import Outcome, outcome_of
from paraph.common.records.scans import ScanResult, now
from paraph.common.records.signers import StoredSample
from paraph.enrollment.reports import SampleReport
from paraph.results import Box, Decision, Result

type Verdict = Literal["accept", "reject"]
PENDING = "pending"


class Kind(StrEnum):
    DOCUMENT = "document"
    AUDIT = "audit"  # an accept that was drawn by chance
    SPECIMEN = "specimen"


class Case(BaseModel):
    id: str  # that of its result or its sample
    kind: Kind
    signer: str | None
    since: datetime = Field(default_factory=now)
    result: ScanResult | None = None
    sample: SampleReport | None = None

    @classmethod
    def of(cls, result: ScanResult) -> Case:
        kind = Kind.AUDIT if result.audit else Kind.DOCUMENT
        return cls(id=result.id, kind=kind, signer=result.signer, since=result.received_at, result=result)

    @classmethod
    def of_sample(cls, sample: StoredSample) -> Case:
        return cls(
            id=sample.id, kind=Kind.SPECIMEN, signer=sample.signer, since=sample.arrived_at, sample=sample.report
        )


@dataclass(frozen=True)
class Desk:
    """Where a reviewer works: one open page, or one program. It is the desk that holds a case, and not the name."""

    reviewer: str
    id: str = ""  # made up by the page
    session: str = ""  # the same for all the pages of one login

    @classmethod
    def of(cls, user: User, desk_id: str = "") -> Desk:
        return cls(user.name, desk_id, hashlib.sha256(user.csrf.encode()).hexdigest())


class Seen(BaseModel, extra="forbid"):
    """How a case stood when it was shown. A decision is refused if that no longer holds."""

    revision: int = Field(ge=0, description="Of its latest review, or 0.")
    machine_decision: str | None = None
    references: list[str] = Field([], max_length=1000, description="The ids of the samples that were shown.")
    template: str | None = Field(None, description="By which a redrawn box was scored.")


@dataclass(frozen=True)
class Ruling:
    """What a person asks to have recorded."""

    decision: Verdict
    desk: Desk
    note: str = ""
    reason_code: str | None = None
    signer: str | None = None  # the holder whose signature they looked at
    box: Box | None = None
    redrawn: Result | None = None  # what the machine makes of that box, if it is not its own
    seen: Seen | None = None
    corrects: bool = False  # without this or `seen`, a case that has been decided is refused
    request_id: str | None = None


class Review(BaseModel):
    """It is never changed. A correction is another review, with the next revision."""

    id: str
    revision: int = 1
    kind: Kind
    key: str  # of the scan, or the specimen's name
    signer: str | None
    machine_decision: str
    machine_score: float | None
    decision: Verdict
    reviewer: str
    decided_at: datetime = Field(default_factory=now)
    note: str = ""
    box: Box | None = None  # around the signature that the reviewer looked at
    pending: bool = False  # it counts for nothing until a second person has decided
    reason_code: str | None = None
    reason: str | None = None  # the code's text at that time
    kept: bool = False  # the signature became a reference
    redrawn_decision: Decision | None = None  # the machine's, on a box that the reviewer drew
    redrawn_score: float | None = None
    request_id: str | None = None  # the sender's own, by which a request that comes twice is known

    @property
    def standing(self) -> str:
        return PENDING if self.pending else self.decision


class ReviewedResult(ScanResult):
    review: Review | None = None  # the latest

    @computed_field  # type: ignore[prop-decorator]
    @property
    def outcome(self) -> Outcome:
        if self.part and self.part.missing:
            return Outcome.REFER  # nobody can pay or return cheques that never came
        return outcome_of(self.decision, self.review.standing if self.review else None)
