"""Object stores as users already have them: shared with others, with temporary credentials, and with AWS's rules."""

import gc
import io
import os
import weakref

import pytest
from minio import Minio
from minio.commonconfig import GOVERNANCE
from minio.credentials import AssumeRoleProvider
from minio.error import S3Error
from minio.notificationconfig import NotificationConfig, QueueConfig
from minio.objectlockconfig import DAYS, ObjectLockConfig

from paraph.common.settings import BucketSettings
from paraph.common.stores.buckets import SCANS, BadObjectError
from paraph.common.stores.errors import StoreError
from paraph.common.stores.header_text import decode_headers
from paraph.common.workflows.setup import set_up
from paraph.errors import ConfigurationError
from tests.line.aws_stand_in import WEB_IDENTITY, aws_stand_in
from tests.line.stores import line_for, stores_alone


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    with stores_alone(tmp_path_factory.mktemp("stores")) as line:
        set_up(line, is_minio=True, report=print)
        line.buckets.put(SCANS, "known", b"a scan", {"policy": "large"})
        yield line


@pytest.fixture
def aws(stores, monkeypatch, tmp_path):
    """Every source of credentials is switched off, or leads to the stand-in."""
    with aws_stand_in(stores.settings) as server:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            monkeypatch.delenv(name)
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
            monkeypatch.setenv(name, str(tmp_path / "none"))
        for name in ("AWS_EC2_METADATA_SERVICE_ENDPOINT", "AWS_ENDPOINT_URL_STS"):
            monkeypatch.setenv(name, server.url)
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield server


def buckets_at(aws, stores, **settings):
    return line_for(stores.environment, s3_endpoint=aws.url, **settings).buckets


def without_keys(aws, stores):
    return buckets_at(aws, stores, s3_access_key=None, s3_secret_key=None)


def test_two_lines_share_one_store_and_neither_scanner_reaches_the_other(stores, tmp_path):
    own = {"bucket_prefix": "north-", "scans_bucket": "inbox", "scanner_access_key": "north-scanner"}
    north = line_for(stores.environment, database_url=f"sqlite:///{tmp_path}/north", **own)
    for line in (north, stores, north):
        set_up(line, is_minio=True, report=print)
    names = {bucket.name for bucket in north.buckets.client.list_buckets()}
    assert {"north-inbox", "north-enrollments", "north-templates", "north-results", "scans"} <= names
    assert north.buckets.get(SCANS, "known") is None

    secret = stores.settings.secret("scanner_secret_key")
    for user, allowed, denied in (("north-scanner", "north-inbox", "scans"), ("scanner", "scans", "north-inbox")):
        scanner = Minio(north.buckets.client.address, user, secret, secure=False)
        scanner.put_object(allowed, "one", io.BytesIO(), 0)
        with pytest.raises(S3Error, match="AccessDenied"):
            scanner.put_object(denied, "one", io.BytesIO(), 0)


def test_a_bucket_that_the_user_made_with_object_lock_takes_scans(stores, tmp_path):
    client = stores.buckets.client
    client.make_bucket("locked-scans", object_lock=True)
    client.set_object_lock_config("locked-scans", ObjectLockConfig(GOVERNANCE, 1, DAYS))
    line = line_for(stores.environment, database_url=f"sqlite:///{tmp_path}/locked", bucket_prefix="locked-")
    set_up(line, is_minio=False, report=print)
    stored = line.buckets.put(SCANS, "kept", b"a scan")
    assert line.buckets.headers(SCANS, "kept", stored.version)["x-amz-object-lock-mode"] == GOVERNANCE


def test_setting_up_again_leaves_one_subscription(stores):
    old = QueueConfig(events=["s3:ObjectCreated:Put"], queue="arn:minio:sqs::PARAPH:webhook")
    stores.buckets.client.set_bucket_notification("scans", NotificationConfig(queue_config_list=[old]))
    set_up(stores, is_minio=True, report=print)
    [subscription] = stores.buckets.client.get_bucket_notification("scans").queue_config_list
    assert "s3:ObjectCreated:Post" in subscription.events


@pytest.mark.parametrize("names", [{"bucket_prefix": "Bank_"}, {"templates_bucket": "scans"}])
def test_impossible_bucket_names_are_refused(names):
    with pytest.raises(ConfigurationError, match="cannot be named"):
        BucketSettings(**names)


def test_a_bucket_name_that_someone_else_has_is_explained(aws, stores):
    aws.refusals.append((403, "AccessDenied"))
    with pytest.raises(StoreError, match="PARAPH_BUCKET_PREFIX"):
        set_up(line_for(stores.environment, s3_endpoint=aws.url), is_minio=False, report=print)


def test_the_region_is_read_from_an_aws_endpoint(stores):
    client = line_for(stores.environment, s3_endpoint="https://s3.eu-west-1.amazonaws.com").buckets.client
    assert client._base_url.region == "eu-west-1"


def test_a_session_token_is_used(aws, stores, monkeypatch):
    keys = AssumeRoleProvider(sts_endpoint=aws.minio, access_key=aws.keys[0], secret_key=aws.keys[1]).retrieve()
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", keys.access_key)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", keys.secret_key)
    monkeypatch.setenv("AWS_SESSION_TOKEN", keys.session_token)
    assert without_keys(aws, stores).get(SCANS, "known") == b"a scan"


def test_a_web_identity_is_used_and_renewed_before_it_expires(aws, stores, monkeypatch, tmp_path):
    (tmp_path / "token").write_text(WEB_IDENTITY)
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "token"))
    monkeypatch.setenv("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/paraph")
    buckets = without_keys(aws, stores)
    assert [buckets.get(SCANS, "known") for _ in range(2)] == [b"a scan"] * 2
    assert len(aws.issued) >= 2


def test_an_instance_role_is_used_and_asked_for_once(aws, stores, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "false")
    aws.minutes = 360
    buckets = without_keys(aws, stores)
    assert [buckets.get(SCANS, "known") for _ in range(2)] == [b"a scan"] * 2
    assert len(aws.issued) == 1


def test_missing_credentials_are_an_outage_and_no_fault_of_the_document(aws, stores, monkeypatch, tmp_path):
    with pytest.raises(StoreError, match="no credentials"):
        without_keys(aws, stores).get(SCANS, "known")
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "missing"))
    monkeypatch.setenv("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/paraph")
    with pytest.raises(StoreError, match="cannot be fetched"):
        without_keys(aws, stores).get(SCANS, "known")


def test_an_expired_token_is_an_outage_and_does_not_drop_the_metadata(aws, stores):
    buckets = buckets_at(aws, stores)
    aws.refusals += [(400, "ExpiredToken")] * 2
    with pytest.raises(StoreError, match="ExpiredToken"):
        buckets.headers(SCANS, "known", None)
    aws.refusals += [(400, "ExpiredToken")]
    assert buckets.headers(SCANS, "known", None)["x-amz-meta-policy"] == "large"
    aws.refusals += [(400, "InvalidRequest")] * 2
    with pytest.raises(BadObjectError):
        buckets.headers(SCANS, "known", None)


@pytest.mark.parametrize("size", [0, 10, 6 * 2**20], ids=["empty", "small", "in parts"])
def test_every_put_has_the_checksum_that_object_lock_wants(aws, stores, size):
    buckets_at(aws, stores).put(SCANS, "locked", bytes(size))
    assert stores.buckets.get(SCANS, "locked") == bytes(size)


def test_asking_for_a_missing_object_keeps_nothing_of_the_caller_in_memory(stores):
    def caller():
        document = io.BytesIO()
        assert stores.buckets.get(SCANS, "missing") is None
        return weakref.ref(document)

    gc.disable()
    try:
        assert caller()() is None
    finally:
        gc.enable()


def test_a_write_that_lost_a_race_is_sent_again(aws, stores):
    aws.refusals.append((409, "ConditionalRequestConflict"))
    buckets_at(aws, stores).put(SCANS, "raced", b"ours")
    assert stores.buckets.get(SCANS, "raced") == b"ours"


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ("=?UTF-8?B?w4PChE3Dg8KEWsODwpXDg8KRIFMz?=", "ÄMÄZÕÑ S3"),  # the example in the S3 user guide
        ("=?UTF-8?B?Wm/Dqw==?=", "Zoë"),
        ("=?utf-8?q?Zo=C3=AB_?= =?utf-8?b?5p2O?=", "Zoë 李"),
        ("=?ISO-8859-1?Q?Zo=EB?=", "Zoë"),
        ("ZoÃ«", "Zoë"),
        ("Zoë", "Zoë"),
        ("is 1=? no", "is 1=? no"),
        ("Zo%C3%AB", "Zo%C3%AB"),
    ],
)
def test_metadata_is_read_as_its_sender_meant_it(sent, meant):
    assert decode_headers({"X-Amz-Meta-Signer": sent}) == {"x-amz-meta-signer": meant}
