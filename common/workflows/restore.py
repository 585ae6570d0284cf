"""Puts a backup into an empty, running line. The line is closed meanwhile, and an interrupted restore goes on."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgpack
from pydantic import ValidationError

from paraph.common.records.scans import Upload
from paraph.common.stores.buckets import ENROLLMENTS, RESULTS, SCANS, TEMPLATES
from paraph.common.stores.ids import Ids
from paraph.common.stores.line import LINE_ID_KEY, STATE_SECONDS, Line
from paraph.common.stores.sql.database import Transaction
from paraph.common.stores.sql.migrations import newest_revision
from paraph.common.stores.sql.state import Fact, Phase
from paraph.common.workflows.backup import MANIFEST, OBJECTS, TABLES, Manifest, StoredObject, checksum_of
from paraph.errors import ConflictError, UnreadableError

NOT_EMPTY = "This line holds scans, signers or results. A backup is restored only into an empty one."


def restore(line: Line, folder: Path) -> Manifest:
    manifest = _checked(folder)
    with line.database.read() as db:
        unfinished = db.state.get(Fact.RESTORED_BACKUP)
    if unfinished is None:
        _load_tables(line, folder, manifest)
    elif unfinished != manifest.checksums[TABLES]:
        raise ConflictError(
            "The restore of another backup into this line was interrupted. Finish it, or use a new line."
        )
    with line.database.read() as db:
        ids, done = Ids(str(db.state.get(Fact.ID_SECRET))), int(db.state.get(Fact.RESTORED_OBJECTS) or 0)
    for count, stored in enumerate(islice(_objects(folder), done, None), done + 1):
        _put(line, ids, folder, stored, count)
    line.buckets.put(RESULTS, LINE_ID_KEY, ids.line.encode())
    with line.database.write() as db:
        db.state.remove(Fact.RESTORED_BACKUP)
        db.state.remove(Fact.RESTORED_OBJECTS)
        db.state.put(Fact.PHASE, Phase.OPEN)
    return manifest


def _checked(folder: Path) -> Manifest:
    """Reads every byte, so that a damaged backup is refused before anything is changed."""
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except OSError, ValidationError:
        raise UnreadableError(f"{folder} has no readable {MANIFEST}: it is no backup, or an unfinished one.") from None
    if manifest.schema_revision != newest_revision():
        raise UnreadableError("The backup is from another release. Restore it with that one, and then upgrade.")
    for name in (TABLES, OBJECTS):
        _check_file(folder / name, manifest.checksums.get(name))
    for stored in _objects(folder):
        if stored.sha256:
            _check_file(stored.path_in(folder), stored.sha256)
    return manifest


def _check_file(file: Path, checksum: str | None) -> None:
    if not file.is_file() or checksum_of(file) != checksum:
        raise UnreadableError(f"The backup is damaged: {file} is missing or has changed.")


def _objects(folder: Path) -> Iterator[StoredObject]:
    with (folder / OBJECTS).open("rb") as index:
        yield from map(StoredObject.model_validate_json, index)


def _load_tables(line: Line, folder: Path, manifest: Manifest) -> None:
    has_files = any(next(line.buckets.entries(bucket), None) for bucket in (SCANS, ENROLLMENTS, TEMPLATES))
    with line.database.write() as db:
        if db.state.phase() is not Phase.RESTORING:
            db.state.secret_if_open()
            if has_files or not db.dump.is_empty():
                raise ConflictError(NOT_EMPTY)
        db.state.put(Fact.PHASE, Phase.RESTORING)
    time.sleep(STATE_SECONDS)
    with line.database.write() as db, (folder / TABLES).open("rb") as file:
        db.dump.clear()
        for table, rows in msgpack.Unpacker(file, timestamp=3, max_buffer_size=0):
            db.dump.load(table, rows)
        db.state.put(Fact.PHASE, Phase.RESTORING)
        db.state.put(Fact.RESTORED_BACKUP, manifest.checksums[TABLES])


def _put(line: Line, ids: Ids, folder: Path, stored: StoredObject, count: int) -> None:
    entry = None
    if stored.sha256:
        entry = line.buckets.upload(stored.bucket, stored.key, stored.path_in(folder), stored.headers)
    else:
        line.buckets.delete(stored.bucket, stored.key)
    with line.database.write() as db:
        if entry and stored.bucket == SCANS:
            old = Upload(key=stored.key, version=stored.version, etag=stored.etag, signer=None)
            _follow_move(db, ids, old, old.model_copy(update={"version": entry.version, "etag": entry.etag}))
        db.state.put(Fact.RESTORED_OBJECTS, count)


def _follow_move(db: Transaction, ids: Ids, old: Upload, new: Upload) -> None:
    """The store has given the restored scan a new version id.

    This updates its results, and tells the sweep to skip it.
    """
    db.results.move(ids.document(old.key), old.version, new.version)
    db.batches.move(ids.upload(old), ids.upload(new))
    if not db.uploads.unfinished_among([ids.upload(old)]):
        db.uploads.finish(ids.upload(new))
