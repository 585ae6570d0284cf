"""The buckets, through plain S3 calls."""

import hashlib
import io
import shutil
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path
from typing import Any, BinaryIO

import urllib3
from minio.error import MinioException, S3Error

from paraph.common.settings import Settings
from paraph.common.stores.errors import FullError, StoreError
from paraph.common.stores.header_text import decode_headers, encode_header
from paraph.common.stores.s3_client import S3Client
from paraph.errors import ParaphError, UnreadableError
from paraph.limits import Limit

# The code always uses these names. `Buckets` turns them into the ones that the settings give.
SCANS, ENROLLMENTS, TEMPLATES, RESULTS = "scans", "enrollments", "templates", "results"
MISSING = {"NoSuchKey", "NoSuchVersion"}
# These error codes make a scan `unreadable`, which is final. So only codes that are certainly about the object itself
# are listed. Any other error counts as an outage, and the job waits.
FINAL = {
    "InvalidRequest",
    "KeyTooLongError",
    "MetadataTooLarge",
    "XMinioInvalidObjectName",
    "XMinioInvalidResourceName",
}
NULL_VERSION = "null"  # the version id of an object from before versioning; asking with no id gives the latest
USERS_HEADERS = ("x-amz-meta-", "content-type")
FULL = {"XMinioStorageFull", "XMinioAdminBucketQuotaExceeded", "QuotaExceeded", "InsufficientCapacity"}


class DeniedError(StoreError):
    """The store works, but these credentials may not do that."""


class BadObjectError(UnreadableError):
    """The store will never serve this request, as with an invalid key or an object encrypted with a customer's key."""


@dataclass(frozen=True)
class Entry:
    """One version of an object, as a listing shows it."""

    key: str
    version: str | None
    etag: str
    modified: datetime
    is_deletion: bool = False
    is_latest: bool = True

    @property
    def is_folder(self) -> bool:
        """Consoles and sync tools make empty objects that stand for folders."""
        return self.key.endswith("/")


def version_name(version: str | None, etag: str) -> str:
    """A name that is unique among one key's versions.

    An object from before versioning has no id, so its ETag is used.
    """
    return version if version and version != NULL_VERSION else etag


class Buckets:
    def __init__(self, settings: Settings) -> None:
        self.client, self.names = S3Client(settings), settings.bucket_names

    def get(
        self,
        bucket: str,
        key: str,
        version: str | None = None,
        limit: Limit | None = None,
        span: tuple[int, int] = (0, 0),
    ) -> bytes | None:
        """The object's bytes, or None if there is no such object.

        `span` is an offset and a length; a length of 0 means all.
        """
        with (
            store_errors(ignore=MISSING),
            self.client.get_object(self.names[bucket], key, *span, version_id=version) as response,
        ):
            if limit:
                limit.check(int(response.headers.get("Content-Length", 0)))
            return response.read()
        return None

    def sha256_of(self, bucket: str, key: str) -> str | None:
        """The digest of the latest version, computed without holding it in memory. None if there is no such object."""
        with store_errors(ignore=MISSING), self.client.get_object(self.names[bucket], key) as response:
            return hashlib.file_digest(response, "sha256").hexdigest()
        return None

    def headers(self, bucket: str, key: str, version: str | None) -> Mapping[str, str]:
        """The object's headers, decoded and with their names in lower case. Empty where there is no such object."""
        with store_errors(ignore=MISSING):
            try:
                return decode_headers(
                    self.client.stat_object(self.names[bucket], key, version_id=version).metadata or {}
                )
            except S3Error as error:
                if error.response.status != HTTPStatus.BAD_REQUEST:
                    raise
            # The answer to a HEAD has no error code. Only a GET tells an expired token from an unreadable object.
            with self.client.get_object(self.names[bucket], key, version_id=version) as response:
                return decode_headers(response.headers)
        return {}

    def put(self, bucket: str, key: str, content: bytes | BinaryIO, metadata: Mapping[str, str] | None = None) -> Entry:
        """A file is sent from its start, a few megabytes at a time."""
        stream = io.BytesIO(content) if isinstance(content, bytes) else content
        length = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        headers: dict[str, Any] = {name.lower(): encode_header(value) for name, value in (metadata or {}).items()}
        content_type = headers.pop("content-type", "application/octet-stream")
        with store_errors():
            stored = self.client.put_object(self.names[bucket], key, stream, length, content_type, headers)
        return Entry(key, stored.version_id or None, stored.etag or "", datetime.now(UTC))

    def download(self, bucket: str, entry: Entry, file: Path) -> dict[str, str] | None:
        """Saves the object to `file`, and returns its content type and user metadata.

        None if there is no such object.
        """
        with (
            store_errors(ignore=MISSING),
            self.client.get_object(self.names[bucket], entry.key, version_id=entry.version) as body,
        ):
            with file.open("wb") as stream:
                shutil.copyfileobj(body, stream)
            return {name: value for name, value in body.headers.items() if name.lower().startswith(USERS_HEADERS)}
        return None

    def upload(self, bucket: str, key: str, file: Path, headers: Mapping[str, str]) -> Entry:
        with file.open("rb") as stream:
            return self.put(bucket, key, stream, headers)

    def delete(self, bucket: str, key: str) -> None:
        """A versioned bucket keeps the versions, behind a delete marker."""
        with store_errors():
            self.client.remove_object(self.names[bucket], key)

    def purge(self, bucket: str, prefix: str) -> None:
        """Permanently deletes every version of every key with this prefix."""
        for entry in list(self.entries(bucket, prefix, versions=True)):
            with store_errors(ignore=MISSING):
                self.client.remove_object(self.names[bucket], entry.key, entry.version or NULL_VERSION)

    def entries(self, bucket: str, prefix: str = "", versions: bool = False) -> Iterator[Entry]:
        with store_errors():
            for found in self.client.list_objects(self.names[bucket], prefix, True, include_version=versions):
                assert found.object_name is not None
                assert found.last_modified is not None
                yield Entry(
                    found.object_name,
                    found.version_id or None,
                    found.etag or "",
                    found.last_modified,
                    is_deletion=found.is_delete_marker,
                    is_latest=found.is_latest != "false",
                )


@contextmanager
def store_errors(ignore: frozenset[str] | set[str] = frozenset()) -> Iterator[None]:
    try:
        yield
    except S3Error as error:
        # The client leaves a reference cycle, which would keep every caller's variables alive, a whole scan among them.
        traceback.clear_frames(error.__traceback__)
        if error.code in FULL:
            raise FullError(f"The object store's disk or quota is full ({error.code}).") from None
        if error.code not in ignore:
            raise _kind_of(error)(f"The object store answered {error.code}.") from None
    except ValueError:  # S3 allows keys such as a/../b, which its client refuses to ask for
        raise BadObjectError("The S3 client cannot ask for an object with this key.") from None
    except (MinioException, urllib3.exceptions.HTTPError) as error:
        cause = getattr(error, "reason", None) or error
        raise StoreError(f"The object store cannot be reached ({type(cause).__name__}).") from None


def _kind_of(error: S3Error) -> type[ParaphError]:
    if error.code in FINAL:
        return BadObjectError
    is_denied = error.response.status == HTTPStatus.FORBIDDEN or error.code == "BucketAlreadyExists"
    return DeniedError if is_denied else StoreError
