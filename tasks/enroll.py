"""The task that runs a signer's pairwise learning, on a queue of its own."""

import time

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
    until_quiet = job.asked_at + line.settings.quiet_seconds - time.time()
    if tries > line.settings.max_tries:
        give_up(line, job.signer, line.signers.last_cause(parcel.lease.job))
    elif not bring_up_to_date(line, job.signer, is_quiet=until_quiet <= 0):
        line.signers.postpone(parcel.lease, max(until_quiet, 0))
        return
    line.wake_scans(job.signer)
    line.signers.finish(parcel.lease)
    log.info("signer up to date", signer=parcel.lease.job)
