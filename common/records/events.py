"""Bucket events, in the shapes that MinIO, Ceph and AWS send. AWS's come directly, through SNS or from EventBridge."""

from urllib.parse import unquote_plus

from pydantic import AliasChoices, AliasPath, BaseModel, Field, TypeAdapter


def _in_event(part: str, name: str, eventbridge_name: str) -> AliasChoices:
    return AliasChoices(AliasPath("s3", part, name), AliasPath("detail", part, eventbridge_name))


class Event(BaseModel):
    source: str = Field("", validation_alias="eventSource")
    name: str = Field(validation_alias=AliasChoices("eventName", "detail-type"))
    bucket: str = Field(validation_alias=_in_event("bucket", "name", "name"))
    written_key: str = Field(validation_alias=_in_event("object", "key", "key"))
    version: str | None = Field(None, validation_alias=_in_event("object", "versionId", "version-id"))
    etag: str = Field("", validation_alias=_in_event("object", "eTag", "etag"))
    metadata: dict[str, str] | None = Field(None, validation_alias=AliasPath("s3", "object", "userMetadata"))  # MinIO's

    @property
    def key(self) -> str:
        """Ceph writes a key as it is, and the others form-encode it."""
        return self.written_key if self.source == "ceph:s3" else unquote_plus(self.written_key)

    @property
    def is_creation(self) -> bool:
        return "ObjectCreated" in self.name or self.name == "Object Created"

    @property
    def comes_in_order(self) -> bool:
        """AWS and Ceph may deliver a later event before an earlier one."""
        return self.source == "minio:s3"


class Records(BaseModel):
    events: list[Event] = Field(validation_alias="Records")


class SnsNotification(BaseModel):
    message: str = Field(validation_alias="Message")  # one of the other shapes, as JSON text
    subscribe_url: str | None = Field(None, validation_alias="SubscribeURL")  # where SNS asks for a confirmation


_message: TypeAdapter[Records | Event | SnsNotification] = TypeAdapter(Records | Event | SnsNotification)


def read_events(body: str | bytes) -> list[Event] | SnsNotification:
    """The events in a request, or SNS's request to confirm a subscription. Raises ValidationError for anything else."""
    match message := _message.validate_json(body):
        case Records():
            return message.events
        case Event():
            return [message]
        case SnsNotification():
            return message if message.subscribe_url else read_events(message.message)
