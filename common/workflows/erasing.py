"""Erases a signer: every version of their specimens, and everything that was derived from their handwriting."""

from paraph.common.records.keys import decode
from paraph.common.records.scans import now
from paraph.common.records.signers import Signer
from paraph.common.stores.buckets import ENROLLMENTS
from paraph.common.stores.inks import InkStore
from paraph.common.stores.line import Line
from paraph.common.stores.specimens import listing_of
from paraph.common.stores.sql.database import Transaction
from paraph.common.workflows.admission import ask_to_learn

INTERRUPTED = "The signer's erasure has not finished. If it was interrupted, erase them again."


def erase(line: Line, name: str, by: str) -> None:
    """The database's records go first, which makes all work in progress start over.

    Nothing is learned for this signer until the files have been deleted too.
    """
    ids = line.ids
    with line.database.write() as db:
        folders = db.specimen_files.folders_of(name)
        db.signers.note_erasure(ids.signer(name), by, now())
        db.cases.close_all_of(name)
        db.samples.remove_all_of(name)
        db.imprints.forget(name)
        _reset(db, name, is_being_erased=True, problem=INTERRUPTED)
    for key in {entry.key for entry in listing_of(line.buckets, folders)}:
        line.buckets.purge(ENROLLMENTS, key)
    for spelling in {name, *map(decode, folders)}:
        line.templates.purge(spelling)
    InkStore(line.buckets, ids, name).purge()
    with line.database.write() as db:
        db.specimen_files.put_contents(name, {})
        _reset(db, name, is_stale=True)
    ask_to_learn(line, name)  # deletes whatever a learning in progress still wrote, and then the signer's row


def _reset(db: Transaction, name: str, **fields: object) -> None:
    db.signers.change(Signer(name, db.signers.get(name).revision), **fields)
