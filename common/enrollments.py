"""Each signer's specimens in the bucket `enrollments`, and the record of what was last learned from them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel
from redis import Redis

from common.buckets import ENROLLMENTS, TEMPLATES, BadObjectError, Buckets, Entry
from common.ids import Ids
from common.keys import folder_of, spellings_of
from paraph.folder_store import file_name_of
from paraph.template import SampleReport

LEARNED = "paraph:enrollments:learned"
FOLDERS = "paraph:enrollments:folders:"


class Enrollment(BaseModel):
    signer: str
    digests: dict[str, str] = {}  # by folder, since one signer's id can be spelt in several ways
    samples: list[SampleReport] = []
    warnings: list[str] = []
    problem: str | None = None  # why these specimens made no template

    @property
    def digest(self) -> str:
        return hashlib.sha256("".join(sorted(self.digests.values())).encode()).hexdigest()


class Enrollments:
    def __init__(self, redis: Redis, buckets: Buckets, ids: Ids) -> None:
        self._redis, self._buckets, self._ids = redis, buckets, ids

    def last(self, signer: str) -> Enrollment:
        content = self._buckets.get(TEMPLATES, _record_key(signer))
        return Enrollment.model_validate_json(content) if content else Enrollment(signer=signer)

    def save(self, enrollment: Enrollment) -> None:
        self._buckets.put(TEMPLATES, _record_key(enrollment.signer), enrollment.model_dump_json().encode())

    def note_folder(self, signer: str, folder: str) -> None:
        if folder not in spellings_of(signer):
            self._redis.sadd(FOLDERS + self._ids.signer(signer), folder)

    def folders(self, enrollment: Enrollment) -> set[str]:
        noted: Any = self._redis.smembers(FOLDERS + self._ids.signer(enrollment.signer))
        return {*spellings_of(enrollment.signer), *enrollment.digests, *noted}

    def listing(self, enrollment: Enrollment) -> list[Entry]:
        """Every version and deletion in the signer's folders."""
        entries: list[Entry] = []
        for folder in self.folders(enrollment):
            with suppress(BadObjectError):  # a scan's metadata can name a signer that no key could
                entries += self._buckets.entries(ENROLLMENTS, f"{folder}/", versions=True)
        return entries

    def mark_learned(self, enrollment: Enrollment) -> None:
        """Lets the sweeper compare digests without reading each signer's record."""
        pipe = self._redis.pipeline()
        pipe.hdel(LEARNED, *self.folders(enrollment))
        for folder, digest in enrollment.digests.items():
            pipe.hset(LEARNED, folder, digest)
        pipe.execute()

    def outdated(self, digests: Mapping[str, str]) -> set[str]:
        """The folders whose digest differs from what was learned, those that are gone included."""
        learned = {str(folder): digest for folder, digest in self._redis.hscan_iter(LEARNED, count=1000)}
        return {folder for folder in learned.keys() | digests.keys() if learned.get(folder) != digests.get(folder)}


def digests_of(entries: Iterable[Entry]) -> dict[str, str]:
    """One digest for each folder, whatever the order of its entries."""
    digests: dict[str, int] = defaultdict(int)
    for entry in entries:
        if (folder := folder_of(entry.key)) and not entry.is_folder:
            identity = f"{entry.key}\0{entry.version}\0{entry.etag}".encode()
            digests[folder] ^= int.from_bytes(hashlib.sha256(identity).digest()[:16])
    return {folder: f"{digest:032x}" for folder, digest in digests.items()}


def specimens_among(entries: list[Entry]) -> list[Entry]:
    """Oldest first. An overwritten specimen still counts, or an upload could replace a signer; a deleted one not."""
    entries = sorted(entries, key=lambda entry: (entry.modified, entry.key))
    deleted = {entry.key: entry.modified for entry in entries if entry.is_deletion}
    return [
        entry
        for entry in entries
        if not entry.is_folder and (entry.key not in deleted or entry.modified > deleted[entry.key])
    ]


def _record_key(signer: str) -> str:
    return f"{file_name_of(signer)}.json"
