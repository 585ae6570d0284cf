"""What enrolment learns about one signer, and the container that keeps it."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from paraph.copies import Imprint
from paraph.enrollment.reports import ADMITTED, SampleReport
from paraph.errors import ConfigurationError, TemplateError
from paraph.ink.ink import Ink
from paraph.methods import method_named
from paraph.packing import pack, packable, unpack

MAGIC = b"PARAPH"
FORMAT_VERSION = 3
HEADER_BYTES = len(MAGIC) + 2
CHECKSUM_BYTES = 16


@runtime_checkable
class KeepsInks(Protocol):
    def decoded_inks(self) -> list[Ink]: ...


@packable("template")
@dataclass(frozen=True, eq=False)
class Template:
    method: str
    learned: Any  # the method's own record
    references: int
    from_tablet: bool  # at least half of the references come from a tablet
    is_disputed: bool = False  # the references are not by one hand, so nothing is accepted
    samples: Sequence[SampleReport] = ()
    warnings: Sequence[str] = ()
    specimen_digest: str = ""
    imprints: Sequence[bytes] = ()  # a code for each reference, by which its copies are detected
    imprint_names: Sequence[str] = ()  # the sample behind each imprint, from format 3 on
    flaw: str | None = None  # a `Flaw` that most of the references have
    original_id: str = ""  # set once a newer model has relearned it, since that does not make it another template

    @cached_property
    def id(self) -> str:
        """The checksum of the bytes as they were first stored. Results name their template by it."""
        return self.original_id or self.to_bytes()[HEADER_BYTES : HEADER_BYTES + CHECKSUM_BYTES].hex()

    def inks(self) -> list[Ink]:
        """The references' pictures. Empty for a method that keeps none."""
        return self.learned.decoded_inks() if isinstance(self.learned, KeepsInks) else []

    def to_bytes(self) -> bytes:
        # The method's name is packed separately, since its module must be imported before the rest can be unpacked.
        body = pack([self.method, pack(self)])
        return MAGIC + FORMAT_VERSION.to_bytes(2) + _checksum(body) + body

    @classmethod
    def from_bytes(cls, content: bytes) -> Template:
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
        if version < 3:
            template = _with_every_imprint(template)
        template_id = stored.original_id or checksum.hex()
        if template.learned is not stored.learned:
            template = replace(template, original_id=template_id)
        vars(template)["id"] = template_id
        return template

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file atomically, and readable only by its owner."""
        with tempfile.NamedTemporaryFile(dir=Path(path).parent, prefix=".", delete=False) as draft:
            draft.write(self.to_bytes())
            draft.flush()
            os.fsync(draft.fileno())
        os.replace(draft.name, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Template:
        return cls.from_bytes(Path(path).read_bytes())


def _with_every_imprint(old: Template) -> Template:
    """Adds the imprints that older formats lack. Format 1 had none, and format 2 none for a tablet's references."""
    admitted = [sample.name for sample in old.samples if sample.status in ADMITTED]
    imprints = [Imprint.of(ink).code for ink in old.inks()]
    if len(imprints) != len(admitted):  # the pictures do not match the samples one to one, so they get no names
        return replace(old, imprints=[*old.imprints, *imprints])
    return replace(old, imprints=imprints, imprint_names=admitted)


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()[:CHECKSUM_BYTES]
