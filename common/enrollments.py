"""Each signer's specimens in the bucket `enrollments`, and the record of what was last learned from them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel
from redis import Redis

from common.buckets import ENROLLMENTS, TEMPLATES, BadObjectError, Buckets, Entry
from common.cases import Case, Kind
from common.desk import Desk
from common.ids import Ids
from common.keys import folder_of, spellings_of
from paraph.folder_store import file_name_of
from paraph.template import SampleReport, Status

LEARNED = "paraph:enrollments:learned"
DIRECTORY = "paraph:enrollments:signers"
CASES = "paraph:enrollments:cases:"
FOR_A_PERSON = (Status.HELD, Status.STRANGER)
FOLDERS = "paraph:enrollments:folders:"


class Enrollment(BaseModel):
    signer: str
    digests: dict[str, str] = {}  # by folder, since one signer's id can be spelt in several ways
    rulings: dict[str, bool] = {}  # by sample: whether a person trusted it or retired it
    samples: list[SampleReport] = []
    warnings: list[str] = []
    problem: str | None = None  # why these specimens made no template

    @property
    def digest(self) -> str:
        return hashlib.sha256("".join(sorted(self.digests.values())).encode()).hexdigest()


class Enrollments:
    def __init__(self, redis: Redis, buckets: Buckets, ids: Ids, desk: Desk) -> None:
        self._redis, self._buckets, self._ids, self._desk = redis, buckets, ids, desk

    def last(self, signer: str) -> Enrollment:
        content = self._buckets.get(TEMPLATES, _record_key(signer))
        return Enrollment.model_validate_json(content) if content else Enrollment(signer=signer)

    def save(self, enrollment: Enrollment) -> None:
        self._buckets.put(TEMPLATES, _record_key(enrollment.signer), enrollment.model_dump_json().encode())

    def forget(self, signer: str) -> None:
        self.mark_learned(self.last(signer).model_copy(update={"digests": {}, "samples": []}))
        for key in (_record_key(signer), _rulings_key(signer)):
            self._buckets.delete(TEMPLATES, key)

    def signers(self, starting: str, after: str, count: int) -> list[str]:
        """In the order of their bytes."""
        start = f"({after}" if after >= starting else f"[{starting}"
        found: Any = self._redis.zrangebylex(DIRECTORY, start, b"(" + starting.encode() + b"\xff", 0, count)
        return list(found)

    def rulings(self, signer: str) -> dict[str, bool]:
        return json.loads(self._buckets.get(TEMPLATES, _rulings_key(signer)) or "{}")

    def rule(self, signer: str, name: str, is_trusted: bool) -> None:
        while True:
            content, etag = self._buckets.get_with_etag(TEMPLATES, _rulings_key(signer))
            rulings = json.dumps(json.loads(content or "{}") | {name: is_trusted}).encode()
            if self._buckets.put_if_unchanged(TEMPLATES, _rulings_key(signer), rulings, etag):
                return

    def case_of(self, signer: str, sample: SampleReport) -> Case:
        return Case(id=self._ids.specimen(signer, sample.name), kind=Kind.SPECIMEN, signer=signer, sample=sample)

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
        """Lets the sweeper compare digests without reading each signer's record, and tells the desk what is held."""
        self._update_cases(enrollment)
        pipe = self._redis.pipeline()
        if enrollment.samples or (enrollment.digests and enrollment.problem):
            pipe.zadd(DIRECTORY, {enrollment.signer: 0})
        else:
            pipe.zrem(DIRECTORY, enrollment.signer)
        pipe.hdel(LEARNED, *self.folders(enrollment))
        for folder, digest in enrollment.digests.items():
            pipe.hset(LEARNED, folder, digest)
        pipe.execute()

    def outdated(self, digests: Mapping[str, str]) -> set[str]:
        """The folders whose digest differs from what was learned, those that are gone included."""
        learned = {str(folder): digest for folder, digest in self._redis.hscan_iter(LEARNED, count=1000)}
        return {folder for folder in learned.keys() | digests.keys() if learned.get(folder) != digests.get(folder)}

    def _update_cases(self, enrollment: Enrollment) -> None:
        offered = CASES + self._ids.signer(enrollment.signer)
        cases = [self.case_of(enrollment.signer, one) for one in enrollment.samples if one.status in FOR_A_PERSON]
        for case in cases:
            self._redis.sadd(offered, case.id)
            self._desk.offer(case)
        earlier: Any = self._redis.smembers(offered)
        for case_id in earlier - {case.id for case in cases}:
            self._desk.withdraw(case_id)
            self._redis.srem(offered, case_id)


def sample_name(entry: Entry) -> str:
    """A file of several samples adds a number to it."""
    return f"{entry.key}@{entry.version or entry.etag}"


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


def _rulings_key(signer: str) -> str:
    return f"{file_name_of(signer)}.rulings"
