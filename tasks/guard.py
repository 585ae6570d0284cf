"""What surrounds every task: the lease is kept alive, and whatever goes wrong puts the job back."""

import time
from collections.abc import Callable
from contextlib import suppress

from celery import Task
from kombu.exceptions import OperationalError

from common.backlog import Backlog
from common.causes import public_cause
from common.ids import document_of
from common.line import OUTAGES, VERIFY, Line, the_line
from common.logs import log
from common.tally import STEP_FAILURES, STEP_SECONDS
from tasks.app import app
from tasks.dispatch import dispatch
from tasks.keeper import keeper_for
from tasks.parcel import Parcel

Step = Callable[[Line, Parcel], Parcel | None]
RETRY_SECONDS = 1


class StepError(Exception):
    """What Flower shows of a failure: its traceback and its public cause."""


def step(name: str, queue: str) -> Callable[[Step], Task]:
    """Makes a task. The chain goes on where it returns a parcel, and ends where it returns None."""

    def register(work: Step) -> Task:
        def run(task: Task, parcel: Parcel) -> Parcel | None:
            line, began = the_line(), time.perf_counter()
            backlog = line.scans if queue == VERIFY else line.signers
            try:
                passed_on = _under_lease(line, backlog, work, parcel)
            except Exception as error:
                cause = public_cause(error)
                log.warning("step failed", document=document_of(parcel.lease.job), step=name, cause=cause)
                line.tally.count(STEP_FAILURES, name)
                raise StepError(cause).with_traceback(error.__traceback__) from None
            line.tally.observe(STEP_SECONDS, name, time.perf_counter() - began)
            if passed_on is None:
                task.request.chain = None
                with suppress(*OUTAGES, OperationalError):  # the sweeper dispatches too
                    dispatch(backlog)
            return passed_on

        return app.task(run, name=name, bind=True, shared=False, lazy=False)

    return register


def _under_lease(line: Line, backlog: Backlog, work: Step, parcel: Parcel) -> Parcel | None:
    keeper = keeper_for(line)
    keeper.held = backlog, parcel.lease
    try:
        return work(line, parcel) if backlog.touch(parcel.lease) else None
    except OUTAGES:
        backlog.postpone(parcel.lease, RETRY_SECONDS)
        raise
    except Exception as error:
        backlog.fail(parcel.lease, f"{type(error).__name__}: {error}", RETRY_SECONDS)
        raise
    finally:
        keeper.held = None
