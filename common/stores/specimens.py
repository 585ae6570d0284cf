"""Listings of the bucket `enrollments`."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from paraph.common.records.keys import folder_of
from paraph.common.stores.buckets import ENROLLMENTS, BadObjectError, Buckets, Entry


def listing_of(buckets: Buckets, folders: Iterable[str]) -> list[Entry]:
    """Every version and delete marker in a signer's folders."""
    entries: list[Entry] = []
    for folder in folders:
        with suppress(BadObjectError):  # a scan's metadata can name a signer whose id is not a valid key
            entries += buckets.entries(ENROLLMENTS, f"{folder}/", versions=True)
    return entries


def identity_of(entry: Entry) -> str:
    return hashlib.sha256(f"{entry.key}\0{entry.version}\0{entry.etag}".encode()).hexdigest()[:32]


def digests_of(entries: Iterable[Entry]) -> dict[str, str]:
    """A digest of each folder's entries, which shows when the folder has changed. It does not depend on their order."""
    digests: dict[str, int] = defaultdict(int)
    for entry in entries:
        if (folder := folder_of(entry.key)) and not entry.is_folder:
            digests[folder] ^= int(identity_of(entry), 16)
    return {folder: f"{digest:032x}" for folder, digest in digests.items()}


def specimens_among(entries: Iterable[Entry]) -> list[Entry]:
    """The versions that count as specimens, oldest first.

    A deleted specimen does not count. An overwritten one does, or else anyone who can upload could replace a signer.
    """
    ordered = sorted(entries, key=lambda entry: (entry.modified, entry.key, entry.is_latest))
    deleted = {entry.key: entry.modified for entry in ordered if entry.is_deletion}
    return [
        entry
        for entry in ordered
        if not (entry.is_folder or entry.is_deletion)
        # Some stores give whole seconds, so the time alone cannot tell whether an upload came after a deletion.
        and (entry.is_latest or entry.key not in deleted or entry.modified > deleted[entry.key])
    ]
