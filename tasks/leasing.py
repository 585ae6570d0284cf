"""The wrapper around every task. It keeps the lease alive, and puts the job back if anything goes wrong."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from celery import Task
from kombu.exceptions import OperationalError

from paraph.common.logs import log, public_cause
from paraph.common.stores.errors import OUTAGES, OvertakenError
from paraph.common.stores.ids import document_of
from paraph.common.stores.line import VERIFY, Line, the_line
from paraph.common.stores.redis.backlog import Backlog, Lease
from paraph.common.stores.redis.metrics import STEP_FAILURES, STEP_SECONDS
from paraph.tasks.app import app
from paraph.tasks.dispatch import dispatch
from paraph.tasks.lease_renewer import renewer_for
from paraph.tasks.message import StepMessage

type Step = Callable[[Line, StepMessage], StepMessage | None]
RETRY_SECONDS = 1


class StepError(Exception):
    """The error that Flower shows. It has the original's traceback, and a message that names no signer."""


def step(name: str, queue: str) -> Callable[[Step], Task]:
    """A decorator that makes a Celery task. The chain continues if the task returns a message, and ends on None."""

    def register(work: Step) -> Task:
        def run(task: Task, message: StepMessage) -> StepMessage | None:
            line, began = the_line(), time.perf_counter()
            backlog = line.scan_jobs if queue == VERIFY else line.learning_jobs
            try:
                passed_on = _under_lease(line, backlog, work, message)
            except Exception as error:
                cause = public_cause(error)
                log.warning("step failed", document=document_of(message.lease.job), step=name, cause=cause)
                line.metrics.count(STEP_FAILURES, name)
                raise StepError(cause).with_traceback(error.__traceback__) from None
            line.metrics.observe(STEP_SECONDS, name, time.perf_counter() - began)
            if passed_on is None:
                task.request.chain = None
                with suppress(*OUTAGES, OperationalError):  # the sweeper dispatches too
                    dispatch(backlog)
            return passed_on

        return app.task(run, name=name, bind=True, shared=False, lazy=False)

    return register


def begin(line: Line, backlog: Backlog, lease: Lease) -> str | None:
    """Counts a try, in a job's first step. Returns the reason for giving up if the tries are used up, and else None."""
    tries = backlog.begin(lease)
    if tries is None:
        raise OvertakenError("The lease has passed to another run.")
    line.check_open()
    if tries > line.settings.max_tries:
        return f"Given up after {tries - 1} tries. {backlog.last_cause(lease.job)}"
    return None


def _under_lease(line: Line, backlog: Backlog, work: Step, message: StepMessage) -> StepMessage | None:
    renewer, started = renewer_for(line), time.time()
    renewer.held = backlog, message.lease
    try:
        if message.begun_at:
            is_young = abs(started - message.begun_at) < renewer.interval  # most chains end before a renewal is due
            return work(line, message) if is_young or backlog.touch(message.lease) else None
        return work(line, replace(message, begun_at=started))
    except OvertakenError:
        backlog.postpone(message.lease, delay=0)
        return None
    except OUTAGES:
        backlog.postpone(message.lease, RETRY_SECONDS)
        raise
    except Exception as error:
        backlog.fail(message.lease, f"{type(error).__name__}: {error}", RETRY_SECONDS)
        raise
    finally:
        renewer.held = None
