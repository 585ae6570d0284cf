"""How the line is doing, and what to do about it."""

from dataclasses import dataclass, field

from redis.exceptions import RedisError

from common.backlog import Summary
from common.buckets import RESULTS, StoreError
from common.ids import SECRET_KEY
from common.line import ENROLL, VERIFY, Line
from common.refill import is_filled
from common.webhook import FAULT
from paraph.results import Decision

SLOW_SECONDS = 300
WITHOUT = {
    VERIFY: "No worker serves the queue `verify`, so scans wait. Start `paraph worker --queue verify`.",
    ENROLL: "No worker serves the queue `enroll`, so new signers wait. Start `paraph worker --queue enroll`.",
    "gateway": "No gateway runs, so scans wait for the next sweep and the API is down. Start `paraph gateway`.",
    "sweeper": "No sweeper runs, so lost or postponed work stays where it is. Start `paraph sweeper`.",
}


@dataclass
class Status:
    roles: dict[str, int] = field(default_factory=dict)
    backlogs: dict[str, Summary] = field(default_factory=dict)
    decisions: dict[Decision, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    webhook_fault: str | None = None


def status_of(line: Line) -> Status:
    try:
        status = status_in_redis(line)
    except RedisError as error:
        status = Status(problems=[f"Redis does not answer ({error}). Check it and PARAPH_REDIS_URL."])
    try:
        line.buckets.get(RESULTS, SECRET_KEY)
    except StoreError as error:
        status.problems.append(f"{error} Check it and the PARAPH_S3_* settings; a new store needs `paraph setup`.")
    return status


def status_in_redis(line: Line) -> Status:
    alive = line.heartbeats.alive()
    status = Status(
        {role: alive[role] for role in WITHOUT},
        {backlog.name: backlog.summary() for backlog in (line.scans, line.signers)},
        line.results.recent.counts(),
        [advice for role, advice in WITHOUT.items() if not alive[role]],
    )
    for queue, backlog in status.backlogs.items():
        if backlog.oldest_seconds > SLOW_SECONDS:
            minutes = backlog.oldest_seconds / 60
            status.problems.append(f"A job in `{queue}` has waited {minutes:.0f} minutes. Add workers for that queue.")
    if failed := status.decisions[Decision.FAILED]:
        status.problems.append(
            f"{failed} failed. See why with `paraph results --decision failed`, then `paraph retry`."
        )
    if fault := line.redis.get(FAULT):
        status.webhook_fault = str(fault)
        status.problems.append(f"The webhook fails ({fault!s}). Check PARAPH_WEBHOOK_URL; its results wait for it.")
    if not is_filled(line):
        status.problems.append("Redis has come back empty. The sweeper refills it from the buckets.")
    return status
