"""The two ends of a scan's chain: fetching it with its template, and recording its result."""

from dataclasses import dataclass

from common.backlog import Lease
from common.buckets import SCANS
from common.enrollments import Enrollment, digests_of
from common.ids import document_of
from common.learning import is_outdated
from common.line import Line
from common.logs import log
from common.records import ScanResult, Upload, now
from common.tally import DECISIONS, SCORES
from paraph import limits
from paraph.errors import UnreadableError
from paraph.results import Decision, Result
from paraph.steps import find_signature
from paraph.template import Template

WAIT_SECONDS = (0.2, 10.0)
NO_SIGNER = "The scan names no signer. Put it under SIGNER/, or give it the metadata `signer`."
NO_TEMPLATE = "The signer has not enrolled. The scan is checked as soon as they do."
GONE = "The scan was deleted from the bucket before it was read."


@dataclass(frozen=True)
class Ready:
    id: str
    content: bytes
    template: Template


def take_in(line: Line, lease: Lease, upload: Upload) -> Ready | None:
    """None where there is nothing to compare: the scan has then got its result, or been put back."""
    tries = line.scans.begin(lease)
    if tries is None or _waits_for_learning(line, lease, upload):
        return None
    try:
        content, refusal = line.buckets.get(SCANS, upload.key, upload.version, limits.BYTES), GONE
    except UnreadableError as error:
        content, refusal = None, str(error)
    except ValueError:  # S3 allows keys such as a/../b, which its client refuses to ask for
        content, refusal = None, "The S3 client cannot ask for an object with this key."
    scan_id = line.ids.scan(upload.key, upload.etag.encode() if content is None else content)
    if content is None:
        result: Ready | Result | None = Result(Decision.UNREADABLE, refusal)
    elif tries > line.settings.max_tries:
        result = Result(Decision.FAILED, f"Given up after {tries - 1} tries. {line.scans.last_cause(lease.job)}")
    else:
        result = _with_template(line, upload.signer, scan_id, content)
    if isinstance(result, Ready):
        return result
    if result:
        conclude(line, lease, upload, scan_id, result)
    else:
        line.scans.postpone(lease, WAIT_SECONDS[0])
    return None


def conclude(line: Line, lease: Lease, upload: Upload, scan_id: str, result: Result) -> None:
    ours = ScanResult(id=scan_id, **vars(upload), **vars(result))
    standing = line.results.record(ours)
    if standing is ours:
        line.tally.count(DECISIONS, ours.decision)
        if ours.method and ours.score is not None:
            line.tally.observe(SCORES, ours.method, ours.score)
    line.await_signer(standing)
    line.scans.finish(lease)
    log.info("decided", document=document_of(scan_id), decision=standing.decision)


def _waits_for_learning(line: Line, lease: Lease, upload: Upload) -> bool:
    if upload.signer is None or not line.is_learning(upload.signer):
        return False
    # The longer it has waited, the less often it asks.
    waited = (now() - upload.received_at).total_seconds()
    line.scans.postpone(lease, min(max(waited / 8, WAIT_SECONDS[0]), WAIT_SECONDS[1]))
    return True


def _with_template(line: Line, signer: str | None, scan_id: str, content: bytes) -> Ready | Result | None:
    """None where the scan must wait. Events can be late or lost, so only a listing shows what there is to learn."""
    if signer is None:
        return _without_template(content, NO_SIGNER)
    template = line.templates.current(signer)
    listed = digests_of(line.enrollments.listing(Enrollment(signer=signer)))
    if template and template.specimen_digest == Enrollment(signer=signer, digests=listed).digest:
        return Ready(scan_id, content, template)
    last = line.enrollments.last(signer)
    if is_outdated(line, last, line.enrollments.listing(last)):
        line.ask_to_learn(signer, again=False)
        return None
    if template := line.templates.current(signer):  # again, since a learning may have ended meanwhile
        return Ready(scan_id, content, template)
    reason = f"The signer's specimens made no template. {last.problem}" if last.problem else NO_TEMPLATE
    return _without_template(content, reason)


def _without_template(content: bytes, reason: str) -> Result:
    try:
        find_signature(content)
    except UnreadableError as error:
        return Result(Decision.UNREADABLE, str(error))  # no enrolment would mend that
    return Result(Decision.UNKNOWN_SIGNER, reason)
