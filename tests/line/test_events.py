"""Each store's events, on a line with bucket names of its own. No sweep runs, so only an event can start a scan."""

import json
from datetime import UTC, datetime, timedelta
from urllib.parse import quote_plus

import pytest
import urllib3
from minio.datatypes import PostPolicy

from tests.line.running import RunningLine
from tests.signatures import fresh, session_of

SCANS = "bank-inbox"


@pytest.fixture(scope="module")
def line(tmp_path_factory):
    settings = {"PARAPH_BUCKET_PREFIX": "bank-", "PARAPH_SCANS_BUCKET": "inbox", "PARAPH_SWEEP_SECONDS": "3600"}
    with RunningLine(tmp_path_factory.mktemp("line"), **settings) as running:
        running.put_specimen("Zoë/visit.json", session_of(1))
        running.enrollment("Zoë", 5)
        yield running


def from_aws(key, stored):
    found = {"key": quote_plus(key, safe="/"), "size": 1, "eTag": stored.etag, "versionId": stored.version_id}
    place = {"bucket": {"name": SCANS}, "object": found}
    return {"Records": [{"eventSource": "aws:s3", "eventName": "ObjectCreated:Put", "s3": place}]}


def through_sns(key, stored):
    return {"Type": "Notification", "Subject": "Amazon S3 Notification", "Message": json.dumps(from_aws(key, stored))}


def from_eventbridge(key, stored):
    found = {"key": quote_plus(key, safe="/"), "size": 1, "etag": stored.etag, "version-id": stored.version_id}
    return {"source": "aws.s3", "detail-type": "Object Created", "detail": {"bucket": {"name": SCANS}, "object": found}}


def from_ceph(key, stored):
    found = {"key": key, "size": "1", "eTag": stored.etag, "versionId": stored.version_id, "metadata": [], "tags": []}
    place = {"bucket": {"name": SCANS}, "object": found}
    return {"Records": [{"eventSource": "ceph:s3", "eventName": "ObjectCreated:Put", "s3": place}]}


def send(line, event, password=None):
    login = f"store:{password or line.environment['PARAPH_EVENT_TOKEN']}"
    url, headers = line.environment["PARAPH_API_URL"] + "/events", urllib3.make_headers(basic_auth=login)
    return urllib3.request("POST", url, body=json.dumps(event), headers=headers | {"Content-Type": "text/plain"})


def test_an_upload_from_a_browsers_form_is_announced(line):
    policy = PostPolicy(SCANS, datetime.now(UTC) + timedelta(minutes=5))
    policy.add_equals_condition("key", "form/scan")
    policy.add_equals_condition("x-amz-meta-signer", "Zoë")
    fields = {"key": "form/scan", "x-amz-meta-signer": "Zoë", **line.scanner.presigned_post_policy(policy)}
    url = f"{line.environment['PARAPH_S3_ENDPOINT']}/{SCANS}"
    assert urllib3.request("POST", url, fields=fields | {"file": ("scan.png", fresh(1))}).status == 204
    assert [(result["signer"], result["decision"]) for result in line.wait_for("form/")] == [("Zoë", "accept")]


def test_the_commands_and_the_api_use_the_lines_own_bucket_names(line, tmp_path):
    (tmp_path / "scan.png").write_bytes(fresh(1))
    assert line.run("submit", "nobody", tmp_path / "scan.png").stdout == f"{SCANS}/nobody/scan.png\n"
    assert line.verify("Zoë", fresh(1))["decision"] == "accept"
    assert all(bucket.name.startswith("bank-") for bucket in line.s3.list_buckets())


@pytest.mark.parametrize("shape", [from_aws, through_sns, from_eventbridge, from_ceph])
def test_another_stores_event_starts_the_scan_with_its_whole_claim(line, shape):
    line.s3.delete_bucket_notification(SCANS)
    key = f"{shape.__name__}/a b+c%41.png"
    stored = line.put_scan(key, fresh(1), signer="=?UTF-8?B?Wm/Dqw==?=", policy="unheard-of")
    assert send(line, shape(key, stored)).status == 200
    [result] = line.wait_for(shape.__name__)
    assert (result["key"], result["signer"], result["policy"]) == (key, "Zoë", "unheard-of")
    assert (result["decision"], result["score"] > 0) == ("review", True)


def test_sns_is_asked_for_its_password_and_its_confirmation_goes_to_the_operator(line):
    confirmation = {"Type": "SubscriptionConfirmation", "Message": "Visit the URL.", "SubscribeURL": "confirm-here"}
    refused = send(line, confirmation, password="wrong")
    assert (refused.status, refused.headers["WWW-Authenticate"]) == (401, 'Basic realm="paraph"')
    assert "confirm-here" not in (line.folder / "logs/gateway.log").read_text()
    for event in (confirmation, {"Service": "Amazon S3", "Event": "s3:TestEvent"}):
        assert send(line, event).status == 200
    assert "confirm-here" in (line.folder / "logs/gateway.log").read_text()
