"""What surrounds every task: the lease is kept alive, and whatever goes wrong puts the job back."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from celery import Task
from kombu.exceptions import OperationalError

from common.backlog import Backlog, Lease
from common.ids import document_of
from common.line import OUTAGES, VERIFY, Line, the_line
from common.logs import log
from tasks.app import app
from tasks.dispatch import dispatch
from tasks.parcel import Parcel

Step = Callable[[Line, Parcel], Parcel | None]
RETRY_SECONDS = 1


def step(name: str, queue: str) -> Callable[[Step], Task]:
    """Makes a task. The chain goes on where it returns a parcel, and ends where it returns None."""

    def register(work: Step) -> Task:
        def run(task: Task, parcel: Parcel) -> Parcel | None:
            line = the_line()
            backlog = line.scans if queue == VERIFY else line.signers
            passed_on = _guarded(line, backlog, work, parcel) if backlog.touch(parcel.lease) else None
            if passed_on is None:
                task.request.chain = None
                with suppress(*OUTAGES, OperationalError):  # the sweeper dispatches too
                    dispatch(backlog)
            return passed_on

        return app.task(run, name=name, bind=True, shared=False, lazy=False)

    return register


def _guarded(line: Line, backlog: Backlog, work: Step, parcel: Parcel) -> Parcel | None:
    keeper = _lease_keeper(line.settings.lease_seconds)
    keeper.held = backlog, parcel.lease
    try:
        return work(line, parcel)
    except OUTAGES:
        backlog.postpone(parcel.lease, RETRY_SECONDS)
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        log.warning("step failed", document=document_of(parcel.lease.job), cause=cause)
        backlog.fail(parcel.lease, cause, RETRY_SECONDS)
        raise
    finally:
        keeper.held = None


class _LeaseKeeper(threading.Thread):
    """Touches the lease during a long step. It dies with its process, and that is how a crash is noticed."""

    held: tuple[Backlog, Lease] | None = None

    def __init__(self, interval: float) -> None:
        super().__init__(daemon=True)
        self._interval = interval

    def run(self) -> None:
        while True:
            time.sleep(self._interval)
            if held := self.held:
                with suppress(*OUTAGES):
                    held[0].touch(held[1])


@cache
def _lease_keeper(lease_seconds: float) -> _LeaseKeeper:
    keeper = _LeaseKeeper(lease_seconds / 4)
    keeper.start()
    return keeper
