"""A manifest's scans go into the line as one batch. Sending it again adds only what is not there yet."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice
from pathlib import PurePosixPath

from paraph.amounts import amount_in
from paraph.batch.manifest import CHEQUE_COLUMNS, KNOWN_COLUMNS, Entry, Manifest, contents_of
from paraph.common.records.batches import Unsent
from paraph.common.records.keys import composed, decode, in_key
from paraph.common.records.scans import METADATA_PREFIX, metadata_for
from paraph.common.stores.buckets import SCANS, BadObjectError
from paraph.common.stores.line import Line
from paraph.common.workflows.batches import declare
from paraph.errors import SheetError, UnreadableError
from paraph.parallel import map_in_threads

UPLOADS_AT_ONCE = 8
ROWS_SAMPLED = 100  # to tell whether a manifest has been sent before
CONTENT, DELIVERY, URGENT = "content", "delivery", "urgent"  # metadata that is no part of the claim
TOO_LONG = "Its path may be too long, or its cells: the store takes 2 KB for all of a row."


@dataclass(frozen=True)
class Delivery:
    """One manifest's way into a batch, over however many runs."""

    manifest: Manifest
    rows: int
    batch: str
    id: str


@dataclass(frozen=True)
class Sent:
    entry: Entry
    delivery: str | None = None  # that put the file in the bucket
    is_new: bool = False
    fault: str | None = None


@dataclass
class Receipt:
    batch: str
    sent: int = 0
    sent_before: int = 0
    bad_rows: list[str] = field(default_factory=list)  # each with its line and its cause
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, delivery: Delivery, rows: Iterable[Sent]) -> Receipt:
        receipt = cls(delivery.batch)
        for row in rows:
            receipt.sent += row.is_new
            receipt.sent_before += not (row.is_new or row.fault)
            if row.fault:
                receipt.bad_rows.append(row.fault)
            elif doubt := _doubt_about_amount(row.entry):
                receipt.warnings.append(doubt)
        return receipt


def delivery_of(line: Line, manifest: Manifest, batch: str | None) -> Delivery:
    """Resumes the delivery that sent these files. Tomorrow's manifest under today's name starts another batch."""
    rows = sum(1 for _ in manifest)
    step = rows // ROWS_SAMPLED + 1
    if not (sample := list(islice((entry for entry in manifest if not entry.fault), 0, None, step))):
        first = next(iter(manifest), None)
        raise SheetError(f"No row can be sent. {first.at_its_line(first.fault) if first else ''}")
    batch, name = batch and composed(batch).strip(), composed(manifest.path.name)
    stored = (_as_stored(line, entry) for entry in sample)
    earlier = Counter((decode(one.get("batch", "")), one[DELIVERY]) for one in stored if DELIVERY in one)
    # A run that is stopped before its first upload must find the same delivery again.
    first_file = b"".join(content for _, content in contents_of(sample[:1])[0])
    with line.database.read() as db:
        for (its_batch, delivery), hits in earlier.most_common():
            is_mostly_ours = 2 * hits * step >= db.batches.files(its_batch)[1]
            if its_batch == batch or (not batch and its_batch.startswith(name) and is_mostly_ours):
                return Delivery(manifest, rows, its_batch, delivery)
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        batch = batch or next(one for one in names if not db.batches.files(one)[1])
    return Delivery(manifest, rows, batch, digest_of(manifest.sheet.content + first_file))


def send_scans(line: Line, delivery: Delivery, is_urgent: bool = False) -> Iterator[Sent]:
    """In the manifest's order. The batch lists the bad rows too, so that it misses nothing."""
    declare(line, delivery.batch, delivery.rows, delivery.id)
    files, unsent = 0, []
    job = partial(_send, line, delivery, is_urgent)
    for sent in map_in_threads(job, _each_once(delivery.manifest), UPLOADS_AT_ONCE):
        files += sent.delivery == delivery.id
        if sent.fault:
            entry = sent.entry
            unsent.append(Unsent(entry.file, entry.claim.signer or None, sent.fault, metadata_of(entry, None)))
        yield sent
    declare(line, delivery.batch, files, delivery.id, unsent)


def expect_files(line: Line, batch: str, entries: Iterable[Entry]) -> None:
    """Each is a delivery of its own, so that it counts once however often it is sent."""
    for entry in entries:
        with entry.path.open("rb") as file:
            declare(line, batch, 1, _scan_of(entry) + hashlib.file_digest(file, "sha256").hexdigest())


def key_of(entry: Entry) -> str:
    """The signer's folder, and the path as the manifest gives it. A scan without a signer lies in no folder."""
    path = PurePosixPath(entry.file.replace("\\", "/") if entry.line else entry.path.name)
    parts = ["%2E%2E" if part == ".." else part for part in path.parts if part.strip("/")]
    name = ("/" if entry.claim.signer else "%2F").join(parts) + (f" {entry.region}.png" if entry.region else "")
    return f"{in_key(entry.claim.signer)}/{name}" if entry.claim.signer else name


def metadata_of(entry: Entry, batch: str | None) -> dict[str, str]:
    claim = entry.claim
    carried = {column: text for column, text in entry.cells.items() if column not in KNOWN_COLUMNS}
    if _doubt_about_amount(entry):
        carried["amount"] = entry.cells["amount"]  # so that the list shows what was typed
    texts = {column: entry.cells.get(column) for column in CHEQUE_COLUMNS} | {"batch": batch}
    return metadata_for(claim.signers, claim.need, claim.policy, claim.profile, claim.household, carried, **texts)


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def stored_metadata(line: Line, bucket: str, key: str) -> dict[str, str]:
    headers = {name.lower(): text for name, text in line.buckets.headers(bucket, key, None).items()}
    return {name.removeprefix(METADATA_PREFIX): headers[name] for name in headers if name.startswith(METADATA_PREFIX)}


def _each_once(manifest: Manifest) -> Iterator[Entry]:
    """Two rows with one file and claim would be one scan, and the batch would wait for the second for ever."""
    lines: dict[str, int | None] = {}
    for entry in manifest:
        scan = _scan_of(entry)
        if not entry.fault and lines.setdefault(scan, entry.line) != entry.line:
            entry = replace(entry, fault=f"It repeats line {lines[scan]}.")
        yield entry


def _doubt_about_amount(entry: Entry) -> str | None:
    try:
        amount_in(entry.cells.get("amount") or "1")
    except ValueError as error:
        return entry.at_its_line(f"{error} It was sent with an unknown amount.")
    return None


def _scan_of(entry: Entry) -> str:
    """The same for the same key and claim."""
    return digest_of(ascii((key_of(entry), metadata_of(entry, None))).encode())


def _send(line: Line, delivery: Delivery, is_urgent: bool, entry: Entry) -> Sent:
    try:
        key, content = key_of(entry), entry.content()
        metadata = metadata_of(entry, delivery.batch) | {CONTENT: digest_of(content)}
        stored = stored_metadata(line, SCANS, key)
        if {name: text for name, text in stored.items() if name not in (DELIVERY, URGENT)} == metadata:
            return Sent(entry, stored.get(DELIVERY))
        metadata |= {DELIVERY: delivery.id} | ({URGENT: "true"} if is_urgent else {})
        line.buckets.put(SCANS, key, content, metadata)
        return Sent(entry, delivery.id, is_new=True)
    except BadObjectError as error:
        return Sent(entry, fault=entry.at_its_line(f"{error} {TOO_LONG}"))
    except UnreadableError as error:
        return Sent(entry, fault=entry.at_its_line(error))


def _as_stored(line: Line, entry: Entry) -> Mapping[str, str]:
    """The metadata of this very file, if the bucket has it."""
    try:
        stored = stored_metadata(line, SCANS, key_of(entry))
        return stored if stored and stored.get(CONTENT) == digest_of(entry.content()) else {}
    except UnreadableError:
        return {}
