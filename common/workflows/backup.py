"""A consistent copy of a running line, in a folder.

The tables are read at one moment, and the files after that. A file is stored before the row that names it, so each
row finds its file. A scan that came later is in the copy without a result, and gets one after a restore.
"""

import hashlib
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import msgpack
from pydantic import BaseModel

from paraph.common.records.scans import now
from paraph.common.stores.buckets import ENROLLMENTS, SCANS, TEMPLATES, BadObjectError, Entry
from paraph.common.stores.line import Line
from paraph.common.stores.specimens import identity_of, specimens_among
from paraph.common.stores.sql.migrations import newest_revision
from paraph.errors import ConflictError

MANIFEST, TABLES, OBJECTS = "backup.json", "tables.msgpack", "objects.jsonl"


class Manifest(BaseModel):
    """Describes a backup. It is written last, so a folder without it holds an unfinished one."""

    schema_revision: str
    taken_at: datetime
    rows: dict[str, int]  # by table
    objects: int
    unreadable: list[str]  # keys that the store would not serve, such as those encrypted with a customer's key
    checksums: dict[str, str]  # of the tables' file and of the objects' index


class StoredObject(BaseModel):
    bucket: str
    key: str
    version: str | None
    etag: str
    headers: dict[str, str] = {}
    sha256: str | None = None  # None for a delete marker

    def path_in(self, folder: Path) -> Path:
        assert self.sha256 is not None
        return folder / "objects" / self.sha256[:2] / self.sha256


def back_up(line: Line, folder: Path) -> Manifest:
    if folder.exists() and any(folder.iterdir()):
        raise ConflictError(f"{folder} is not empty. Give each backup a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    # Specimens that arrive after the snapshot are left out. They would be restored without a status, and could then be
    # judged together with older samples.
    specimens = set(map(identity_of, line.buckets.entries(ENROLLMENTS, versions=True)))
    taken_at, rows = now(), dict[str, int]()
    with line.database.snapshot() as db, (folder / TABLES).open("wb") as file:
        db.state.secret_if_open()
        specimens |= db.specimen_files.identities()
        for table, batch in db.dump.batches():
            file.write(msgpack.packb([table, batch], datetime=True))
            rows[table] = rows.get(table, 0) + len(batch)

    objects, unreadable = 0, []
    with (folder / OBJECTS).open("w", encoding="utf-8") as index:
        for bucket, entry in _entries(line, specimens):
            try:
                if stored := _copy(line, bucket, entry, folder):
                    index.write(f"{stored.model_dump_json()}\n")
                    objects += 1
            except BadObjectError:
                unreadable.append(f"{line.buckets.names[bucket]}/{entry.key}")
    checksums = {name: checksum_of(folder / name) for name in (TABLES, OBJECTS)}
    manifest = Manifest(
        schema_revision=newest_revision(),
        taken_at=taken_at,
        rows=rows,
        objects=objects,
        unreadable=unreadable,
        checksums=checksums,
    )
    os.sync()
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
    os.sync()
    return manifest


def checksum_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _entries(line: Line, specimens: set[str]) -> Iterator[tuple[str, Entry]]:
    """In the order in which a restore must store them: each key's latest version last."""
    yield from ((TEMPLATES, entry) for entry in line.buckets.entries(TEMPLATES))
    present = specimens_among(line.buckets.entries(ENROLLMENTS, versions=True))
    yield from ((ENROLLMENTS, entry) for entry in present if identity_of(entry) in specimens)
    older = [entry for entry in line.buckets.entries(SCANS, versions=True) if not entry.is_latest]
    yield from ((SCANS, entry) for entry in sorted(older, key=lambda entry: entry.modified))
    copied = set(older)
    yield from ((SCANS, entry) for entry in line.buckets.entries(SCANS, versions=True) if entry not in copied)


def _copy(line: Line, bucket: str, entry: Entry, folder: Path) -> StoredObject | None:
    """Downloads one version into the backup. Returns None if it has been removed since it was listed."""
    stored = StoredObject(bucket=bucket, key=entry.key, version=entry.version, etag=entry.etag)
    if entry.is_deletion:
        return stored
    draft = folder / "draft"
    headers = line.buckets.download(bucket, entry, draft)
    if headers is None:
        return None
    stored.headers, stored.sha256 = headers, checksum_of(draft)
    stored.path_in(folder).parent.mkdir(parents=True, exist_ok=True)
    draft.replace(stored.path_in(folder))
    return stored
