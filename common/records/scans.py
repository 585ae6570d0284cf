"""What the line knows of a scan, from its arrival to its result."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict, Field

from paraph.claims import needed_of
from paraph.common.records.keys import SignerId, decode, encode, signer_of
from paraph.results import Box, Decision, Thresholds

METADATA_PREFIX = "x-amz-meta-"
REPLACEABLE = {Decision.UNKNOWN_SIGNER, Decision.FAILED}


def now() -> datetime:
    return datetime.now(UTC)


def metadata_for(
    signers: Sequence[str], need: str | None, policy: str | None, profile: str | None, household: Sequence[str] = ()
) -> dict[str, str]:
    """What `Upload.of` reads."""
    names = {name: encode(value) for name, value in (("need", need), ("policy", policy), ("profile", profile)) if value}
    lists = {"signers": signers, "household": household}
    return names | {name: ",".join(map(encode, listed)) for name, listed in lists.items() if listed}


def signers_in(listed: str) -> tuple[str, ...]:
    return tuple(filter(None, (decode(name.strip()) for name in listed.split(","))))


@dataclass(frozen=True)
class Part:
    """Where one cheque's front lies in a cash letter."""

    scan_id: str  # of the cheque's picture, whatever is claimed of it
    offset: int
    length: int
    fault: str | None = None  # where this stands for cheques that the letter lacks


class Upload(BaseModel):
    """One version of one object in the bucket `scans`, or one item of it."""

    model_config = ConfigDict(frozen=True)

    key: str
    version: str | None
    etag: str
    signer: SignerId | None
    urgent: bool = False
    received_at: datetime = Field(default_factory=now)
    signers: tuple[SignerId, ...] = ()  # of a joint account
    need: str | None = None  # how many of them: any, all or a number
    policy: str | None = None
    profile: str | None = None
    household: tuple[SignerId, ...] = ()  # other signers at the address
    item: int | None = None
    part: Part | None = None

    @classmethod
    def of(cls, key: str, version: str | None, etag: str, headers: Mapping[str, str]) -> "Upload":
        metadata = {name.lower().removeprefix(METADATA_PREFIX): value for name, value in headers.items()}
        signers = signers_in(metadata.get("signers", ""))
        return cls(
            key=key,
            version=version,
            etag=etag,
            signer=signer_of(key, metadata.get("signer")) or next(iter(signers), None),
            urgent=metadata.get("urgent", "").lower() in ("1", "true", "yes"),
            signers=signers,
            need=metadata.get("need") or None,
            policy=decode(metadata.get("policy", "")) or None,
            profile=decode(metadata.get("profile", "")) or None,
            household=signers_in(metadata.get("household", "")),
        )

    @property
    def claim(self) -> str:
        """All that the sender asked for, as a text that is the same for the same request."""
        household = [sorted(self.members)] if self.members else []
        return json.dumps([self.signer, sorted(self.signers), self.need, self.policy, self.profile, *household])

    @property
    def names(self) -> list[str]:
        """Everyone whom the scan names, each once."""
        return [*dict.fromkeys(filter(None, [self.signer, *self.signers]))]

    @property
    def members(self) -> list[str]:
        """Those of the household who are not meant to sign."""
        return [member for member in dict.fromkeys(self.household) if member not in self.names]

    def needed_of(self, holders: int) -> int | None:
        return needed_of(self.need, holders)


class ScanJob(Upload):
    """An upload in the backlog."""

    is_announced: bool = False  # by the store's event, so the events of earlier specimens have come too
    result_id: str | None = None  # of the result that this run is to replace
    cheques: int = 0  # of a cash letter that has been split, and waits for them


@dataclass(frozen=True)
class Match:
    """One signer of a joint account, and the signature that was taken for theirs."""

    signer: str
    decision: Decision
    score: float | None
    box: Box | None
    template: str | None


class ScanResult(Upload):
    id: str
    decision: Decision
    reason: str
    score: float | None = None
    box: Box | None = None
    method: str | None = None
    template: str | None = None
    model: str | None = None
    thresholds: Thresholds | None = None
    signatures: int = 0
    copy_of: str | None = None
    copied_reference: str | None = None
    signed_by: str | None = None
    matches: tuple[Match, ...] = ()
    awaits: tuple[str, ...] = ()  # the joint signers who had no template
    finished_at: datetime = Field(default_factory=now)

    @property
    def is_final(self) -> bool:
        return self.decision not in REPLACEABLE
