"""Release 0.1's signers. Each sample keeps its name, its id and its status, and no template is judged anew."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pydantic import BaseModel

from paraph.common.records.keys import composed, decode, spellings_of
from paraph.common.records.signers import Signer, StoredSample, basis_of
from paraph.common.stores.buckets import TEMPLATES, Entry, version_name
from paraph.common.stores.ids import Ids
from paraph.common.stores.inks import InkStore
from paraph.common.stores.line import Line
from paraph.common.stores.specimens import digests_of, identity_of, listing_of, specimens_among
from paraph.common.workflows import rulings
from paraph.common.workflows.enrolling.arrivals import SpecimenFile, put_samples, stored_sample
from paraph.copies import Imprint
from paraph.enrollment.learning import Sample
from paraph.enrollment.reports import ADMITTED, SampleReport, Status
from paraph.errors import TemplateError
from paraph.folder_store import file_name_of
from paraph.results import Decision
from paraph.template import Template

KEPT = re.compile(r"/confirmed-([0-9a-f]{20}-[0-9a-f]{20})\.png@")
COLLIDED = "Held for a person: it was enrolled under another Unicode spelling of this id, perhaps by someone else."
RECUT = "Held for a person: this release finds other signatures in the file than the one that judged it."


class OldRecord(BaseModel):
    signer: str
    digests: dict[str, str] = {}
    samples: list[SampleReport] = []
    warnings: list[str] = []
    problem: str | None = None


@dataclass
class Found:
    """Everything that is stored under any Unicode spelling of one id."""

    samples: list[StoredSample] = field(default_factory=list)
    listing: list[Entry] = field(default_factory=list)
    contents: dict[str, str] = field(default_factory=dict)
    templates: list[Template] = field(default_factory=list)


def import_signers(line: Line, ids: Ids) -> Iterator[str]:
    """Runs after the results. Yields the ids that had several spellings, which are disputed from now on."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for key in (entry.key for entry in line.buckets.entries(TEMPLATES) if entry.key.endswith(".paraph.json")):
        spellings[composed(_record(line, key).signer)].append(key)
    for name, keys in spellings.items():
        with line.database.read() as db:
            is_done = db.signers.get(name).is_known
        records = [] if is_done else [record for key in keys if (record := _record(line, key)).digests]
        if records and _import(line, ids, name, sorted(records, key=lambda record: record.signer != name)):
            yield name


def dispute_copied_twins(line: Line) -> Iterator[str]:
    """Disputes the signers who have a copied-in template under each of two spellings. The file's name gives the id."""
    files = {entry.key for entry in line.buckets.entries(TEMPLATES) if entry.key.endswith(".paraph")}
    for file in files:
        spelling = decode(file.partition(".")[0])
        if (name := composed(spelling)) != spelling and file_name_of(name) in files:
            with line.database.write() as db:
                if db.signers.get(name).is_disputed:
                    continue
                db.signers.mark_stale(name, is_established=True, is_disputed=True)
            yield name


def _record(line: Line, key: str) -> OldRecord:
    return OldRecord.model_validate_json(line.buckets.get(TEMPLATES, key) or b"")


def _import(line: Line, ids: Ids, name: str, records: Sequence[OldRecord]) -> bool:
    found = Found()
    for record in records:
        _gather(line, ids, name, record, found)
    has_collided, template = sum(bool(old.samples) for old in records) > 1, next(iter(found.templates), None)
    is_established = any(
        one.status in (*ADMITTED, Status.HELD, Status.RETIRED) for old in records for one in old.samples
    )
    signer = Signer(
        name,
        is_established=is_established or any(entry.is_deletion for entry in found.listing),
        is_disputed=has_collided or bool(template and template.is_disputed),
        template=template.id if template else None,
        basis="" if has_collided else basis_of(found.samples),
        warnings=records[0].warnings,
        problem=records[0].problem,
    )
    in_template = {one.name for one in template.samples if one.status in ADMITTED} if template else set()
    is_in_step = in_template == {one.name for one in found.samples if one.counts} and not has_collided
    is_all_read = len(found.contents) == len(specimens_among(found.listing))
    with line.database.write() as db:
        db.signers.change(signer, is_stale=not (is_in_step and is_all_read), basis=signer.basis if is_in_step else "")
        put_samples(db, found.samples)
        db.specimen_files.put_contents(name, found.contents)
        db.specimen_files.put_digests(name, digests_of(found.listing))
        for case_id in {sample.kept_from for sample in found.samples if sample.kept_from}:
            if (reviews := db.reviews.history(case_id)) and reviews[-1].decision == "reject":
                rulings.take_back(db, case_id)  # release 0.1 failed to do this
        if template:
            db.results.make_due(Decision.UNKNOWN_SIGNER, name)
    return has_collided


def _gather(line: Line, ids: Ids, name: str, record: OldRecord, found: Found) -> None:
    is_second_hand, template = bool(found.templates), None
    with suppress(TemplateError):  # a missing or damaged one is learned again
        template = Template.from_bytes(line.buckets.get(TEMPLATES, file_name_of(record.signer)) or b"")
    if template and template.specimen_digest:  # otherwise it was copied in, and is adopted when it is first needed
        found.templates.append(template)
    ruled = json.loads(line.buckets.get(TEMPLATES, f"{file_name_of(record.signer)}.rulings") or "{}")
    listing, samples = listing_of(line.buckets, spellings_of(name) | record.digests.keys()), []
    found.listing = list({*found.listing, *listing})
    for entry in specimens_among(listing):
        file_name = f"{entry.key}@{version_name(entry.version, entry.etag)}"
        reports = [one for one in record.samples if file_name in (one.name, one.name.rpartition(" #")[0])]
        if reports:
            file = SpecimenFile.fetch(line, entry)
            found.contents[identity_of(entry)], read = file.digest, file.samples(file_name)
            InkStore(line.buckets, ids, name).put(file.digest, [sample.specimen for sample in read])
            reports = _matched(read, [_as_ruled(report, ruled.get(report.name)) for report in reports], template)
            for place, (one, report) in enumerate(zip(read, reports, strict=True)):
                stored = stored_sample(ids, name, 0, file.digest, place, one.specimen, report)
                samples.append(replace(stored, id=ids.named_sample(record.signer, one.name), arrived_at=entry.modified))

    order = {report.name: place for place, report in enumerate(record.samples)}
    for sample in sorted(samples, key=lambda sample: order.get(sample.name, len(order))):
        number, kept = len(found.samples) + 1, KEPT.search(sample.name)
        sample = replace(sample, number=number, kept_from=kept[1] if kept else None)
        if is_second_hand and sample.is_admitted:
            sample = replace(sample, judged=Status.HELD, status=Status.HELD, note=COLLIDED)
        elif ruled.get(sample.name):
            sample = replace(sample, vouched_after=number)
        found.samples.append(sample)


def _as_ruled(report: SampleReport, is_trusted: bool | None) -> SampleReport:
    """Applies a ruling that the old line had recorded but not yet learned."""
    if is_trusted is False:
        return replace(report, status=Status.RETIRED, note=rulings.RETIRED)
    is_waiting = report.status in (Status.HELD, Status.STRANGER, Status.RETIRED)
    return replace(report, status=Status.USED, note="") if is_trusted and is_waiting else report


def _matched(
    samples: Sequence[Sample], reports: Sequence[SampleReport], template: Template | None
) -> list[SampleReport]:
    """The old reports number a card's signatures as the old model found them.

    If the counts differ, imprints match them.
    """
    by_name = {report.name: report for report in reports}
    if by_name.keys() == {sample.name for sample in samples}:
        return [by_name[sample.name] for sample in samples]
    codes = template.imprints if template and any(report.status in ADMITTED for report in reports) else ()
    is_all_retired = all(report.status == Status.RETIRED for report in reports)

    def report_on(sample: Sample) -> SampleReport:
        if sample.specimen is None or is_all_retired:
            return SampleReport(sample.name, Status.RETIRED if is_all_retired else Status.BLANK)
        if Imprint.of(sample.specimen.ink).original_among(codes) is not None:
            return SampleReport(sample.name, Status.USED)
        return SampleReport(sample.name, Status.HELD, note=RECUT)

    return list(map(report_on, samples))
