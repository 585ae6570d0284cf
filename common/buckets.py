"""The four buckets, through plain S3 calls."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus

import urllib3
from minio import Minio
from minio.error import MinioException, S3Error

from common.settings import Settings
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
CONNECTIONS = 16


class StoreError(ParaphError):
    """The object store failed. The message holds no key, since keys name signers."""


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

    @property
    def is_folder(self) -> bool:
        """Consoles and sync tools make empty objects that stand for folders."""
        return self.key.endswith("/")


def version_or_none(version: str | None) -> str | None:
    return None if version in ("", "null") else version


class Buckets:
    def __init__(self, settings: Settings) -> None:
        self.http = urllib3.PoolManager(
            maxsize=CONNECTIONS,
            timeout=urllib3.Timeout(connect=3, read=15),
            retries=urllib3.Retry(2, backoff_factor=0.2, status_forcelist=(500, 502, 503, 504)),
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

    def get_with_etag(self, bucket: str, key: str) -> tuple[bytes | None, str | None]:
        with store_errors(ignore=MISSING), self.client.get_object(bucket, key) as response:
            return response.read(), response.headers["ETag"]
        return None, None

    def headers(self, bucket: str, key: str, version: str | None) -> Mapping[str, str]:
        with store_errors(ignore=MISSING):
            return self.client.stat_object(bucket, key, version_id=version).metadata or {}
        return {}

    def put(self, bucket: str, key: str, content: bytes, metadata: Mapping[str, str] | None = None) -> Entry:
        with store_errors():
            stored = self.client.put_object(
                bucket, key, io.BytesIO(content), len(content), metadata={**(metadata or {})}
            )
        return Entry(key, version_or_none(stored.version_id), stored.etag or "", datetime.now(UTC))

    def put_if_unchanged(self, bucket: str, key: str, content: bytes, etag: str | None) -> bool:
        """Stores `content` if the key still has this ETag, or for None is still free. Of many racers one wins."""
        with store_errors():
            # The client has no public call for a conditional write.
            url = self.client.get_presigned_url("PUT", bucket, key)
            condition = {"If-Match": etag} if etag else {"If-None-Match": "*"}
            status = self.http.request("PUT", url, body=content, headers=condition).status
        if status not in (HTTPStatus.OK, HTTPStatus.PRECONDITION_FAILED):
            raise StoreError(f"The object store answered a write with HTTP {status}.")
        return status == HTTPStatus.OK

    def put_once(self, bucket: str, key: str, content: bytes) -> bytes:
        """Stores `content` unless the key is taken, and returns what the key holds now."""
        while not self.put_if_unchanged(bucket, key, content, None):
            if (winner := self.get(bucket, key)) is not None:
                return winner
        return content

    def delete(self, bucket: str, key: str, version: str | None = None) -> None:
        with store_errors():
            self.client.remove_object(bucket, key, version)

    def entries(
        self, bucket: str, prefix: str = "", after: str | None = None, versions: bool = False
    ) -> Iterator[Entry]:
        with store_errors():
            for found in self.client.list_objects(bucket, prefix, True, start_after=after, include_version=versions):
                assert found.object_name is not None
                assert found.last_modified is not None
                version = version_or_none(found.version_id)
                yield Entry(found.object_name, version, found.etag or "", found.last_modified, found.is_delete_marker)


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
