"""Opaque ids, for logs, Flower and Redis keys. They are keyed hashes, since account numbers are easy to guess."""

import hashlib
import hmac
import secrets
from functools import cached_property

from common.buckets import RESULTS, Buckets, Entry
from common.records import Upload

SECRET_KEY = "id-secret"
DIGITS = 20


class Ids:
    def __init__(self, buckets: Buckets) -> None:
        self._buckets = buckets

    def signer(self, signer: str) -> str:
        return self._hash("signer", signer)

    def document(self, key: str) -> str:
        """The id in the logs. The ids of a key's uploads and results all begin with it."""
        return self._hash("key", key)

    def upload(self, upload: Upload | Entry) -> str:
        item = f" {upload.item}" if isinstance(upload, Upload) and upload.item else ""
        return f"{self.document(upload.key)}-{self._hash('version', (upload.version or upload.etag) + item)}"

    def specimen(self, signer: str, name: str) -> str:
        return f"{self.signer(signer)}-{self._hash('specimen', name)}"

    def scan(self, key: str, content: bytes) -> str:
        """From the bytes themselves, since an ETag also depends on how they were uploaded."""
        return f"{self.document(key)}-{self._hash('content', hashlib.sha256(content).hexdigest())}"

    def _hash(self, kind: str, text: str) -> str:
        return hmac.digest(self._secret, f"{kind}:{text}".encode(), "sha256").hex()[:DIGITS]

    @cached_property
    def _secret(self) -> bytes:
        stored = self._buckets.get(RESULTS, SECRET_KEY)
        return stored or self._buckets.put_once(RESULTS, SECRET_KEY, secrets.token_hex(32).encode())


def document_of(job_id: str) -> str:
    return job_id.partition("-")[0]
