"""The two ends of a scan's chain: fetching it with its templates, and recording its result."""

from dataclasses import dataclass

from common.backlog import Lease
from common.buckets import SCANS
from common.enrollments import Enrollment, digests_of
from common.ids import document_of
from common.line import Line
from common.logs import log
from common.records import Part, ScanResult, Upload, now
from common.tally import DECISIONS, SCORES
from paraph import limits
from paraph.errors import UnreadableError
from paraph.results import Decision
from paraph.scans import cash_letter, read_pages
from paraph.sources import load
from paraph.template import Template

WAIT_SECONDS = (0.2, 10.0)
NO_SIGNER = "The scan names no signer. Put it under SIGNER/, or give it the metadata `signer`."
NO_TEMPLATE = "The signer has not enrolled. The scan is checked as soon as they do."
GONE = "The scan was deleted from the bucket before it was read."


@dataclass(frozen=True)
class Ready:
    id: str
    content: bytes
    templates: dict[str, Template]  # by signer


class _StillLearningError(Exception):
    """A signer has specimens that are not in the template yet."""


def take_in(line: Line, lease: Lease, upload: Upload) -> Ready | None:
    """None where there is nothing to compare: the scan has then got its result, been split up, or been put back."""
    tries = line.scans.begin(lease)
    if tries is None:
        return None
    scan_id = upload.part.scan_id if upload.part else line.ids.scan(upload.key, upload.etag.encode())
    try:
        limits.SIGNERS.check(len(upload.claimed))
        if any(map(line.is_learning, upload.claimed)):
            raise _StillLearningError
        content = fetch(line, upload)
        scan_id = scan_id if upload.part else line.ids.scan(upload.key, content)
        if tries > line.settings.max_tries:
            reason = f"Given up after {tries - 1} tries. {line.scans.last_cause(lease.job)}"
            conclude(line, lease, uncompared(upload, scan_id, Decision.FAILED, reason))
        elif cash_letter.recognises(content):
            _split_up(line, lease, upload, scan_id, content)
        else:
            return _with_templates(line, lease, upload, scan_id, content)
    except UnreadableError as error:
        conclude(line, lease, uncompared(upload, scan_id, Decision.UNREADABLE, str(error)))
    except _StillLearningError:
        # The longer it has waited, the less often it asks.
        waited = (now() - upload.received_at).total_seconds()
        line.scans.postpone(lease, min(max(waited / 8, WAIT_SECONDS[0]), WAIT_SECONDS[1]))
    return None


def fetch(line: Line, upload: Upload) -> bytes:
    if upload.part and not upload.part.length:
        return cash_letter.checked_front(b"")
    span = (upload.part.offset, upload.part.length) if upload.part else (0, 0)
    content = line.buckets.get(SCANS, upload.key, upload.version, limits.BYTES, span)
    if content is None:
        raise UnreadableError(GONE)
    return cash_letter.checked_front(content) if upload.part else content


def uncompared(upload: Upload, scan_id: str, decision: Decision, reason: str) -> ScanResult:
    return ScanResult(id=scan_id, **vars(upload), decision=decision, reason=reason)


def conclude(line: Line, lease: Lease, ours: ScanResult) -> None:
    standing = line.results.record(ours)
    if standing is ours:
        line.tally.count(DECISIONS, ours.decision)
        if ours.method and ours.score is not None:
            line.tally.observe(SCORES, ours.method, ours.score)
    line.follow_up(standing)
    line.scans.finish(lease)
    log.info("decided", document=document_of(ours.id), decision=standing.decision)


def _split_up(line: Line, lease: Lease, letter: Upload, scan_id: str, content: bytes) -> None:
    """Each cheque becomes a job of its own, so that a cash letter spreads over all workers."""
    for cheque in cash_letter.cheques_in(content):
        part = Part(line.ids.scan(letter.key, f"{scan_id} {cheque.item}".encode()), cheque.offset, cheque.length)
        own = {"signer": cheque.signer, "signers": (), "need": None, "item": cheque.item, "part": part}
        line.admit(letter.model_copy(update=own))
    line.scans.finish(lease)


def _with_templates(line: Line, lease: Lease, upload: Upload, scan_id: str, content: bytes) -> Ready | None:
    found = {signer: _template_or_reason(line, signer) for signer in upload.claimed}
    templates = {signer: template for signer, template in found.items() if isinstance(template, Template)}
    if templates and len(templates) >= (upload.needed or 1):
        return Ready(scan_id, content, templates)
    for _ in read_pages(load(content)):
        pass  # no enrolment would mend an unreadable scan
    reason = next((reason for reason in found.values() if isinstance(reason, str)), NO_SIGNER)
    result = uncompared(upload, scan_id, Decision.UNKNOWN_SIGNER, reason)
    awaits = tuple(signer for signer in upload.signers if signer not in templates)
    conclude(line, lease, result.model_copy(update={"awaits": awaits}))
    return None


def _template_or_reason(line: Line, signer: str) -> Template | str:
    """Events can be late or lost, so only a listing shows whether there is something to learn."""
    template = line.templates.current(signer)
    listed = digests_of(line.enrollments.listing(Enrollment(signer=signer)))
    if template and template.specimen_digest == Enrollment(signer=signer, digests=listed).digest:
        return template
    last = line.enrollments.last(signer)
    if line.is_outdated(last, line.enrollments.listing(last)):
        line.ask_to_learn(signer, again=False)
        raise _StillLearningError
    reason = f"The signer's specimens made no template. {last.problem}" if last.problem else NO_TEMPLATE
    return line.templates.current(signer) or reason  # again, since a learning may have ended meanwhile
