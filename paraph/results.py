"""The result of a verification, and the types in it."""

from dataclasses import dataclass
from enum import StrEnum


class Decision(StrEnum):
    ACCEPT = "accept"
    REVIEW = "review"
    REJECT = "reject"
    UNSIGNED = "unsigned"
    UNKNOWN_SIGNER = "unknown_signer"
    UNREADABLE = "unreadable"
    FAILED = "failed"


@dataclass(frozen=True)
class Box:
    """A rectangle in a page's own pixels. Pages count from 1."""

    page: int
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Thresholds:
    """Scores under `reject` are rejected, scores over `accept` are accepted, and a person decides the rest."""

    reject: float
    accept: float

    def decide(self, score: float, is_doubtful: bool = False) -> Decision:
        if score > self.accept and not is_doubtful:
            return Decision.ACCEPT
        return Decision.REJECT if score < self.reject else Decision.REVIEW


@dataclass(frozen=True)
class Result:
    decision: Decision
    reason: str
    score: float | None = None  # log10 likelihood ratio of genuine against a skilled forgery
    box: Box | None = None
    method: str | None = None
    template: str | None = None
    model: str | None = None
    thresholds: Thresholds | None = None
    signatures: int = 0  # how many were found, and tried
    copy_of: str | None = None  # "reference", or on the line the id of an earlier result
    copied_reference: str | None = None  # the name of that reference
    signed_by: str | None = None  # the member of the household whose signature it seems to be
