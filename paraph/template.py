"""What enrolment learns about one signer, and the container that keeps it."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from paraph.errors import ConfigurationError, TemplateError
from paraph.methods import method_named
from paraph.packing import pack, packable, unpack

MAGIC = b"PARAPH"
FORMAT_VERSION = 2
HEADER_BYTES = len(MAGIC) + 2
CHECKSUM_BYTES = 16


class Status(StrEnum):
    USED = "used"
    SUPERSEDED = "superseded"  # fits, but newer ones count instead
    DUPLICATE = "duplicate"
    BLANK = "blank"
    UNREADABLE = "unreadable"
    STRANGER = "stranger"  # plainly someone else's, in a first enrolment
    HELD = "held"  # does not fit the established samples, and waits for a person
    RETIRED = "retired"  # by a person


@packable("sample")
@dataclass(frozen=True)
class SampleReport:
    """What became of one sample at enrolment."""

    name: str
    status: str  # a Status
    fit: float | None = None  # its score against the other samples
    note: str = ""


@packable("template")
@dataclass(frozen=True, eq=False)
class Template:
    method: str
    learned: Any  # the method's own record
    references: int
    from_tablet: bool  # most references were never on paper
    is_disputed: bool = False  # the references are not by one hand, so nothing is accepted
    samples: Sequence[SampleReport] = ()
    warnings: Sequence[str] = ()
    specimen_digest: str = ""
    imprints: Sequence[bytes] = ()  # of the scanned references, to know their copies by; format 1 had none

    @cached_property
    def id(self) -> str:
        """The checksum of the stored bytes. Results name their template by it."""
        return self.to_bytes()[HEADER_BYTES : HEADER_BYTES + CHECKSUM_BYTES].hex()

    def to_bytes(self) -> bytes:
        # The method comes first and apart, since its records must be known before the rest can be unpacked.
        body = pack([self.method, pack(self)])
        return MAGIC + FORMAT_VERSION.to_bytes(2) + _checksum(body) + body

    @classmethod
    def from_bytes(cls, content: bytes) -> "Template":
        header, rest = content[:HEADER_BYTES], content[HEADER_BYTES:]
        checksum, body = rest[:CHECKSUM_BYTES], rest[CHECKSUM_BYTES:]
        if not header.startswith(MAGIC):
            raise TemplateError("The file is not a paraph template.")
        if (version := int.from_bytes(header.removeprefix(MAGIC))) > FORMAT_VERSION:
            raise TemplateError(f"The template has format {version}, from a newer paraph. Upgrade to open it.")
        if checksum != _checksum(body):
            raise TemplateError("The template is cut short or damaged. Restore it, or enrol the signer again.")
        try:
            method, packed = unpack(body)
            matcher = method_named(method).matcher
            stored: Template = unpack(packed)
            template = replace(stored, learned=matcher.refresh(stored.learned))
        except (ValueError, TypeError, KeyError, AttributeError, ConfigurationError) as error:
            raise TemplateError(f"The template holds something that this paraph does not know: {error}") from error
        vars(template)["id"] = checksum.hex()  # a newer model does not make it another template
        return template

    def save(self, path: str | os.PathLike[str]) -> None:
        """Only the owner can read the file, and a crash leaves the old one whole."""
        with tempfile.NamedTemporaryFile(dir=Path(path).parent, prefix=".", delete=False) as draft:
            draft.write(self.to_bytes())
            draft.flush()
            os.fsync(draft.fileno())
        os.replace(draft.name, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Template":
        return cls.from_bytes(Path(path).read_bytes())


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()[:CHECKSUM_BYTES]
