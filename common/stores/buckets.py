"""The buckets, through plain S3 calls."""

import io
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path
from typing import Any

import urllib3
from minio import Minio
from minio.error import MinioException, S3Error
from minio.helpers import ObjectWriteResult

from paraph.common.settings import Settings
from paraph.common.stores.errors import StoreError
from paraph.errors import ParaphError, UnreadableError
from paraph.limits import Limit

SCANS, ENROLLMENTS, TEMPLATES, RESULTS = "scans", "enrollments", "templates", "results"
MISSING = {"NoSuchKey", "NoSuchVersion"}
# A result is final, so only answers that are surely about the object itself count. All others are waited out.
FINAL = {
    "InvalidRequest",
    "KeyTooLongError",
    "MetadataTooLarge",
    "XMinioInvalidObjectName",
    "XMinioInvalidResourceName",
}
NULL_VERSION = "null"  # of an object that was stored before versioning. Asking for no version gives the latest
USERS_HEADERS = ("x-amz-meta-", "content-type")
CONNECTIONS = 16


class DeniedError(StoreError):
    """The store works, but these credentials may not do that."""


class BadObjectError(UnreadableError):
    """The store will never serve this request, so waiting is no use: an impossible name, a customer's own key."""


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
    """Tells the versions of one key apart, also those from before the bucket was versioned."""
    return version if version and version != NULL_VERSION else etag


class Buckets:
    def __init__(self, settings: Settings) -> None:
        self.http = urllib3.PoolManager(
            maxsize=CONNECTIONS,
            timeout=urllib3.Timeout(connect=3, read=15),
            # A MinIO that is starting asks for a minute's pause, and is ready within a second.
            retries=urllib3.Retry(
                2, backoff_factor=0.2, status_forcelist=(500, 502, 503, 504), respect_retry_after_header=False
            ),
            ca_certs=settings.ca_file and str(settings.ca_file),
        )
        self.client = Minio(
            endpoint=f"{settings.s3_endpoint.host}:{settings.s3_endpoint.port}",
            access_key=settings.s3_access_key,
            secret_key=settings.s3_secret_key.get_secret_value(),
            secure=settings.s3_endpoint.scheme == "https",
            region=settings.s3_region,
            http_client=self.http,
        )

    def get(
        self,
        bucket: str,
        key: str,
        version: str | None = None,
        limit: Limit | None = None,
        span: tuple[int, int] = (0, 0),
    ) -> bytes | None:
        """None where there is no such object. `span` is an offset and a length, which is 0 for all."""
        with store_errors(ignore=MISSING), self.client.get_object(bucket, key, *span, version_id=version) as response:
            if limit:
                limit.check(int(response.headers.get("Content-Length", 0)))
            return response.read()
        return None

    def headers(self, bucket: str, key: str, version: str | None) -> Mapping[str, str]:
        with store_errors(ignore=MISSING):
            return self.client.stat_object(bucket, key, version_id=version).metadata or {}
        return {}

    def put(self, bucket: str, key: str, content: bytes, metadata: Mapping[str, str] | None = None) -> Entry:
        with store_errors():
            stored = self.client.put_object(
                bucket, key, io.BytesIO(content), len(content), metadata={**(metadata or {})}
            )
        return _entry(stored)

    def download(self, bucket: str, entry: Entry, file: Path) -> dict[str, str] | None:
        """Gives the object's type and its user's metadata. None where there is no such object."""
        with store_errors(ignore=MISSING), self.client.get_object(bucket, entry.key, version_id=entry.version) as body:
            with file.open("wb") as stream:
                shutil.copyfileobj(body, stream)
            return {name: value for name, value in body.headers.items() if name.lower().startswith(USERS_HEADERS)}
        return None

    def upload(self, bucket: str, key: str, file: Path, headers: Mapping[str, str]) -> Entry:
        metadata: dict[str, Any] = {name.lower(): value for name, value in headers.items()}
        content_type = metadata.pop("content-type", "application/octet-stream")
        with store_errors():
            return _entry(self.client.fput_object(bucket, key, str(file), content_type, metadata))

    def delete(self, bucket: str, key: str) -> None:
        """A versioned bucket keeps the versions, behind a delete marker."""
        with store_errors():
            self.client.remove_object(bucket, key)

    def purge(self, bucket: str, prefix: str) -> None:
        """Deletes every version of every key that starts so."""
        for entry in list(self.entries(bucket, prefix, versions=True)):
            with store_errors(ignore=MISSING):
                self.client.remove_object(bucket, entry.key, entry.version or NULL_VERSION)

    def entries(self, bucket: str, prefix: str = "", versions: bool = False) -> Iterator[Entry]:
        with store_errors():
            for found in self.client.list_objects(bucket, prefix, True, include_version=versions):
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


def _entry(stored: ObjectWriteResult) -> Entry:
    return Entry(stored.object_name, stored.version_id or None, stored.etag or "", datetime.now(UTC))


@contextmanager
def store_errors(ignore: frozenset[str] | set[str] = frozenset()) -> Iterator[None]:
    try:
        yield
    except S3Error as error:
        if error.code not in ignore:
            raise _kind_of(error)(f"The object store answered {error.code}.") from None
    except ValueError:  # S3 allows keys such as a/../b, which its client refuses to ask for
        raise BadObjectError("The S3 client cannot ask for an object with this key.") from None
    except (MinioException, urllib3.exceptions.HTTPError) as error:
        cause = getattr(error, "reason", None) or error
        raise StoreError(f"The object store cannot be reached ({type(cause).__name__}).") from None


def _kind_of(error: S3Error) -> type[ParaphError]:
    is_bare_refusal = error.response.status == HTTPStatus.BAD_REQUEST and not error.response.data  # of a HEAD
    if error.code in FINAL or is_bare_refusal:
        return BadObjectError
    return DeniedError if error.response.status == HTTPStatus.FORBIDDEN else StoreError
