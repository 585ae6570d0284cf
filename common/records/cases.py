"""What waits for a person, and what that person decided."""

from datetime import datetime
from enum import StrEnum
from typing import Literal, TypeAlias

from pydantic import BaseModel, Field, computed_field

from paraph.common.records.batches import Outcome, outcome_of
from paraph.common.records.scans import ScanResult, now
from paraph.common.records.signers import StoredSample
from paraph.enrollment.reports import SampleReport
from paraph.results import Box, Decision

Verdict: TypeAlias = Literal["accept", "reject"]


class Kind(StrEnum):
    DOCUMENT = "document"
    AUDIT = "audit"  # a document that the machine accepted
    SPECIMEN = "specimen"


class Case(BaseModel):
    id: str  # that of its result or its sample
    kind: Kind
    signer: str | None
    since: datetime = Field(default_factory=now)
    result: ScanResult | None = None
    sample: SampleReport | None = None

    @classmethod
    def of(cls, result: ScanResult) -> "Case":
        kind = Kind.AUDIT if result.decision is Decision.ACCEPT else Kind.DOCUMENT
        return cls(id=result.id, kind=kind, signer=result.signer, since=result.received_at, result=result)

    @classmethod
    def of_sample(cls, sample: StoredSample) -> "Case":
        return cls(
            id=sample.id, kind=Kind.SPECIMEN, signer=sample.signer, since=sample.arrived_at, sample=sample.report
        )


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
    box: Box | None = None  # where the reviewer redrew it


class ReviewedResult(ScanResult):
    review: Review | None = None  # the latest

    @computed_field  # type: ignore[prop-decorator]
    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.decision, self.review.decision if self.review else None)
