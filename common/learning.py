"""Keeps a signer's template in step with their specimens."""

import time
from dataclasses import replace
from functools import cache, partial

from common.buckets import ENROLLMENTS, Entry
from common.enrollments import Enrollment, digests_of, sample_name, specimens_among
from common.line import LearningJob, Line
from paraph import limits
from paraph.enrollment.learning import Sample, build_template, read_samples
from paraph.errors import EnrollmentError, UnreadableError
from paraph.template import SampleReport, Status

ESTABLISHED = (Status.USED, Status.SUPERSEDED)
RETIRED = "Retired by a person."


def bring_up_to_date(line: Line, job: LearningJob) -> float:
    """Gives 0 when that is done, or else the seconds to wait because loose files may still be arriving."""
    last = line.enrollments.last(job.signer)
    samples_of = cache(partial(samples_in, line))
    # Listing again after each write catches the specimens that came meanwhile.
    while line.is_outdated(last, listing := line.enrollments.listing(last)):
        specimens = specimens_among(listing)
        wait = _until_quiet(job, listing, line.settings.quiet_seconds) if digests_of(listing) != last.digests else 0
        if wait > 0 and not (specimens and len(samples_of(specimens[-1])) > 1):  # a session is complete
            return wait
        samples = [sample for entry in specimens for sample in samples_of(entry)]
        begun = Enrollment(signer=job.signer, digests=digests_of(listing), rulings=line.enrollments.rulings(job.signer))
        last = _learn(line, begun, samples, last)
        line.enrollments.save(last)
    if not listing and line.erasures.has_tombstone(job.signer):
        line.erasures.remove_derived(job.signer)  # whatever a learning wrote while the signer was being erased
    else:
        line.enrollments.mark_learned(last)
    return 0


def give_up(line: Line, signer: str, cause: str) -> None:
    """Records the failure, so that these specimens are not tried for ever. The template stays as it was."""
    last = line.enrollments.last(signer)
    digests, rulings = digests_of(line.enrollments.listing(last)), line.enrollments.rulings(signer)
    failed = last.model_copy(update={"digests": digests, "rulings": rulings, "problem": cause})
    line.enrollments.save(failed)
    line.enrollments.mark_learned(failed)


def _until_quiet(job: LearningJob, listing: list[Entry], quiet_seconds: float) -> float:
    now = time.time()
    changes = [job.asked_at, *(entry.modified.timestamp() for entry in listing)]
    # A time well in the future is another machine's wrong clock.
    return max((change for change in changes if change < now + quiet_seconds), default=0) + quiet_seconds - now


def _learn(line: Line, enrollment: Enrollment, samples: list[Sample], last: Enrollment) -> Enrollment:
    established = {report.name for report in last.samples if report.status in ESTABLISHED}
    established |= {name for name, is_trusted in enrollment.rulings.items() if is_trusted}
    active = [sample for sample in samples if enrollment.rulings.get(sample.name, True)]
    retired = [SampleReport(one.name, Status.RETIRED, note=RETIRED) for one in samples if one not in active]
    considered = _newest(active, established)
    try:
        template = build_template(considered, line.settings.method, established)
    except EnrollmentError as error:
        if established:  # else any template came from elsewhere, and is not ours to remove
            line.templates.remove(enrollment.signer)
        return enrollment.model_copy(update={"samples": retired, "problem": str(error)})
    line.templates.put(enrollment.signer, replace(template, specimen_digest=enrollment.digest))
    warnings = list(template.warnings)
    if len(considered) < len(active):
        warnings.append(f"There are {len(active)} samples. Only {len(considered)} of the newest were looked at.")
    return enrollment.model_copy(update={"samples": [*template.samples, *retired], "warnings": warnings})


def _newest(samples: list[Sample], established: set[str]) -> list[Sample]:
    """Screening compares every pair, so it gets a bounded number. A flood of new ones displaces no established one."""
    trusted = [sample for sample in samples if sample.name in established][-limits.SAMPLES.most // 2 :]
    others = [sample for sample in samples if sample.name not in established][len(trusted) - limits.SAMPLES.most :]
    kept = {*trusted, *others}
    return [sample for sample in samples if sample in kept]


def samples_in(line: Line, entry: Entry) -> list[Sample]:
    name = sample_name(entry)
    try:
        return read_samples(line.buckets.get(ENROLLMENTS, entry.key, entry.version, limits.BYTES) or b"", name)
    except UnreadableError as error:
        return [Sample(name, None, str(error))]
