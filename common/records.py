"""What the line knows of a scan, from its arrival to its result."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict, Field

from common.keys import signer_of
from paraph.results import Box, Decision, Thresholds

METADATA_PREFIX = "x-amz-meta-"
REPLACEABLE = {Decision.UNKNOWN_SIGNER, Decision.FAILED}


def now() -> datetime:
    return datetime.now(UTC)


class Upload(BaseModel):
    """One version of one object in the bucket `scans`."""

    model_config = ConfigDict(frozen=True)

    key: str
    version: str | None
    etag: str
    signer: str | None
    urgent: bool = False
    received_at: datetime = Field(default_factory=now)

    @classmethod
    def of(cls, key: str, version: str | None, etag: str, headers: Mapping[str, str]) -> "Upload":
        metadata = {name.lower(): value for name, value in headers.items()}
        signer = signer_of(key, metadata.get(f"{METADATA_PREFIX}signer"))
        urgent = metadata.get(f"{METADATA_PREFIX}urgent", "").lower() in ("1", "true", "yes")
        return cls(key=key, version=version, etag=etag, signer=signer, urgent=urgent)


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
    finished_at: datetime = Field(default_factory=now)

    @property
    def is_final(self) -> bool:
        return self.decision not in REPLACEABLE

    @property
    def upload(self) -> Upload:
        return Upload(**{name: getattr(self, name) for name in Upload.model_fields})


@dataclass(frozen=True)
class Selection:
    """A filter on results. None stands for any."""

    signer: str | None = None
    decision: Decision | None = None

    def holds(self, result: ScanResult) -> bool:
        return self.signer in (None, result.signer) and self.decision in (None, result.decision)
