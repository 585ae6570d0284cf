"""The start of a scan's chain: fetching it, and finding out whether there is anything to compare."""

from dataclasses import dataclass, field

from paraph import limits
from paraph.common.records.scans import ScanJob, ScanResult, Upload, now
from paraph.common.records.signers import Signer
from paraph.common.stores.buckets import SCANS
from paraph.common.stores.line import Line
from paraph.common.workflows.batches import open_for_letter
from paraph.common.workflows.cheques import presented, under_its_mandate
from paraph.common.workflows.lookup import NotEnrolled, StillLearning, template_of
from paraph.errors import UnreadableError
from paraph.results import Decision
from paraph.scans import cash_letter, read_pages
from paraph.sources import load
from paraph.template import Template

WAIT_SECONDS = (0.2, 10.0)
NO_SIGNER = "The scan names no signer. Put it under SIGNER/, or give it the metadata `signer`."
GONE = "The scan was deleted from the bucket before it was read."


@dataclass(frozen=True)
class Comparison:
    """What a scan is compared with."""

    result_id: str
    holders: list[str]  # whose signatures count
    template_ids: dict[str, str]  # of the holders and the members of their household who have enrolled
    revisions: dict[str, str]  # of everyone whom the scan names. If one changes, the scan starts over


@dataclass(frozen=True)
class Ready:
    job: ScanJob  # under its mandate
    comparison: Comparison
    content: bytes
    templates: dict[str, Template]


@dataclass(frozen=True)
class Decided:
    result: ScanResult
    revisions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class CashLetter:
    job: ScanJob  # with its batch
    result_id: str  # which it would have if it failed
    scan_id: str
    cheques: list[cash_letter.Cheque]


@dataclass(frozen=True)
class NotYet:
    seconds: float

    @classmethod
    def after_waiting(cls, job: ScanJob) -> NotYet:
        """The longer a job has waited, the less often it asks."""
        waited = (now() - job.received_at).total_seconds()
        return cls(min(max(waited / 8, WAIT_SECONDS[0]), WAIT_SECONDS[1]))


@dataclass(frozen=True)
class Finished:
    """The job has nothing left to do."""


type Intake = Ready | Decided | CashLetter | NotYet | Finished


def take_in(line: Line, sent: ScanJob, failure: str | None) -> Intake:
    """`failure` is given once the job has used up its tries.

    The result's id follows from the scan as it was `sent`, so that no change of a mandate makes it another scan.
    """
    with line.database.read() as db:
        if sent.cheques:
            is_done = db.uploads.count_cheques(line.ids.upload(sent)) >= sent.cheques
            return Finished() if is_done else NotYet.after_waiting(sent)
        job = under_its_mandate(db, sent)
        names = job.mandate.holders if job.mandate else job.names
        signers = [db.signers.get(name) for name in (*names, *job.members)]
    if any(signer.is_stale and not signer.is_being_erased for signer in signers):
        return NotYet.after_waiting(job)
    try:
        content = fetch(line, job)
    except UnreadableError as error:
        return _without_content(line, sent, job, str(error))

    scan_id = job.part.scan_id if job.part else line.ids.scan(job.key, content)
    result_id = job.result_id or result_id_for(line, sent, scan_id)
    if (is_letter := cash_letter.recognises(content)) and not job.batch:
        job = open_for_letter(line, job, result_id)
    job = presented(line, job, result_id)
    if failure:
        return Decided(uncompared(job, result_id, Decision.FAILED, failure))
    try:
        limits.SIGNERS.check(len(job.mandate.holders if job.mandate else job.signers) + len(job.members))
        if is_letter:
            return CashLetter(job, result_id, scan_id, cash_letter.cheques_in(content))
        return _with_templates(line, job, result_id, content, signers)
    except UnreadableError as error:
        return Decided(uncompared(job, result_id, Decision.UNREADABLE, str(error)))


def fetch(line: Line, upload: Upload) -> bytes:
    if upload.part and upload.part.fault:
        raise UnreadableError(upload.part.fault)
    if upload.part and not upload.part.length:
        return cash_letter.checked_front(b"")
    span = (upload.part.offset, upload.part.length) if upload.part else (0, 0)
    content = line.buckets.get(SCANS, upload.key, upload.version, limits.BYTES, span)
    if content is None:
        raise UnreadableError(GONE)
    return cash_letter.checked_front(content) if upload.part else content


def result_id_for(line: Line, upload: Upload, scan_id: str) -> str:
    """The same for the same key, bytes and claim. A result from release 0.1 has the scan's own id, and keeps it."""
    with line.database.read() as db:
        early = db.results.get(scan_id)
    return scan_id if early and early.claim == upload.claim else line.ids.result(scan_id, upload.claim)


def uncompared(upload: Upload, result_id: str, decision: Decision, reason: str) -> ScanResult:
    reason = " ".join([*upload.doubts, reason]).strip()
    return ScanResult(id=result_id, **vars(upload), decision=decision, reason=reason)


def _without_content(line: Line, sent: ScanJob, job: ScanJob, reason: str) -> Decided | Finished:
    """The bytes cannot name the result, so one that an earlier run gave must be found by other means."""
    with line.database.read() as db:
        if not (job.result_id or db.uploads.unfinished_among([line.ids.upload(job)])):
            return Finished()
    scan_id = job.part.scan_id if job.part else line.ids.scan(job.key, job.etag.encode())
    result_id = job.result_id or result_id_for(line, sent, scan_id)
    return Decided(uncompared(presented(line, job, result_id), result_id, Decision.UNREADABLE, reason))


def _with_templates(
    line: Line, job: ScanJob, result_id: str, content: bytes, signers: list[Signer]
) -> Ready | Decided | NotYet:
    found = {signer.name: template_of(line, signer, trusts_events=job.is_announced) for signer in signers}
    if StillLearning() in found.values():
        return NotYet.after_waiting(job)
    holders = _holders_of(job, signers)
    templates = {name: template for name in holders if isinstance(template := found[name], Template)}
    revisions = {signer.name: signer.revision for signer in signers}
    if templates and len(templates) >= (job.needed_of(len(holders)) or 1):
        templates |= {name: template for name in job.members if isinstance(template := found[name], Template)}
        template_ids = {name: template.id for name, template in templates.items()}
        return Ready(job, Comparison(result_id, holders, template_ids, revisions), content, templates)

    for _ in read_pages(load(content)):
        pass  # no enrolment would mend an unreadable scan
    missing = {name: lack.reason for name in holders if isinstance(lack := found[name], NotEnrolled)}
    reason = next(iter(missing.values()), "" if job.doubt else NO_SIGNER)
    if job.mandate:
        reason = f"The mandate's holder {next(iter(missing))} is needed. {reason}"
    elif job.account and not job.doubt:
        reason = f"The account has no mandate. {reason}"
    result = uncompared(job, result_id, Decision.UNKNOWN_SIGNER, reason)
    return Decided(result.model_copy(update={"awaits": tuple(missing) if job.is_joint else ()}), revisions)


def _holders_of(job: ScanJob, signers: list[Signer]) -> list[str]:
    if job.mandate:
        return list(job.mandate.holders)
    # Beside `signers`, the key may name a mere account. If it names someone with specimens, they must sign too.
    named = [one for one in signers if one.name in job.names]
    return [one.name for one in named if one.name in job.signers or one.is_known or not job.signers]
