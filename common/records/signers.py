"""A signer, and the samples that they gave."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from paraph.common.records.keys import file_name_in
from paraph.common.records.scans import now
from paraph.enrollment.reports import ADMITTED, SampleReport, Status

# A key and its version or content, the number among the file's samples, and the file from which a cutout was taken.
SAMPLE_NAME = re.compile(r"(?P<key>.+?/.+?)@[\w.+/=-]+(?: #(?P<number>\d+))?(?: from (?P<card>.+))?", re.DOTALL)
MADE_UP_NAMES = {r"capture-pad-[\d-]+\.json": "Capture pad", r"\d{4}-\d\d-\d\d-\d{6}-[0-9a-f]+": "Unnamed file"}
KEPT_FROM = "kept from {}, review"  # begins the name of a sample that a reviewer kept from that case


@dataclass(frozen=True)
class Signer:
    name: str
    revision: str = ""  # changes with every write, so that work which began earlier can tell
    is_stale: bool = False  # specimens or rulings wait to be learned, and the signer's scans wait for that
    changed_at: datetime = field(default_factory=now)
    is_established: bool = False  # has had references, so every new hand waits for a person
    is_disputed: bool = False  # stays so until a person starts afresh
    is_being_erased: bool = False
    template: str | None = None  # its id
    is_copied: bool = False  # the template was put in the bucket, and not learned here
    basis: str = ""  # the digest of the samples behind the template
    warnings: list[str] = field(default_factory=list)
    problem: str | None = None  # why there is no template, or no newer one
    has_failed: bool = False  # the last learning was given up
    model: str = ""  # the fingerprint of the model with which the stored template was last brought up to date

    @property
    def is_known(self) -> bool:
        return bool(self.revision)


class Origin(StrEnum):
    BUCKET = "bucket"
    TEMPLATE = "template"  # a reference inside a template that was copied in
    DESK = "desk"  # a document's signature that a reviewer kept


@dataclass(frozen=True)
class StoredSample:
    id: str  # also its case's
    signer: str
    number: int  # in the order of the signer's samples
    name: str
    file: str  # the SHA-256 of the bytes that it came in
    place: int  # among that file's samples
    judged: str  # the Status that it got on arrival
    status: str  # after that only a person admits it or takes it out
    fit: float | None = None
    note: str = ""
    imprint: bytes | None = None  # None where there is no signature
    origin: str = Origin.BUCKET
    is_present: bool = True  # False while its file is deleted. The status outlives that
    kept_from: str | None = None  # the case at which a reviewer kept it
    vouched_after: int | None = None  # the number of the signer's last sample when a person admitted this one
    arrived_at: datetime = field(default_factory=now)

    @property
    def is_admitted(self) -> bool:
        return self.status in ADMITTED

    @property
    def counts(self) -> bool:
        return self.is_admitted and self.is_present

    @property
    def waits_for_a_person(self) -> bool:
        return self.status in (Status.HELD, Status.STRANGER) and self.is_present

    @property
    def report(self) -> SampleReport:
        return SampleReport(self.name, self.status, self.fit, self.note)


def basis_of(samples: Iterable[StoredSample]) -> str:
    return hashlib.sha256(" ".join(sample.id for sample in samples if sample.counts).encode()).hexdigest()


def title_of(sample_name: str) -> str:
    """For people, who know a sample by its file and not by its key."""
    if sample_name.startswith(("kept from ", "template ")) and "/" not in sample_name:
        return "Kept from a document" if sample_name.startswith("kept") else "From a copied template"
    if not (parts := SAMPLE_NAME.fullmatch(sample_name)):
        return file_name_in(sample_name)
    file = parts["card"] or file_name_in(parts["key"])
    file = next((title for pattern, title in MADE_UP_NAMES.items() if re.fullmatch(pattern, file)), file)
    return f"{file}, sample {parts['number']}" if parts["number"] else file
