"""Keeps a signer's template in step with their samples."""

from contextlib import suppress
from dataclasses import dataclass, replace

from paraph.common.records.signers import Signer, StoredSample, basis_of
from paraph.common.stores.buckets import Entry
from paraph.common.stores.errors import OvertakenError
from paraph.common.stores.inks import InkStore
from paraph.common.stores.line import Line
from paraph.common.stores.specimens import digests_of, identity_of, listing_of, specimens_among
from paraph.common.workflows.admission import run_again
from paraph.common.workflows.enrolling.arrivals import take_in_files
from paraph.common.workflows.enrolling.copied_templates import reconcile_template
from paraph.common.workflows.enrolling.judging import MOST_ADMITTED
from paraph.common.workflows.enrolling.waiting import seconds_to_wait
from paraph.enrollment.learning import NO_SIGNATURE, NOTES, Sample, derive_template
from paraph.enrollment.reports import SampleReport, Status
from paraph.results import Decision

NO_REFERENCE = "No reference is left. A reviewer can admit a sample, or start afresh."
SAME_ACT = "Another reference shows the same signing act, and counts instead."


@dataclass(frozen=True)
class UpToDate:
    pass


@dataclass(frozen=True)
class StillArriving:
    seconds: float  # to wait before asking again


def bring_up_to_date(line: Line, name: str) -> UpToDate | StillArriving:
    """Judges new specimens and learns the template.

    If a file or a ruling arrives meanwhile, it starts another round.
    """
    while True:
        with line.database.read() as db:
            signer, seen = db.signers.get(name), db.specimen_files.contents(name)
        if not signer.is_stale or signer.is_being_erased:
            return UpToDate()
        listing = _listing(line, name)
        specimens = specimens_among(listing)
        arrivals = [entry for entry in specimens if identity_of(entry) not in seen]
        if arrivals and (seconds := seconds_to_wait(line, signer, arrivals)):
            return StillArriving(seconds)
        with suppress(OvertakenError):
            signer, is_all = take_in_files(line, reconcile_template(line, signer), specimens)
            signer = _derive(line, signer)
            # Listing again catches the specimens that came meanwhile without an event.
            if is_all and (digests := digests_of(listing)) == digests_of(_listing(line, name)):
                _finish(line, signer, digests)


def give_up(line: Line, name: str, cause: str) -> None:
    """Records the failure, so that these specimens are not retried for ever. An outdated template is deleted."""
    with line.database.read() as db:
        signer, basis = db.signers.get(name), basis_of(db.samples.of(name))
    if signer.template and signer.basis != basis:
        line.templates.purge(name)
        signer = replace(signer, template=None, is_copied=False, basis="")
    digests = digests_of(_listing(line, name))
    with line.database.write() as db:
        db.signers.change(signer, is_stale=False, has_failed=True, problem=cause)
        db.specimen_files.put_digests(name, digests)


def _listing(line: Line, name: str) -> list[Entry]:
    with line.database.read() as db:
        folders = db.specimen_files.folders_of(name)
    return listing_of(line.buckets, folders)


def _derive(line: Line, signer: Signer) -> Signer:
    with line.database.read() as db:
        samples = db.samples.of(signer.name)
    if (basis := basis_of(samples)) == signer.basis:
        return signer
    admitted = [sample for sample in samples if sample.counts]
    specimens = InkStore(line.buckets, line.ids, signer.name).of(admitted[-MOST_ADMITTED:])
    if not specimens:
        if signer.template:
            line.templates.purge(signer.name)
        with line.database.write() as db:
            return db.signers.change(signer, template=None, is_copied=False, basis=basis, warnings=[])

    references = [Sample(one.name, specimens[one.id]) for one in admitted if one.id in specimens]
    learned = derive_template(references, line.settings.method, signer.is_disputed)
    template = replace(learned, specimen_digest=line.ids.signer(signer.name))  # this marks it as learned by this line
    line.templates.put(signer.name, template)
    reports = {report.name: report for report in template.samples}
    with line.database.write() as db:
        db.samples.put(*(_as_reported(sample, reports.get(sample.name)) for sample in admitted))
        warnings = list(template.warnings)
        return db.signers.change(signer, template=template.id, is_copied=False, basis=basis, warnings=warnings)


def _as_reported(admitted: StoredSample, report: SampleReport | None) -> StoredSample:
    """Updates an admitted sample from the template's report. It stays admitted, but may no longer be a reference."""
    if report is None:
        return replace(admitted, status=Status.SUPERSEDED, fit=None, note=NOTES[Status.SUPERSEDED])
    if report.status == Status.DUPLICATE:
        return replace(admitted, status=Status.SUPERSEDED, fit=None, note=SAME_ACT)
    return replace(admitted, status=report.status, fit=report.fit, note=report.note)


def _finish(line: Line, signer: Signer, digests: dict[str, str]) -> None:
    with line.database.write() as db:
        samples = db.samples.of(signer.name)
        db.signers.change(signer, is_stale=False, has_failed=False, problem=_problem_of(signer, samples))
        db.specimen_files.put_digests(signer.name, digests)
        if is_unknown := not (samples or digests or signer.is_established):
            db.signers.remove(signer.name)
        woken = db.results.make_due(Decision.UNKNOWN_SIGNER, signer.name) if signer.template else []
    if is_unknown:  # remove what a learning still wrote while the signer was being erased
        InkStore(line.buckets, line.ids, signer.name).purge()
    run_again(line, woken)


def _problem_of(signer: Signer, samples: list[StoredSample]) -> str | None:
    if signer.template:
        return None
    if signer.is_copied:
        return signer.problem  # the template is damaged
    if signer.is_established:
        return NO_REFERENCE
    present = [sample for sample in samples if sample.is_present and sample.status != Status.RETIRED]
    causes = sorted({sample.note for sample in present if sample.status == Status.UNREADABLE})
    return " ".join([NO_SIGNATURE, *causes]) if present else None
