"""The object store's webhook."""

from contextlib import suppress
from urllib.parse import unquote_plus

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import AliasPath, BaseModel, Field, ValidationError

from paraph.common.logs import log
from paraph.common.records.keys import folder_of
from paraph.common.records.scans import Upload
from paraph.common.stores.buckets import ENROLLMENTS, SCANS, BadObjectError, DeniedError
from paraph.common.stores.line import Line, the_line
from paraph.common.workflows.admission import admit, specimens_changed
from paraph.tasks.dispatch import dispatch
from paraph.workers.gateway.access import requires

router = APIRouter(dependencies=[requires("event_token")], include_in_schema=False)


class Event(BaseModel):
    name: str = Field(validation_alias="eventName")
    bucket: str = Field(validation_alias=AliasPath("s3", "bucket", "name"))
    form_encoded_key: str = Field(validation_alias=AliasPath("s3", "object", "key"))
    version: str | None = Field(None, validation_alias=AliasPath("s3", "object", "versionId"))
    etag: str = Field("", validation_alias=AliasPath("s3", "object", "eTag"))
    metadata: dict[str, str] | None = Field(None, validation_alias=AliasPath("s3", "object", "userMetadata"))


class Notification(BaseModel):
    events: list[Event] = Field(validation_alias="Records")


@router.post("/events")
async def receive(request: Request) -> None:
    try:
        notification = Notification.model_validate_json(await request.body())
    except ValidationError:
        # Any answer but 200 would hold back every later event. The sweep finds what this one meant.
        log.warning("event not understood")
        return
    for event in notification.events:
        await run_in_threadpool(_handle, the_line(), event)


def _handle(line: Line, event: Event) -> None:
    key = unquote_plus(event.form_encoded_key)
    if key.endswith("/"):
        return
    if event.bucket == ENROLLMENTS and (folder := folder_of(key)):
        specimens_changed(line, folder)
        dispatch(line.learning_jobs)
    elif event.bucket == SCANS and "ObjectCreated" in event.name:
        with suppress(BadObjectError, DeniedError):  # the sweep deals with these
            version = event.version or None
            # Only MinIO's events carry the metadata, and without it the bank's rules would be dropped.
            metadata = event.metadata or line.buckets.headers(SCANS, key, version)
            if admit(line, Upload.of(key, version, event.etag, metadata), is_announced=True):
                dispatch(line.scan_jobs)
