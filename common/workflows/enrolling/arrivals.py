"""Updates a signer's samples to match the files in the bucket, which may be new, deleted or uploaded again."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from paraph import limits
from paraph.common.records.cases import Case
from paraph.common.records.signers import Origin, Signer, StoredSample
from paraph.common.stores.buckets import ENROLLMENTS, Entry
from paraph.common.stores.ids import Ids
from paraph.common.stores.inks import InkStore
from paraph.common.stores.line import Line
from paraph.common.stores.specimens import identity_of
from paraph.common.stores.sql.database import Transaction
from paraph.common.workflows.enrolling.judging import judge
from paraph.copies import Imprint
from paraph.enrollment.cutouts import cutouts_in
from paraph.enrollment.learning import Sample, read_samples
from paraph.enrollment.reports import SampleReport
from paraph.enrollment.specimens import Specimen
from paraph.errors import UnreadableError

NAMED_DIGITS = 12


@dataclass(frozen=True)
class SpecimenFile:
    key: str
    digest: str
    content: bytes
    problem: str | None = None  # why it could not be fetched

    @classmethod
    def fetch(cls, line: Line, entry: Entry) -> SpecimenFile:
        try:
            content = line.buckets.get(ENROLLMENTS, entry.key, entry.version, limits.BYTES) or b""
        except UnreadableError as error:
            return cls(entry.key, identity_of(entry), b"", str(error))
        return cls(entry.key, hashlib.sha256(content).hexdigest(), content)

    def samples(self, name: str | None = None) -> list[Sample]:
        name = name or f"{self.key}@{self.digest[:NAMED_DIGITS]}"
        try:
            samples = read_samples(self.content, name)
            limits.SAMPLES.check(len(samples))
        except UnreadableError as error:
            return [Sample(name, None, self.problem or str(error))]
        cards = {place: f" from {cutout.file}" for place, cutout in cutouts_in(self.content).items()}
        return [replace(sample, name=sample.name + cards.get(place, "")) for place, sample in enumerate(samples)]


def take_in_files(line: Line, signer: Signer, entries: Sequence[Entry]) -> tuple[Signer, bool]:
    """Reads and judges the new files. Returns the changed signer, and whether all files were taken in.

    Files beyond the limit on samples wait for the next round.
    """
    inks = InkStore(line.buckets, line.ids, signer.name)
    with line.database.read() as db:
        before, seen = db.samples.of(signer.name), db.specimen_files.contents(signer.name)
    present = {sample.file for sample in before if sample.is_present}
    contents, read = _read_unseen(line, entries, seen, present)
    is_all = len(contents) == len(entries)
    files = {*contents.values(), *(() if is_all else present)}
    known = [replace(one, is_present=one.file in files) if one.origin == Origin.BUCKET else one for one in before]

    new = {file: samples for file, samples in read.items() if not any(one.file == file for one in known)}
    for file, samples in read.items():
        specimens = [sample.specimen for sample in samples]
        inks.put(file, specimens if file in new else _as_before([one for one in known if one.file == file], specimens))
    arrivals = [(file, place, sample) for file, samples in new.items() for place, sample in enumerate(samples)]
    reports, is_disputed = judge(signer, known, inks, [sample for _, _, sample in arrivals])
    judged = [
        stored_sample(line.ids, signer.name, len(known) + count, file, place, sample.specimen, report)
        for count, ((file, place, sample), report) in enumerate(zip(arrivals, reports, strict=True), 1)
    ]

    with line.database.write() as db:
        is_established = signer.is_established or any(sample.is_admitted for sample in judged)
        signer = db.signers.change(signer, is_established=is_established, is_disputed=is_disputed)
        put_samples(db, [*(now for now, was in zip(known, before, strict=True) if now != was), *judged])
        db.specimen_files.put_contents(signer.name, contents)
    for file in present - {sample.file for sample in known if sample.is_present}:
        inks.purge(file)
    return signer, is_all


def stored_sample(
    ids: Ids, signer: str, number: int, file: str, place: int, specimen: Specimen | None, report: SampleReport
) -> StoredSample:
    imprint = Imprint.of(specimen.ink).code if specimen else None
    return StoredSample(
        ids.new_sample(signer),
        signer,
        number,
        file=file,
        place=place,
        judged=report.status,
        imprint=imprint,
        **vars(report),
    )


def put_samples(db: Transaction, samples: Sequence[StoredSample]) -> None:
    """Stores the samples, and keeps a case open for exactly those that wait for a person."""
    db.samples.put(*samples)
    for sample in samples:
        if sample.waits_for_a_person:
            db.cases.open(Case.of_sample(sample))
        else:
            db.cases.close(sample.id)


def _read_unseen(
    line: Line, entries: Iterable[Entry], seen: Mapping[str, str], present: set[str]
) -> tuple[dict[str, str], dict[str, list[Sample]]]:
    """Returns each entry's content digest, and the samples of each file whose content is not among those present."""
    contents: dict[str, str] = {}
    read: dict[str, list[Sample]] = {}
    for entry in entries:
        if (identity := identity_of(entry)) in seen:
            contents[identity] = seen[identity]
        elif sum(map(len, read.values())) < limits.SAMPLES.most:
            file = SpecimenFile.fetch(line, entry)
            contents[identity] = file.digest
            if file.digest not in present and file.digest not in read:
                read[file.digest] = file.samples()
            del file  # or two large files would be in memory while the next is fetched
    return contents, read


def _as_before(samples: Sequence[StoredSample], specimens: Sequence[Specimen | None]) -> list[Specimen | None]:
    """Matches the signatures in a file that was uploaded again with its earlier samples.

    A newer model may crop them differently, so they are matched by their imprints.
    """
    found = [(Imprint.of(specimen.ink), specimen) for specimen in specimens if specimen]
    codes = {sample.place: [sample.imprint] if sample.imprint else [] for sample in samples}
    return [
        next((specimen for imprint, specimen in found if imprint.original_among(codes[place]) is not None), None)
        for place in sorted(codes)
    ]
