"""Prepares the object store. Each step leaves alone what is already in place, such as a bucket that the user made."""

from typing import Any

from minio import MinioAdmin
from minio.commonconfig import ENABLED
from minio.notificationconfig import QueueConfig
from minio.versioningconfig import VersioningConfig

from paraph.common.stores.buckets import ENROLLMENTS, SCANS, DeniedError, store_errors
from paraph.common.stores.errors import StoreError
from paraph.common.stores.line import Line

# By name, since `s3:ObjectCreated:*` also fires on tagging. `Post` is an upload from a browser's form.
CREATED = [f"s3:ObjectCreated:{action}" for action in ("Put", "Post", "CompleteMultipartUpload", "Copy")]
EVENTS = {SCANS: CREATED, ENROLLMENTS: [*CREATED, "s3:ObjectRemoved:*"]}


def make_buckets(line: Line) -> None:
    client = line.buckets.client
    for bucket, name in line.buckets.names.items():
        try:
            with store_errors(ignore={"BucketAlreadyOwnedByYou"}):  # another `paraph setup` was quicker
                if not client.bucket_exists(name):
                    client.make_bucket(name)
        except DeniedError as error:
            raise DeniedError(
                f"{error} Either the credentials may not use the bucket {name}, or it is someone else's. "
                "PARAPH_BUCKET_PREFIX gives the buckets other names."
            ) from None
        with store_errors():
            if bucket in EVENTS and client.get_bucket_versioning(name).status != ENABLED:
                client.set_bucket_versioning(name, VersioningConfig(ENABLED))


def prepare_minio(line: Line) -> None:
    try:
        with store_errors():
            _subscribe_to_events(line)
            _add_scanner(line)
    except StoreError as error:
        raise StoreError(
            f"{error} MinIO needs a webhook target named {line.settings.event_target}. "
            "For any other store, run `paraph setup --no-minio`."
        ) from None


def scanner_policy(bucket: str) -> dict[str, Any]:
    """Allows adding scans and nothing else."""
    resource = f"arn:aws:s3:::{bucket}"
    statements = [
        {"Effect": "Allow", "Action": ["s3:PutObject", "s3:AbortMultipartUpload"], "Resource": [f"{resource}/*"]},
        # S3 clients ask for the region before their first upload.
        {"Effect": "Allow", "Action": ["s3:GetBucketLocation"], "Resource": [resource]},
    ]
    return {"Version": "2012-10-17", "Statement": statements}


def _subscribe_to_events(line: Line) -> None:
    """Subscriptions to other targets stay."""
    target = f":{line.settings.event_target}:webhook"
    for bucket, events in EVENTS.items():
        config = line.buckets.client.get_bucket_notification(name := line.buckets.names[bucket])
        others = [one for one in config.queue_config_list if not str(one.queue).endswith(target)]
        config.queue_config_list[:] = [*others, QueueConfig(events=events, queue=f"arn:minio:sqs:{target}")]
        line.buckets.client.set_bucket_notification(name, config)


def _add_scanner(line: Line) -> None:
    if (user := line.settings.scanner_access_key) is None:
        return
    client, bucket = line.buckets.client, line.buckets.names[SCANS]
    admin = MinioAdmin(
        endpoint=client.address, credentials=client.credentials, secure=client.is_secure, http_client=client.http
    )
    admin.policy_add(policy_name := f"paraph-scanner-{bucket}", policy=scanner_policy(bucket))
    admin.user_add(user, line.settings.secret("scanner_secret_key"))
    admin.policy_set(policy_name, user=user)
