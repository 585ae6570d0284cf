"""Keeps a signer's template in step with their specimens."""

from dataclasses import replace

from common.buckets import ENROLLMENTS, Entry
from common.enrollments import Enrollment, digests_of, specimens_among
from common.line import Line
from paraph import limits
from paraph.enrollment import Sample, build_template, read_samples
from paraph.errors import EnrollmentError, UnreadableError
from paraph.template import Status

ESTABLISHED = (Status.USED, Status.SUPERSEDED)


def bring_up_to_date(line: Line, signer: str, is_quiet: bool) -> bool:
    """False, with nothing learned, where loose files may still be arriving."""
    last = line.enrollments.last(signer)
    # Listing again after each write catches the specimens that came meanwhile.
    while is_outdated(line, last, listing := line.enrollments.listing(last)):
        files = [_samples_in(line, entry) for entry in specimens_among(listing)]
        ends_with_session = bool(files) and len(files[-1]) > 1
        if not (is_quiet or ends_with_session):
            return False
        enrollment = Enrollment(signer=signer, digests=digests_of(listing))
        last, is_quiet = _learn(line, enrollment, [sample for file in files for sample in file], last), False
        line.enrollments.save(last)
    line.enrollments.mark_learned(last)
    return True


def give_up(line: Line, signer: str, cause: str) -> None:
    """Records the failure, so that these specimens are not tried for ever. The template stays as it was."""
    last = line.enrollments.last(signer)
    failed = last.model_copy(update={"digests": digests_of(line.enrollments.listing(last)), "problem": cause})
    line.enrollments.save(failed)
    line.enrollments.mark_learned(failed)


def is_outdated(line: Line, last: Enrollment, listing: list[Entry]) -> bool:
    if digests_of(listing) != last.digests:
        return True
    return bool(last.digests) and not last.problem and not line.templates.exists(last.signer)


def _learn(line: Line, enrollment: Enrollment, samples: list[Sample], last: Enrollment) -> Enrollment:
    established = {report.name for report in last.samples if report.status in ESTABLISHED}
    try:
        template = build_template(samples, line.settings.method, established)
    except EnrollmentError as error:
        if last.digests:  # else the template came from elsewhere, and is not ours to remove
            line.templates.remove(enrollment.signer)
        return enrollment.model_copy(update={"problem": str(error)})
    line.templates.put(enrollment.signer, replace(template, specimen_digest=enrollment.digest))
    return enrollment.model_copy(update={"samples": list(template.samples), "warnings": list(template.warnings)})


def _samples_in(line: Line, entry: Entry) -> list[Sample]:
    name = f"{entry.key}@{entry.version or entry.etag}"
    try:
        return read_samples(line.buckets.get(ENROLLMENTS, entry.key, entry.version, limits.BYTES) or b"", name)
    except UnreadableError as error:
        return [Sample(name, None, str(error))]
