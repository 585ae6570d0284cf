"""The role `sweeper`: finds the work whose event, job or worker got lost, and feeds the webhook."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from paraph.common.logs import log_as_json
from paraph.common.records.keys import signer_in
from paraph.common.records.scans import Upload, now
from paraph.common.stores.buckets import ENROLLMENTS, SCANS, BadObjectError, DeniedError, Entry
from paraph.common.stores.line import Line, the_line
from paraph.common.stores.specimens import digests_of
from paraph.common.stores.sql.results import hour_of
from paraph.common.stores.sql.state import Fact
from paraph.common.workflows.admission import admit, ask_to_learn, run_again, specimens_changed
from paraph.common.workflows.webhook import Webhook
from paraph.tasks.app import connect
from paraph.tasks.dispatch import dispatch, recover
from paraph.workers.liveness import beat, repeat

TICK_SECONDS = 0.2
BATCH = 200
LOCK_SECONDS = 30
WEBHOOK_SECONDS = 0.5
READING_SECONDS = 10
RELEARNED_AT_ONCE = 8  # few, so that a new enrolment never waits long behind them


def run_sweeper() -> None:
    log_as_json("sweeper")
    line, stop = the_line(), threading.Event()
    connect(line.settings)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    sweeps = (sweep_scans, sweep_due_results, sweep_enrollments, sweep_stale_signers, sweep_outdated_templates)
    chores: dict[Callable[[Line], None], float] = {keep_moving: TICK_SECONDS, note_backlogs: READING_SECONDS}
    chores |= dict.fromkeys(sweeps, line.settings.sweep_seconds)
    if line.settings.webhook_url:
        chores[partial(deliver, Webhook(line))] = WEBHOOK_SECONDS
    threads = [repeat(partial(chore, line), seconds, stop) for chore, seconds in chores.items()]
    threads.append(repeat(partial(beat, line, "sweeper"), line.heartbeats.INTERVAL, stop))
    while not stop.wait(1):
        if not all(thread.is_alive() for thread in threads):
            raise SystemExit("A chore of the sweeper has crashed.")


def keep_moving(line: Line) -> None:
    for backlog in (line.learning_jobs, line.scan_jobs):
        recover(line, backlog)
        dispatch(backlog)


def note_backlogs(line: Line) -> None:
    line.check_open()
    with line.database.read() as db:
        scans, cases = line.scan_jobs.summary().unfinished, db.cases.count()
    with line.database.write() as db:
        db.statistics.note_backlogs(hour_of(now()), scans, cases)
        if not line.settings.webhook_url:
            db.state.remove(Fact.WEBHOOK_FAULT)


def sweep_scans(line: Line) -> None:
    line.check_open()
    for batch in _paced(line, SCANS):
        while not line.scan_jobs.has_room():
            time.sleep(1)
        scans = {line.ids.upload(entry): entry for entry in batch if not (entry.is_deletion or entry.is_folder)}
        # The backlog is asked before the database, because a job leaves it only after the database has its result.
        not_pending = line.scan_jobs.unknown_among(list(scans))
        with line.database.read() as db:
            lost = [scans[job] for job in db.uploads.unfinished_among(not_pending)]
        for entry in lost:
            with suppress(DeniedError):  # the next pass asks again, and the scans after it must not wait for that
                admit(line, Upload.of(entry.key, entry.version, entry.etag, _metadata_of(line, entry)))


def sweep_due_results(line: Line) -> None:
    """Runs again the scans whose signer has enrolled since, and those that `paraph retry` has asked for."""
    ids, position = line.ids, 0
    while True:
        with line.database.read() as db:
            jobs, position = db.results.due(position, BATCH)
        if not jobs:
            return
        due = {ids.upload(job): job for job in jobs}
        run_again(line, [due[job] for job in line.scan_jobs.unknown_among(list(due))])
        time.sleep(len(jobs) / line.settings.sweep_objects_per_second)


def sweep_enrollments(line: Line) -> None:
    line.check_open()
    listed = digests_of(chain.from_iterable(_paced(line, ENROLLMENTS)))
    with line.database.read() as db:
        seen, stale = db.specimen_files.digests(), set(db.signers.stale())
    for folder in listed.keys() | seen.keys():
        if listed.get(folder) != seen.get(folder) and signer_in(folder) not in stale:
            specimens_changed(line, folder)


def sweep_stale_signers(line: Line) -> None:
    ids = line.ids
    with line.database.read() as db:
        stale = {ids.signer(signer): signer for signer in db.signers.stale()}
    for job in line.learning_jobs.unknown_among(list(stale)):
        ask_to_learn(line, stale[job], again=False)


def sweep_outdated_templates(line: Line) -> None:
    """After a model upgrade, has the enrol workers relearn every template, whenever they have little else to do."""
    line.check_open()
    while model := line.heartbeats.model():
        with line.database.read() as db:
            outdated = db.signers.outdated(model, RELEARNED_AT_ONCE)
        if not outdated:
            return
        if line.learning_jobs.summary().unfinished < RELEARNED_AT_ONCE:
            for signer in outdated:
                ask_to_learn(line, signer, again=False)
        time.sleep(TICK_SECONDS)


def deliver(webhook: Webhook, line: Line) -> None:
    """Feeds the webhook until nothing is left. A lock keeps two sweepers from doing so at once."""
    lock = line.redis.lock("paraph:lock:webhook", timeout=LOCK_SECONDS, blocking=False)
    while lock.acquire():
        try:
            if not webhook.deliver_batch():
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
