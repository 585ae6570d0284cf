"""Feeds Celery's queues from the backlogs, a few jobs at a time, and brings back the jobs that got lost."""

from typing import Any

from celery import chain

from paraph.common.logs import log
from paraph.common.stores.ids import document_of
from paraph.common.stores.line import ENROLL, VERIFY, Line
from paraph.common.stores.redis.backlog import Backlog, Lease
from paraph.tasks.app import PRIORITIES, app, redis_list
from paraph.tasks.message import StepMessage

CHAINS = {
    VERIFY: ("paraph.preprocess", "paraph.overlay", "paraph.extract", "paraph.classify"),
    ENROLL: ("paraph.enroll",),
}
READY = 8  # jobs kept waiting in each queue: enough that no worker idles, few enough that an urgent one overtakes


def dispatch(backlog: Backlog) -> None:
    for lease, job in backlog.take(READY, redis_list(backlog.name, PRIORITIES[-1])):
        start_chain(backlog.name, lease, job)


def start_chain(queue: str, lease: Lease, job: str) -> None:
    # Later steps have a higher priority, so that documents finish one by one and not all at the end of a burst.
    # A Redis list needs no declaration, and kombu goes on with a closed channel if the connection breaks during one.
    steps = [
        app.signature(name, queue=queue, priority=priority, declare=[], task_id=_task_id(lease, name))
        for name, priority in zip(CHAINS[queue], reversed(PRIORITIES), strict=False)
    ]
    chain(*steps, app=app).apply_async((StepMessage(lease, job),))


def recover(line: Line, backlog: Backlog) -> None:
    """Puts back each job whose lease has expired, unless one of its steps is still waiting in Celery's queue."""
    silent = backlog.silent(line.settings.lease_seconds)
    if not silent:
        return
    pipe = line.redis.pipeline()
    for priority in PRIORITIES:
        pipe.lrange(redis_list(backlog.name, priority), 0, -1)
    queues: Any = pipe.execute()
    queued = "".join(message for queue in queues for message in queue)
    for lease in silent:
        if _task_id(lease, "") in queued:
            backlog.touch(lease)
        else:
            log.warning("lease ran out", document=document_of(lease.job), queue=backlog.name)
            backlog.fail(lease, "Its worker crashed, hung or was cut off.", delay=0)


def _task_id(lease: Lease, name: str) -> str:
    """A task's id begins with its document's, so that one search in Flower finds all its steps and tries."""
    return f"{document_of(lease.job)}.{lease.token}.{name.removeprefix('paraph.')}"
