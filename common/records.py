"""What the line knows of a scan, from its arrival to its result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict, Field

from common.keys import decode_signer, encode_signer, signer_of
from paraph.results import Box, Decision, Thresholds

METADATA_PREFIX = "x-amz-meta-"
REPLACEABLE = {Decision.UNKNOWN_SIGNER, Decision.FAILED}


def now() -> datetime:
    return datetime.now(UTC)


def metadata_for(signers: Sequence[str], need: str | None, policy: str | None, profile: str | None) -> dict[str, str]:
    """What `Upload.of` reads."""
    names = {
        name: encode_signer(value)
        for name, value in (("need", need), ("policy", policy), ("profile", profile))
        if value
    }
    return names | ({"signers": ",".join(map(encode_signer, signers))} if signers else {})


@dataclass(frozen=True)
class Part:
    """Where one cheque's front lies in a cash letter."""

    scan_id: str
    offset: int
    length: int


class Upload(BaseModel):
    """One version of one object in the bucket `scans`, or one item of it."""

    model_config = ConfigDict(frozen=True)

    key: str
    version: str | None
    etag: str
    signer: str | None
    urgent: bool = False
    received_at: datetime = Field(default_factory=now)
    signers: tuple[str, ...] = ()  # of a joint account
    need: str | None = None  # how many of them: any, all or a number
    policy: str | None = None
    profile: str | None = None
    item: int | None = None
    part: Part | None = None

    @classmethod
    def of(cls, key: str, version: str | None, etag: str, headers: Mapping[str, str]) -> "Upload":
        metadata = {name.lower().removeprefix(METADATA_PREFIX): value for name, value in headers.items()}
        named = (decode_signer(name.strip()) for name in metadata.get("signers", "").split(","))
        signers = tuple(dict.fromkeys(filter(None, named)))
        policy, profile = (decode_signer(metadata.get(name, "")) or None for name in ("policy", "profile"))
        return cls(
            key=key,
            version=version,
            etag=etag,
            signer=signer_of(key, metadata.get("signer")) or next(iter(signers), None),
            urgent=metadata.get("urgent", "").lower() in ("1", "true", "yes"),
            signers=signers,
            need=metadata.get("need") or None,
            policy=policy,
            profile=profile,
        )

    @property
    def claimed(self) -> tuple[str, ...]:
        """Whose templates decide."""
        return self.signers or ((self.signer,) if self.signer else ())

    @property
    def needed(self) -> int | None:
        """None where `need` makes no sense."""
        counts = {str(count): count for count in range(1, len(self.claimed) + 1)}
        return (counts | {"any": 1, "all": len(self.claimed)}).get((self.need or "all").strip().lower())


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
    matches: tuple[Match, ...] = ()
    awaits: tuple[str, ...] = ()  # the joint signers who had no template
    finished_at: datetime = Field(default_factory=now)

    @property
    def is_final(self) -> bool:
        return self.decision not in REPLACEABLE

    @property
    def upload(self) -> Upload:
        return Upload(**{name: getattr(self, name) for name in Upload.model_fields})

    @property
    def names(self) -> set[str]:
        return {*self.signers, *filter(None, [self.signer])}


@dataclass(frozen=True)
class Selection:
    """A filter on results. None stands for any."""

    signer: str | None = None
    decision: Decision | None = None

    def holds(self, result: ScanResult) -> bool:
        return self.signer in (None, *result.names) and self.decision in (None, result.decision)
