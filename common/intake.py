"""The two ends of a scan's chain: fetching it with its template, and recording its result."""

from dataclasses import dataclass

from common.backlog import Lease
from common.buckets import SCANS
from common.enrollments import digests_of
from common.ids import document_of
from common.line import Line
from common.logs import log
from common.records import ScanResult, Upload, now
from paraph import limits
from paraph.errors import LimitError, UnreadableError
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
    except LimitError as error:
        content, refusal = None, str(error)
    scan_id = line.ids.scan(upload.key, upload.etag.encode() if content is None else content)
    if content is None:
        result: Result | None = Result(Decision.UNREADABLE, refusal)
    elif tries > line.settings.max_tries:
        result = Result(Decision.FAILED, f"Given up after {tries - 1} tries. {line.scans.last_cause(lease.job)}")
    elif upload.signer and (template := line.templates.current(upload.signer)):
        return Ready(scan_id, content, template)
    else:
        result = _without_template(line, upload.signer, content)
    if result:
        conclude(line, lease, upload, scan_id, result)
    else:
        line.scans.postpone(lease, WAIT_SECONDS[0])
    return None


def conclude(line: Line, lease: Lease, upload: Upload, scan_id: str, result: Result) -> None:
    standing = line.results.record(ScanResult(id=scan_id, **vars(upload), **vars(result)))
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


def _without_template(line: Line, signer: str | None, content: bytes) -> Result | None:
    """None where a template is to come, since there are specimens whose event is late or lost."""
    try:
        find_signature(content)
    except UnreadableError as error:
        return Result(Decision.UNREADABLE, str(error))  # no enrolment would mend that
    if signer is None:
        return Result(Decision.UNKNOWN_SIGNER, NO_SIGNER)
    last = line.enrollments.last(signer)
    if digests_of(line.enrollments.listing(last)) != last.digests or (last.digests and not last.problem):
        line.ask_to_learn(signer, again=False)
        return None
    reason = f"The signer's specimens made no template. {last.problem}" if last.problem else NO_TEMPLATE
    return Result(Decision.UNKNOWN_SIGNER, reason)
