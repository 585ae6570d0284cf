"""A data folder that release 0.1 wrote, under this release's `paraph up`."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from paraph.common.stores.errors import ClosedError
from paraph.common.workflows.setup import set_up
from paraph.folder_store import file_name_of
from tests.commands import eventually, json_lines
from tests.line.running import RunningLine
from tests.line.stores import stores_alone
from tests.signatures import fresh, session_of

pytestmark = pytest.mark.both_databases

ARCHIVE = Path(__file__).parent / "stored/release-0.1.tar.xz"
TEMPLATES = Path(__file__).parents[1] / "engine/stored"
COMPOSED = "Zo\u00eb"


class InterruptionError(Exception):
    pass


def unpacked(folder):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    (folder / "redis/appendonlydir").mkdir(parents=True)
    return folder


def objects(client):
    listings = {
        bucket.name: client.list_objects(bucket.name, "", True, include_version=True)
        for bucket in client.list_buckets()
    }
    return {(bucket, one.object_name, one.version_id) for bucket, listing in listings.items() for one in listing}


def has_fields_of(old, new):
    if isinstance(old, dict):
        return all(has_fields_of(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(has_fields_of, old, new, strict=True))
    return old == new


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = unpacked(tmp_path_factory.mktemp("expected"))
    shutil.rmtree(folder / "minio")
    return json.loads((folder / "expected.json").read_text())


@pytest.fixture(scope="module")
def line(tmp_path_factory, database_server):
    """Its upgrade is cut off twice, first among the results and then among the signers."""
    folder = unpacked(tmp_path_factory.mktemp("upgraded"))
    with stores_alone(folder, database_server, audit_share=0) as stores:
        for spelling, method in (("Ren\u00e9", "elastic"), ("Rene\u0301", "radon")):  # as if copied in from a folder
            stores.buckets.put(
                "templates", file_name_of(spelling), (TEMPLATES / f"format-2-{method}.paraph").read_bytes()
            )
        before, fetch = objects(stores.buckets.client), stores.buckets.get
        for stumbling_block in ("open/", "paper/card"):

            def get(bucket, key, *more, stumbling_block=stumbling_block):
                if key.startswith(stumbling_block):
                    raise InterruptionError
                return fetch(bucket, key, *more)

            stores.buckets.get = get
            with pytest.raises(InterruptionError):
                set_up(stores, is_minio=False, report=print)
            with pytest.raises(ClosedError, match="being upgraded"):
                stores.check_open()
        url = stores.settings.database_url.get_secret_value()
    with RunningLine(folder, PARAPH_AUDIT_SHARE="0", PARAPH_DATABASE_URL=url) as running:
        assert before <= objects(running.s3)
        yield running


def test_results_reviews_cases_and_logins_are_all_there_with_their_ids(line, expected):
    line.wait_for("night", 2)
    assert has_fields_of(expected["results"], line.results())
    assert line.api("GET", "/results", after=expected["cursor"], token=expected["token"])[1]["results"] == []
    assert has_fields_of(expected["reviews"], json_lines(line.run("export", "reviews", "--format=jsonl")))
    uncompared = [one for one in expected["results"] if one["decision"] in ("unknown_signer", "unreadable", "failed")]
    waiting = {case["id"] for case in line.cases() if case["signer"] != COMPOSED}
    assert waiting == {one["id"] for one in (*expected["cases"], *uncompared)}
    assert line.api("GET", "/policies")[1]["checked"]["always_review"]
    assert "reader" in line.run("account", "list").stdout
    assert not (line.folder / "redis/appendonlydir").exists()


@pytest.mark.parametrize("signer", ["alice", "paper", "000000000-77"])
def test_each_sample_keeps_its_name_and_status(line, expected, signer):
    old = expected["signers"][signer]["samples"]
    assert line.enrollment(signer, len(old))["samples"] == old


def test_the_owner_is_accepted_by_the_same_template_and_the_rejected_intruder_is_not(line, expected):
    result = line.verify("alice", fresh(1))
    assert (result["decision"], result["template"]) == ("accept", expected["results"][0]["template"])
    line.run("enrollment", "alice", "--again")
    assert [line.verify("alice", fresh(hand))["decision"] for hand in (1, 2)] == ["accept", "reject"]


def test_old_scans_are_known_again_as_themselves_and_as_originals(line, expected):
    old = {result["key"]: result["id"] for result in expected["results"]}
    scans = {key: line.s3.get_object("scans", key).read() for key in ("alice/good", "alice/checked", "copied/good")}
    assert line.verify("alice", scans["alice/good"], name="good")["id"] == old["alice/good"]
    assert line.verify("alice", scans["alice/checked"], name="checked", policy="checked")["id"] == old["alice/checked"]
    assert line.verify("alice", scans["alice/checked"], name="checked")["id"] != old["alice/checked"]
    for signer in ("alice", "copied"):
        assert line.verify(signer, scans[f"{signer}/good"])["copy_of"] == old[f"{signer}/good"]


def test_what_waited_goes_on(line, expected):
    old = {result["key"]: result["id"] for result in expected["results"]}
    line.put_specimen("awaited/visit.json", session_of(2))
    eventually(
        lambda: [(one["id"], one["decision"]) for one in line.results("awaited/")] == [(old["awaited/early"], "accept")]
    )
    line.rule(old["paper/kept"], "reject", corrects=True)
    assert line.statuses("paper", 5) == ["used"] * 4 + ["retired"]


def test_two_spellings_of_one_id_go_before_a_person(line):
    assert line.statuses(COMPOSED, 10) == ["used"] * 5 + ["held"] * 5
    assert len(line.cases(COMPOSED)) == 5
    assert "accept" not in {line.verify("Zoe\u0308", fresh(hand))["decision"] for hand in (1, 2)}
    assert line.verify("Ren\u00e9", fresh(1))["decision"] == "unknown_signer"
    assert json_lines(line.run("status", "--json"))[0]["disputed"] == ["Ren\u00e9", COMPOSED]


def test_erasure_reaches_what_the_old_release_stored(line):
    assert line.run("erase", COMPOSED, "--yes").returncode == 0
    assert not [
        key for bucket, key, _ in objects(line.s3) if bucket in ("enrollments", "templates") and key.startswith("Zo")
    ]
