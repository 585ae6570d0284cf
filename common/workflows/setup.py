"""Prepares the object store and the database for the line, and upgrades them. Running it again changes nothing."""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress

from minio import MinioAdmin
from minio.commonconfig import ENABLED
from minio.credentials.providers import StaticProvider
from minio.notificationconfig import NotificationConfig, QueueConfig
from minio.versioningconfig import VersioningConfig

from paraph.common.stores.buckets import ENROLLMENTS, RESULTS, SCANS, TEMPLATES, store_errors
from paraph.common.stores.errors import StoreError
from paraph.common.stores.ids import Ids
from paraph.common.stores.line import LINE_ID_KEY, Line
from paraph.common.stores.sql.migrations import migrate
from paraph.common.stores.sql.state import Fact, Phase
from paraph.errors import ConfigurationError

PATIENCE_SECONDS = 30
EVENT_TARGET = "PARAPH"
OLD_SECRET_KEY = "id-secret"  # in the bucket `results`, if release 0.1 has used it
MISMATCH = (
    "The database and the buckets are not of one line. Check PARAPH_DATABASE_URL and PARAPH_S3_ENDPOINT. "
    "If one of the two is lost, restore a backup into a new line."
)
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


def set_up(line: Line, is_minio: bool, report: Callable[[str], None]) -> None:
    _make_buckets(line)
    if is_minio:
        _subscribe_to_events(line)
        _add_scanner(line)
    with line.database.write() as db:
        migrate(db.connection)
    _open(line, report)


def set_up_patiently(line: Line, is_minio: bool, report: Callable[[str], None]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(StoreError):
            return set_up(line, is_minio, report)
        time.sleep(0.5)
    return set_up(line, is_minio, report)


def _open(line: Line, report: Callable[[str], None]) -> None:
    old_secret, marked = (line.buckets.get(RESULTS, key) for key in (OLD_SECRET_KEY, LINE_ID_KEY))
    is_old = bool(old_secret) or next(line.buckets.entries(RESULTS, "registry/"), None) is not None
    with line.database.write() as db:
        phase, secret = db.state.phase(), db.state.get(Fact.ID_SECRET)
        if phase is Phase.RESTORING:
            return
        # With another database, every scan would get a second verdict and every sample would be judged again.
        if (marked or phase is Phase.OPEN) and not (secret and marked == Ids(secret).line.encode()):
            raise ConfigurationError(MISMATCH)
        if phase is Phase.OPEN:
            return
        secret = secret or (old_secret.decode() if old_secret else secrets.token_hex(32))
        db.state.put(Fact.ID_SECRET, secret)
        db.state.put(Fact.PHASE, Phase.UPGRADING if is_old else Phase.NEW)
    if is_old:
        from paraph.common.workflows.upgrade.run import upgrade  # it loads the engine

        upgrade(line, Ids(secret), report)
    line.buckets.put(RESULTS, LINE_ID_KEY, Ids(secret).line.encode())
    with line.database.write() as db:
        db.state.put(Fact.PHASE, Phase.OPEN)


def _make_buckets(line: Line) -> None:
    client = line.buckets.client
    for bucket in (SCANS, ENROLLMENTS, TEMPLATES, RESULTS):
        with store_errors():
            if not client.bucket_exists(bucket):
                client.make_bucket(bucket)
            if bucket in EVENTS:
                client.set_bucket_versioning(bucket, VersioningConfig(ENABLED))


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
