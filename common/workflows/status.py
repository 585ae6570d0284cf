"""How the line is doing, and what to do about it."""

import secrets
import shutil
from dataclasses import dataclass, field

from redis.exceptions import OutOfMemoryError, ReadOnlyError, RedisError

from paraph.common.stores.buckets import RESULTS
from paraph.common.stores.errors import ClosedError, FullError, StoreError
from paraph.common.stores.line import ENROLL, LINE_ID_KEY, VERIFY, Line
from paraph.common.stores.redis.backlog import Summary
from paraph.common.stores.sql.state import Fact
from paraph.results import Decision

SLOW_SECONDS = 300
LEAST_FREE_SHARE = 0.01  # below it, MinIO refuses new objects
PROBE_KEY, PROBE_BYTES = "write-probe", 2**16
MAKE_ROOM = "Free some space. Scans that were stored wait meanwhile, and the line goes on by itself."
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
    # These signers need a reviewer, so they are no problem for the operator.
    disputed: list[str] = field(default_factory=list)
    to_relearn: int = 0  # templates from an older model, which are being relearned in the background


def status_of(line: Line) -> Status:
    status, model = Status(), None
    try:
        _ask_redis(line, status)
        model = line.heartbeats.model()
    except ReadOnlyError:
        status.problems.append("Redis is a read-only replica. PARAPH_REDIS_URL must lead to the primary.")
    except OutOfMemoryError:
        status.problems.append("Redis's memory is full. Raise its `maxmemory`, or lower PARAPH_MAX_BACKLOG.")
    except RedisError as error:
        status.problems.append(f"Redis does not answer ({error}). Check it and PARAPH_REDIS_URL.")
    try:
        _ask_database(line, status, model)
    except ClosedError as error:
        status.problems.append(str(error))
    except StoreError as error:
        status.problems.append(f"{error} Check it and PARAPH_DATABASE_URL.")
    try:
        line.buckets.get(RESULTS, LINE_ID_KEY)
    except StoreError as error:
        status.problems.append(f"{error} Check it and the PARAPH_S3_* settings; a new store needs `paraph setup`.")
    return status


def storage_problems(line: Line) -> list[str]:
    """A store whose disk is full still answers every read. So this writes to the object store and to the database."""
    problems = []
    if (file := line.database.file) and file.parent.exists():
        disk = shutil.disk_usage(file.parent)
        if disk.free < LEAST_FREE_SHARE * disk.total:
            problems.append(
                f"The disk that holds {file.parent} is full: {disk.free / 1e6:,.0f} MB are left. {MAKE_ROOM}"
            )
    for write in (_write_to_bucket, _write_to_database):
        try:
            write(line)
        except FullError as error:
            problems.append(f"{error} {MAKE_ROOM}")
        except StoreError:
            pass  # `status_of` names a store that does not answer
    return problems


def _write_to_bucket(line: Line) -> None:
    line.buckets.put(RESULTS, PROBE_KEY, bytes(PROBE_BYTES))
    line.buckets.purge(RESULTS, PROBE_KEY)


def _write_to_database(line: Line) -> None:
    line.check_open()
    with line.database.write() as db:
        db.state.put(Fact.WRITE_PROBE, secrets.token_hex(PROBE_BYTES // 2))
    with line.database.write() as db:
        db.state.remove(Fact.WRITE_PROBE)


def _ask_redis(line: Line, status: Status) -> None:
    alive = line.heartbeats.alive()
    status.roles = {role: alive[role] for role in WITHOUT}
    status.problems += [advice for role, advice in WITHOUT.items() if not alive[role]]
    for backlog in (line.scan_jobs, line.learning_jobs):
        status.backlogs[backlog.name] = summary = backlog.summary()
        if summary.oldest_seconds > SLOW_SECONDS:
            minutes = summary.oldest_seconds / 60
            status.problems.append(f"A job in `{backlog.name}` has waited {minutes:.0f} minutes. Add workers for it.")
    if line.redis.info("persistence").get("aof_enabled"):
        status.problems.append("Redis writes the signatures in flight to its disk. Run it with `appendonly no`.")
    line.heartbeats.check_writable()


def _ask_database(line: Line, status: Status, model: str | None) -> None:
    line.check_open()
    with line.database.read() as db:
        status.decisions = {decision: db.statistics.count(decision) for decision in Decision}
        status.webhook_fault, status.disputed = db.state.get(Fact.WEBHOOK_FAULT), db.signers.disputed()
        status.to_relearn = db.signers.count_outdated(model) if model else 0
    if failed := status.decisions[Decision.FAILED]:
        status.problems.append(
            f"{failed} failed. See why with `paraph results --decision failed`, then `paraph retry`."
        )
    if fault := status.webhook_fault:
        status.problems.append(f"The webhook fails ({fault}). Check PARAPH_WEBHOOK_URL; its results wait for it.")
