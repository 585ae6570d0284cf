"""Opaque ids for logs, Flower and Redis keys. They are HMACs, since a plain hash of an account number is guessable."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass, field
from typing import BinaryIO

from paraph.common.records.scans import Upload
from paraph.common.stores.buckets import Entry, version_name

DIGITS = 20


@dataclass(frozen=True)
class Ids:
    secret: str = field(repr=False)

    @property
    def line(self) -> str:
        return self._hash("line", "")

    def signer(self, signer: str) -> str:
        return self._hash("signer", signer)

    def document(self, key: str) -> str:
        """The id that logs show for an object's key. The ids of that key's uploads and results all begin with it."""
        return self._hash("key", key)

    def upload(self, upload: Upload | Entry) -> str:
        """The id of the job for one version of an object. A cheque's id begins with that of its cash letter."""
        item = f".{upload.item}" if isinstance(upload, Upload) and upload.item else ""
        return f"{self.document(upload.key)}-{self._hash('version', version_name(upload.version, upload.etag))}{item}"

    def scan(self, key: str, content: bytes | BinaryIO) -> str:
        """The id of a key with this content.

        It hashes the bytes, since an ETag also depends on how they were uploaded.
        """
        return f"{self.document(key)}-{self._hash('content', _sha256_of(content))}"

    def result(self, scan_id: str, claim: str) -> str:
        return f"{document_of(scan_id)}-{self._hash('claim', scan_id + claim)}"

    def new_sample(self, signer: str) -> str:
        """A random id, so that a review from before the signer was erased can never apply to a new sample."""
        return f"{self.signer(signer)}-{secrets.token_hex(DIGITS // 2)}"

    def named_sample(self, signer: str, name: str) -> str:
        """The id that release 0.1 gave to the sample of this name."""
        return f"{self.signer(signer)}-{self._hash('specimen', name)}"

    def _hash(self, kind: str, text: str) -> str:
        return hmac.digest(self.secret.encode(), f"{kind}:{text}".encode(), "sha256").hex()[:DIGITS]


def document_of(job_id: str) -> str:
    return job_id.partition("-")[0]


def _sha256_of(content: bytes | BinaryIO) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    content.seek(0)
    return hashlib.file_digest(content, "sha256").hexdigest()  # type: ignore[call-overload]
