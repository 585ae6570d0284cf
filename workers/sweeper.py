"""The role `sweeper`: finds the work whose event or worker got lost, and moves old results out of Redis."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice

from common.buckets import ENROLLMENTS, SCANS, Entry
from common.enrollments import digests_of
from common.line import Line, the_line
from common.logs import log_as_json
from common.records import Upload
from common.refill import is_filled, refill
from tasks.app import connect
from tasks.dispatch import dispatch, recover
from workers.liveness import beat, repeat

TICK_SECONDS = 0.2
BATCH = 200
ARCHIVE_LOCK = "paraph:results:archive-lock"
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
        sweep_scans: line.settings.sweep_seconds,
        sweep_enrollments: line.settings.sweep_seconds,
        archive: line.settings.results_in_redis_seconds / SEGMENTS_PER_RETENTION,
    }
    threads = [repeat(partial(chore, line), seconds, stop) for chore, seconds in chores.items()]
    threads.append(repeat(partial(beat, line, "sweeper"), line.heartbeats.INTERVAL, stop))
    while not stop.wait(1):
        if not all(thread.is_alive() for thread in threads):
            raise SystemExit("A chore of the sweeper has crashed.")


def keep_moving(line: Line) -> None:
    for backlog in (line.signers, line.scans):
        recover(line, backlog)
        dispatch(backlog)


def sweep_scans(line: Line) -> None:
    began = time.time()
    for batch in _paced(line, SCANS):
        if not (is_filled(line) and line.has_room()):
            return
        scans = {line.ids.upload(entry): entry for entry in batch if not (entry.is_deletion or entry.is_folder)}
        for job in line.scans.unknown_among(list(scans)) if scans else ():
            key, version, etag = scans[job].key, scans[job].version, scans[job].etag
            line.admit(Upload.of(key, version, etag, line.buckets.headers(SCANS, key, version)))
    line.scans.forget_unasked(since=began)


def sweep_enrollments(line: Line) -> None:
    for folder in line.enrollments.outdated(digests_of(chain.from_iterable(_paced(line, ENROLLMENTS)))):
        line.specimens_changed(folder, again=False)


def archive(line: Line) -> None:
    lock = line.redis.lock(ARCHIVE_LOCK, timeout=60, blocking=False)
    while is_filled(line) and lock.acquire():
        try:
            if not line.results.archive_segment(line.settings.results_in_redis_seconds):
                return
        finally:
            lock.release()


def _paced(line: Line, bucket: str) -> Iterator[list[Entry]]:
    """Lists at a bounded rate, so that the load stays flat however many objects pile up."""
    entries = line.buckets.entries(bucket, versions=True)
    began = time.monotonic()
    while batch := list(islice(entries, BATCH)):
        yield batch
        time.sleep(max(began + len(batch) / line.settings.sweep_objects_per_second - time.monotonic(), 0))
        began = time.monotonic()
