"""The task that runs a signer's pairwise learning, on a queue of its own."""

from common.learning import bring_up_to_date, give_up
from common.line import ENROLL, LearningJob, Line
from common.logs import log
from tasks.guard import step
from tasks.parcel import Parcel


@step("paraph.enroll", ENROLL)
def enroll(line: Line, parcel: Parcel) -> None:
    job, tries = LearningJob.model_validate_json(parcel.job), line.signers.begin(parcel.lease)
    if tries is None:
        return
    if tries > line.settings.max_tries:
        give_up(line, job.signer, line.signers.last_cause(parcel.lease.job))
    elif wait := bring_up_to_date(line, job):
        line.signers.postpone(parcel.lease, wait)
        return
    line.wake_scans(job.signer)
    line.signers.finish(parcel.lease)
    log.info("signer up to date", signer=parcel.lease.job)
