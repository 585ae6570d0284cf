"""Prepares an object store for the line. Running it again changes nothing."""

import secrets
import time
from contextlib import suppress

from minio import MinioAdmin
from minio.commonconfig import ENABLED
from minio.credentials.providers import StaticProvider
from minio.notificationconfig import NotificationConfig, QueueConfig
from minio.versioningconfig import VersioningConfig

from common.buckets import ENROLLMENTS, RESULTS, SCANS, TEMPLATES, StoreError, store_errors
from common.line import Line
from paraph.errors import ConfigurationError

PATIENCE_SECONDS = 30
EVENT_TARGET = "PARAPH"
# By name, since `s3:ObjectCreated:*` also fires on tagging.
CREATED = ["s3:ObjectCreated:Put", "s3:ObjectCreated:CompleteMultipartUpload", "s3:ObjectCreated:Copy"]
EVENTS = {SCANS: CREATED, ENROLLMENTS: [*CREATED, "s3:ObjectRemoved:*"]}

SCANNER_POLICY = {
    "Version": "2012-10-17",
    "Statement": [
        {
            "Effect": "Allow",
            "Action": ["s3:PutObject", "s3:AbortMultipartUpload"],
            "Resource": [f"arn:aws:s3:::{SCANS}/*"],
        },
        # S3 clients ask for the region before their first upload.
        {"Effect": "Allow", "Action": ["s3:GetBucketLocation"], "Resource": [f"arn:aws:s3:::{SCANS}"]},
    ],
}


def set_up(line: Line, is_minio: bool) -> None:
    _make_buckets(line)
    _check_conditional_writes(line)
    if is_minio:
        _subscribe_to_events(line)
        _add_scanner(line)


def set_up_patiently(line: Line, is_minio: bool) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(StoreError):
            return set_up(line, is_minio)
        time.sleep(0.5)
    return set_up(line, is_minio)


def _make_buckets(line: Line) -> None:
    client = line.buckets.client
    for bucket in (SCANS, ENROLLMENTS, TEMPLATES, RESULTS):
        with store_errors():
            if not client.bucket_exists(bucket):
                client.make_bucket(bucket)
            if bucket in EVENTS:
                client.set_bucket_versioning(bucket, VersioningConfig(ENABLED))


def _check_conditional_writes(line: Line) -> None:
    key = f"probe-{secrets.token_hex(8)}"
    writes = [line.buckets.put_if_unchanged(RESULTS, key, b"probe", etag) for etag in (None, None, f'"{"0" * 32}"')]
    line.buckets.delete(RESULTS, key)
    if writes != [True, False, False]:
        raise ConfigurationError("This object store ignores conditions on PUT, so a result could be overwritten.")


def _subscribe_to_events(line: Line) -> None:
    """MinIO's webhook target PARAPH must point at the gateway's /events."""
    for bucket, events in EVENTS.items():
        queue = QueueConfig(events=events, queue=f"arn:minio:sqs::{EVENT_TARGET}:webhook")
        with store_errors():
            line.buckets.client.set_bucket_notification(bucket, NotificationConfig(queue_config_list=[queue]))


def _add_scanner(line: Line) -> None:
    """The account for scanning lines, which can add scans and nothing else."""
    settings = line.settings
    if settings.scanner_access_key is None:
        return
    admin = MinioAdmin(
        endpoint=f"{settings.s3_endpoint.host}:{settings.s3_endpoint.port}",
        credentials=StaticProvider(settings.s3_access_key, settings.s3_secret_key.get_secret_value()),
        secure=settings.s3_endpoint.scheme == "https",
        http_client=line.buckets.http,
    )
    with store_errors():
        admin.policy_add("paraph-scanner", policy=SCANNER_POLICY)
        admin.user_add(settings.scanner_access_key, settings.secret("scanner_secret_key"))
        admin.policy_set("paraph-scanner", user=settings.scanner_access_key)
