"""The object store's webhook."""

from urllib.parse import unquote_plus

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import AliasPath, BaseModel, Field, ValidationError

from common.buckets import ENROLLMENTS, SCANS, version_or_none
from common.keys import folder_of
from common.line import Line, the_line
from common.logs import log
from common.records import Upload
from tasks.dispatch import dispatch
from workers.gateway.access import requires

router = APIRouter(dependencies=[requires("event_token")], include_in_schema=False)


class Event(BaseModel):
    name: str = Field(validation_alias="eventName")
    bucket: str = Field(validation_alias=AliasPath("s3", "bucket", "name"))
    form_encoded_key: str = Field(validation_alias=AliasPath("s3", "object", "key"))
    version: str | None = Field(None, validation_alias=AliasPath("s3", "object", "versionId"))
    etag: str = Field("", validation_alias=AliasPath("s3", "object", "eTag"))
    metadata: dict[str, str] = Field({}, validation_alias=AliasPath("s3", "object", "userMetadata"))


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
        line.specimens_changed(folder)
        dispatch(line.signers)
    elif event.bucket == SCANS and "ObjectCreated" in event.name:
        upload = Upload.of(key, version_or_none(event.version), event.etag, event.metadata)
        if (upload.urgent or line.has_room()) and line.admit(upload):
            dispatch(line.scans)
