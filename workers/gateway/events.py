"""Receives the object store's events."""

from contextlib import suppress

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from paraph.common.logs import log
from paraph.common.records.events import Event, SnsNotification, read_events
from paraph.common.records.keys import folder_of
from paraph.common.records.scans import Upload
from paraph.common.stores.buckets import ENROLLMENTS, SCANS, BadObjectError, DeniedError
from paraph.common.stores.header_text import decode_headers
from paraph.common.stores.line import Line, the_line
from paraph.common.workflows.admission import admit, specimens_changed
from paraph.tasks.dispatch import dispatch
from paraph.workers.gateway.access import requires

router = APIRouter(dependencies=[requires("event_token")], include_in_schema=False)


@router.post("/events")
async def receive(request: Request) -> None:
    try:
        events = read_events(await request.body())
    except ValidationError:
        # Any answer but 200 would hold back every later event. The sweep finds the object that this one was about.
        log.warning("event not understood")
        return
    if isinstance(events, SnsNotification):
        # The gateway fetches no address that a request names, so the operator opens this one.
        log.warning("open this address to confirm the SNS subscription", url=events.subscribe_url)
        return
    for event in events:
        await run_in_threadpool(_handle, the_line(), event)


def _handle(line: Line, event: Event) -> None:
    if event.key.endswith("/"):
        return
    if event.bucket == line.buckets.names[ENROLLMENTS] and (folder := folder_of(event.key)):
        specimens_changed(line, folder)
        dispatch(line.learning_jobs)
    elif event.bucket == line.buckets.names[SCANS] and event.is_creation:
        with suppress(BadObjectError, DeniedError):  # the sweep deals with these
            _admit_scan(line, event)


def _admit_scan(line: Line, event: Event) -> None:
    """The metadata holds the sender's claim, so a scan is never admitted without it."""
    version = event.version or None
    metadata = decode_headers(event.metadata) if event.metadata else line.buckets.headers(SCANS, event.key, version)
    if metadata and admit(line, Upload.of(event.key, version, event.etag, metadata), event.comes_in_order):
        dispatch(line.scan_jobs)
