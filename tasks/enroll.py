"""The task that runs a signer's pairwise learning, on a queue of its own."""

from paraph.common.logs import log
from paraph.common.stores.line import ENROLL, Line
from paraph.common.workflows.enrolling.learning import StillArriving, bring_up_to_date, give_up
from paraph.common.workflows.enrolling.relearning import note_model, relearn_if_outdated
from paraph.tasks.leasing import begin, step
from paraph.tasks.message import StepMessage


@step("paraph.enroll", ENROLL)
def enroll(line: Line, message: StepMessage) -> None:
    signer, lease = message.job, message.lease
    if failure := begin(line, line.learning_jobs, lease):
        give_up(line, signer, failure)
        note_model(line, signer)  # or the sweeper would ask for this signer again and again
    elif isinstance(outcome := bring_up_to_date(line, signer), StillArriving):
        line.learning_jobs.postpone(lease, outcome.seconds)
        return
    else:
        relearn_if_outdated(line, signer)
    line.learning_jobs.finish(lease)
    log.info("signer up to date", signer=lease.job)
