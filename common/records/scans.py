"""What the line knows of a scan, from its arrival to its result."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from pydantic import BaseModel, ConfigDict, Field

from paraph.amounts import amount_in
from paraph.claims import needed_of
from paraph.common.records.keys import SignerId, composed, decode, encode, signer_of
from paraph.common.records.mandates import AppliedTier
from paraph.micr import Account, Reading, Rule, readings_of
from paraph.results import Box, Decision, Thresholds

METADATA_PREFIX = "x-amz-meta-"
REPLACEABLE = {Decision.UNKNOWN_SIGNER, Decision.FAILED}
TEXT_METADATA = ("policy", "profile", "batch", "routing", "account", "serial", "sequence")
PRESENTED_TWICE = "Presented twice: an earlier item has this account and the serial {}."
ILLEGIBLE_SERIAL = "The serial is illegible, so the cheque may have been paid already."


def now() -> datetime:
    return datetime.now(UTC)


def metadata_for(
    signers: Sequence[str],
    need: str | None,
    policy: str | None,
    profile: str | None,
    household: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    **texts: str | None,
) -> dict[str, str]:
    """What `Upload.of` reads. `texts` are the batch and a cheque's fields, as they were typed."""
    texts |= {"need": need, "policy": policy, "profile": profile}
    metadata = {name.replace("_", "-"): encode(text or "") for name, text in texts.items()}
    metadata |= {"signers": ",".join(map(encode, signers)), "household": ",".join(map(encode, household))}
    metadata["columns"] = urlencode(columns or {}, quote_via=quote)
    return {name: text for name, text in metadata.items() if text}


def signers_in(listed: str) -> tuple[str, ...]:
    return tuple(filter(None, (decode(name.strip()) for name in listed.split(","))))


def listing_of(signers: Sequence[str]) -> str:
    """What `signers_in` reads, with no more encoding than it must have."""
    return ", ".join(name.replace("%", "%25").replace(",", "%2C") for name in signers)


@dataclass(frozen=True)
class Part:
    """Where one cheque's front lies in a cash letter, and what the letter says of it."""

    scan_id: str  # of the cheque's picture, whatever is claimed of it
    offset: int
    length: int
    fault: str | None = None  # where this stands for cheques that the letter lacks
    missing: int = 0  # how many those are
    imbalance: str | None = None  # where the control records disagree with the cheques around this one
    remark: str | None = None  # on the file as a whole
    on_us: str | None = None
    auxiliary_on_us: str = ""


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
    batch: str | None = None
    batch_size: int | None = Field(None, exclude=True)  # in files, as the sender declared it
    columns: dict[str, str] = {}  # carried from a manifest
    routing: str | None = None
    account: str | None = None
    serial: str | None = None
    amount: Decimal | None = None
    sequence: str | None = None
    item: int | None = None
    part: Part | None = None
    # Intake finds these out.
    mandate: AppliedTier | None = None
    presented_before: str | None = None  # the id of the first result with this account and serial
    doubt: str | None = None  # why a person must see the cheque, whoever signed it

    @classmethod
    def of(cls, key: str, version: str | None, etag: str, headers: Mapping[str, str]) -> Upload:
        metadata = {name.lower().removeprefix(METADATA_PREFIX): value for name, value in headers.items()}
        signers, size = signers_in(metadata.get("signers", "")), metadata.get("batch-size", "")
        texts: dict[str, Any] = {
            name: composed(decode(metadata.get(name, ""))).strip() or None for name in TEXT_METADATA
        }
        with suppress(ValueError):  # an unknown amount takes the strictest tier
            texts["amount"] = amount_in(decode(metadata.get("amount", "")))
        return cls(
            key=key,
            version=version,
            etag=etag,
            signer=signer_of(key, metadata.get("signer")) or next(iter(signers), None),
            urgent=metadata.get("urgent", "").lower() in ("1", "true", "yes"),
            signers=signers,
            need=metadata.get("need") or None,
            household=signers_in(metadata.get("household", "")),
            batch_size=int(size) if size.isdecimal() and len(size) < 10 else None,
            columns=dict(parse_qsl(metadata.get("columns", ""), keep_blank_values=True)),
            **texts,
        )

    @property
    def claim(self) -> str:
        """All that the sender asked for, as a text that is the same for the same request."""
        rules = [self.signer, sorted(self.signers), self.need, self.policy, self.profile]
        cheque = [self.routing, self.account, self.serial, self.amount, self.sequence]
        more = [sorted(self.members), self.batch, self.columns, *cheque]
        return json.dumps(rules + (more if any(more) else []), default=str, sort_keys=True)

    @property
    def names(self) -> list[str]:
        """Everyone whom the scan or its mandate names, each once."""
        holders = self.mandate.holders if self.mandate else ()
        return [*dict.fromkeys(filter(None, [self.signer, *self.signers, *holders]))]

    @property
    def is_joint(self) -> bool:
        """Whether it has holders of its own, so that `signer` may be a mere account."""
        return bool(self.signers or self.mandate)

    @property
    def policies(self) -> list[str]:
        """The scan's own and its mandate's. Both apply."""
        return [*dict.fromkeys(filter(None, [self.policy, self.mandate.policy if self.mandate else None]))]

    @property
    def members(self) -> list[str]:
        """Those of the household who are not meant to sign."""
        return [member for member in dict.fromkeys(self.household) if member not in self.names]

    def needed_of(self, holders: int) -> int | None:
        """The sender can ask for more than a mandate does, and never for fewer."""
        if not self.mandate:
            return needed_of(self.need, holders)
        asked = needed_of(self.need, len(self.signers) or holders) if self.need or self.signers else None
        return min(max(self.mandate.need, asked or 0), holders)

    @property
    def is_cheque(self) -> bool:
        return bool(self.account) or (self.part is not None and self.part.on_us is not None)

    def readings(self, rule: Rule | None = None) -> list[Reading]:
        """What its account and serial may be, the usual reading first."""
        if self.part and self.part.on_us is not None:
            return readings_of(self.part.on_us, self.part.auxiliary_on_us, rule)
        return [Reading(self.account, self.serial or "")] if self.account else []

    @property
    def accounts(self) -> set[Account]:
        """Every one that it may be drawn on."""
        numbers = [self.account, *(reading.account for reading in self.readings())]
        return {Account.named(number, self.routing) for number in numbers if number}

    @property
    def doubts(self) -> list[str]:
        """All the reasons for which a person must see the cheque, whoever signed it."""
        doubts = (
            PRESENTED_TWICE.format(self.serial) if self.presented_before else None,
            ILLEGIBLE_SERIAL if "*" in (self.serial or "") else None,
            self.doubt,
            self.part.imbalance if self.part else None,
        )
        return [doubt for doubt in doubts if doubt]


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
    audit: bool = False  # an accept that was drawn by chance, for a person to check
    finished_at: datetime = Field(default_factory=now)

    @property
    def is_final(self) -> bool:
        return self.decision not in REPLACEABLE

    def match_of(self, holder: str) -> Match:
        """What the machine found for one of the holders."""
        if not self.matches:
            return Match(holder, self.decision, self.score, self.box, self.template)
        lack = Decision.UNKNOWN_SIGNER if holder in self.awaits else Decision.UNSIGNED
        return next((match for match in self.matches if match.signer == holder), Match(holder, lack, None, None, None))
