"""The role `sweeper`: finds the work whose event or worker got lost, archives results, feeds the webhook."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from common.buckets import ENROLLMENTS, SCANS, BadObjectError, DeniedError, Entry
from common.enrollments import digests_of
from common.line import OUTAGES, Line, the_line
from common.logs import log_as_json
from common.records import Upload
from common.refill import is_filled, refill
from common.volume import note_backlogs
from common.webhook import FAULT, Webhook
from tasks.app import connect
from tasks.dispatch import dispatch, recover
from workers.liveness import beat, repeat

TICK_SECONDS = 0.2
BATCH = 200
LOCK_SECONDS = 30
WEBHOOK_SECONDS = 0.5
SEGMENTS_PER_RETENTION = 24


def run_sweeper() -> None:
    log_as_json("sweeper")
    line, stop = the_line(), threading.Event()
    connect(line.settings)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    chores: dict[Callable[[Line], None], float] = {
        keep_moving: TICK_SECONDS,
        refill: 1,
        watch_backlogs: 5,
        sweep_scans: line.settings.sweep_seconds,
        sweep_enrollments: line.settings.sweep_seconds,
        archive: line.settings.results_in_redis_seconds / SEGMENTS_PER_RETENTION,
    }
    if line.settings.webhook_url:
        chores[partial(deliver, Webhook(line))] = WEBHOOK_SECONDS
    else:
        with suppress(*OUTAGES):
            line.redis.delete(FAULT)
    threads = [repeat(partial(chore, line), seconds, stop) for chore, seconds in chores.items()]
    threads.append(repeat(partial(beat, line, "sweeper"), line.heartbeats.INTERVAL, stop))
    while not stop.wait(1):
        if not all(thread.is_alive() for thread in threads):
            raise SystemExit("A chore of the sweeper has crashed.")


def keep_moving(line: Line) -> None:
    for backlog in (line.signers, line.scans):
        recover(line, backlog)
        dispatch(backlog)


def watch_backlogs(line: Line) -> None:
    note_backlogs(line.redis, line.scans.summary().unfinished, line.desk.backlog())


def sweep_scans(line: Line) -> None:
    began = time.time()
    for batch in _paced(line, SCANS):
        while not (is_filled(line) and line.has_room()):
            time.sleep(1)
        scans = {line.ids.upload(entry): entry for entry in batch if not (entry.is_deletion or entry.is_folder)}
        unknown = line.scans.unknown_among(list(scans)) if scans else set()
        for entry in (entry for job, entry in scans.items() if job in unknown):
            with suppress(DeniedError):  # the next pass asks again, and the scans after it must not wait for that
                line.admit(Upload.of(entry.key, entry.version, entry.etag, _metadata_of(line, entry)))
    line.scans.forget_unasked(since=began)


def sweep_enrollments(line: Line) -> None:
    for folder in line.enrollments.outdated(digests_of(chain.from_iterable(_paced(line, ENROLLMENTS)))):
        line.specimens_changed(folder, again=False)


def archive(line: Line) -> None:
    _alone(line, "archive", partial(line.results.archive_segment, line.settings.results_in_redis_seconds))


def deliver(webhook: Webhook, line: Line) -> None:
    _alone(line, "webhook", webhook.deliver_batch)


def _alone(line: Line, name: str, piece_of_work: Callable[[], bool]) -> None:
    """Works until nothing is left, unless another sweeper is at it."""
    lock = line.redis.lock(f"paraph:lock:{name}", timeout=LOCK_SECONDS, blocking=False)
    while is_filled(line) and lock.acquire():
        try:
            if not piece_of_work():
                return
        finally:
            lock.release()


def _metadata_of(line: Line, entry: Entry) -> Mapping[str, str]:
    try:
        return line.buckets.headers(SCANS, entry.key, entry.version)
    except BadObjectError:
        return {}  # the worker cannot fetch it either, and its result will say so


def _paced(line: Line, bucket: str) -> Iterator[list[Entry]]:
    """Lists at a bounded rate, so that the load stays flat however many objects pile up."""
    entries = line.buckets.entries(bucket, versions=True)
    began = time.monotonic()
    while batch := list(islice(entries, BATCH)):
        yield batch
        time.sleep(max(began + len(batch) / line.settings.sweep_objects_per_second - time.monotonic(), 0))
        began = time.monotonic()
