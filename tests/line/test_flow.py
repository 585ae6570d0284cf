"""The line at work, with nothing going wrong."""

import io
import json
import os
import re
import subprocess
import zlib
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest
import urllib3
from minio.commonconfig import CopySource
from minio.error import S3Error
from prometheus_client.parser import text_string_to_metric_families
from redis import AuthenticationError, Redis

import paraph
from paraph.folder_store import FolderStore
from tests.commands import PARAPH, eventually, json_lines, promtool
from tests.signatures import blank, forged, fresh, genuine, session_of, trace_of

MONITORING = Path(__file__).parents[2] / "deploy/monitoring"
pytestmark = pytest.mark.usefixtures("enrolled")


@pytest.fixture(scope="module")
def enrolled(line):
    line.put_specimen("alice/visit.json", session_of(1))


def decisions(results):
    return sorted((result["key"].rpartition("/")[2], result["decision"]) for result in results)


def test_each_scan_gets_the_result_that_the_library_gives(line, template):
    scans = {"alice/a/own.png": fresh(1), "alice/a/forged.png": forged(1), "alice/a/blank.png": blank()}
    for key, content in scans.items():
        line.put_scan(key, content)
    results = line.wait_for("alice/a/", 3)
    for result in results:
        expected = paraph.verify(template, scans[result["key"]])
        assert (result["signer"], result["decision"], result["score"]) == ("alice", expected.decision, expected.score)
        assert line.http(f"/api/v1/results/{result['id']}").json() == result
    assert [result for result in json_lines(line.run("results", "--json")) if result["key"] in scans] == results


def test_flower_shows_the_four_steps_by_name_and_in_order(line):
    line.put_scan("alice/flower.png", genuine(1))
    document = line.wait_for("alice/flower")[0]["id"].partition("-")[0]

    def steps():
        tasks = [task for name, task in line.flower("/api/tasks").json().items() if name.startswith(document)]
        return any(task["name"] == "paraph.classify" for task in tasks) and sorted(
            tasks, key=lambda task: task["received"]
        )

    names = [task["name"] for task in eventually(steps)]
    assert names[-4:] == ["paraph.preprocess", "paraph.overlay", "paraph.extract", "paraph.classify"]
    assert json_lines(line.run("results", "--id", document, "--json"))[0]["key"] == "alice/flower.png"


@pytest.mark.parametrize("signer", ["a b+c", "100%", "李 Łódź", "../x", "a/b", "%41"])
def test_any_text_is_a_signer_and_any_key_a_scan(line, signer):
    folder = quote(signer, safe="")
    line.put_specimen(f"{folder}/a visit+1.json", session_of(1))
    line.put_scan(f"{folder}/ünï 50% +&=#?.png", fresh(1))
    line.put_scan(f"elsewhere/{folder}-by-metadata", fresh(1), signer=folder)
    results = line.wait_for(f"{folder}/") + line.wait_for(f"elsewhere/{folder}-")
    assert [(result["signer"], result["decision"]) for result in results] == [(signer, "accept")] * 2
    assert results[0]["key"] == f"{folder}/ünï 50% +&=#?.png"


@pytest.mark.parametrize("signer", ["x" * 1500, "%00", "%0A", "%20", "%5C..%5C", "..", "%FF"], ids=range(7))
@pytest.mark.both_databases
def test_a_signer_that_no_key_could_name_is_just_unknown(line, signer):
    key = f"odd/{zlib.crc32(signer.encode())}"
    line.put_scan(key, genuine(1), signer=signer)
    assert line.wait_for(key)[0]["decision"] == "unknown_signer"


def test_a_folder_that_is_not_encoded_names_the_same_signer(line):
    line.put_specimen("José M/visit.json", session_of(1))
    line.put_scan("Jos%C3%A9%20M/scan.png", genuine(1))
    assert decisions(line.wait_for("Jos%C3")) == [("scan.png", "accept")]


def test_bad_objects_are_unreadable_with_their_cause_and_stop_nothing(line):
    for name, content in {"empty": b"", "cut": genuine(1)[:900], "text": b"Dear Sir", "good": fresh(1)}.items():
        line.put_scan(f"alice/bad/{name}", content)
    line.put_scan("alice/bad/folder/", b"")
    line.put_scan("alice/bad/nobody's", b"", signer="nobody")
    results = {result["key"][10:]: result for result in line.wait_for("alice/bad/", 5)}
    assert results.pop("good")["decision"] == "accept"
    causes = {"empty": "empty", "cut": "cut short", "text": "not an image", "nobody's": "empty"}
    assert {name: result["decision"] for name, result in results.items()} == dict.fromkeys(causes, "unreadable")
    assert all(cause in results[name]["reason"] for name, cause in causes.items())


def test_the_same_bytes_under_one_key_are_one_scan_and_other_bytes_another(line):
    large = fresh(1) + bytes(6 * 2**20)
    line.put_scan("alice/again/scan", large)  # in parts
    line.scanner.put_object("scans", "alice/again/scan", io.BytesIO(large), len(large), part_size=16 * 2**20)
    line.put_scan("alice/again/scan", fresh(2))
    line.wait_for("alice/again/", 2)
    line.s3.copy_object("scans", "alice/again/copy", CopySource("scans", "alice/again/scan"))
    assert decisions(line.wait_for("alice/again/", 3)) == [("copy", "review"), ("scan", "accept"), ("scan", "reject")]


def test_a_repeated_or_senseless_event_changes_nothing(line):
    stored = line.put_scan("alice/repeated", genuine(1))
    before = line.wait_for("alice/repeated")
    assert line.send_events([("alice/repeated", stored.version_id)] * 2).status == 200
    for body in ({"Records": [{}]}, "nonsense"):
        assert line.http("/events", "POST", "PARAPH_EVENT_TOKEN", json=body).status == 200
    assert line.wait_for("alice/repeated") == before


@pytest.mark.both_databases
def test_a_scan_for_an_unknown_signer_is_tried_again_when_they_enrol(line):
    line.put_scan("late/scan", genuine(3))
    line.put_scan("no-folder", genuine(3))
    assert decisions(line.wait_for("late/") + line.wait_for("no-folder")) == [
        ("no-folder", "unknown_signer"),
        ("scan", "unknown_signer"),
    ]
    line.put_specimen("late/visit.json", session_of(3))
    eventually(lambda: decisions(line.results("late/")) == [("scan", "accept")])


def test_a_scan_waits_for_all_the_loose_files_before_it(line):
    references = [trace_of(2, occasion) for occasion in range(4)]
    for number, content in enumerate(references):
        line.put_specimen(f"loose/{number}.json", content)
    line.put_specimen("loose/notes.txt", b"Dear Sir")
    line.put_scan("loose/scan", genuine(2))
    assert line.wait_for("loose/")[0]["score"] == paraph.verify(paraph.enroll(references), genuine(2)).score
    assert [sample["status"] for sample in line.enrollment("loose", 5)["samples"]] == ["used"] * 4 + ["unreadable"]


@pytest.mark.both_databases
def test_overwriting_a_specimen_does_not_replace_the_signer_and_deleting_it_leaves_no_template(line):
    line.put_specimen("victim/visit.json", session_of(1))
    line.enrollment("victim", 5)
    line.put_specimen("victim/visit.json", session_of(2, range(8)))
    assert [sample["status"] for sample in line.enrollment("victim", 13)["samples"]] == ["used"] * 5 + ["held"] * 8
    line.put_scan("victim/1", genuine(2))
    assert decisions(line.wait_for("victim/1")) == [("1", "reject")]

    line.s3.remove_object("enrollments", "victim/visit.json")
    line.enrollment("victim", 0)
    line.put_scan("victim/2", genuine(1))
    assert decisions(line.wait_for("victim/2")) == [("2", "unknown_signer")]


def test_specimens_that_make_no_template_say_why(line):
    line.put_specimen("empty-handed/card.png", blank())
    line.put_scan("empty-handed/scan", genuine(1))
    assert "No sample holds a signature" in line.wait_for("empty-handed/")[0]["reason"]


def test_a_template_from_a_folder_serves_the_line(line, templates, tmp_path):
    store = FolderStore(tmp_path)
    store.put("moved", templates["envelope"])
    line.s3.fput_object("templates", store.path_of("moved").name, store.path_of("moved"))
    line.put_scan("moved/scan", genuine(1))
    assert line.wait_for("moved/")[0]["score"] == paraph.verify(templates["envelope"], genuine(1)).score


def test_submit_follow_and_status(line, tmp_path):
    (tmp_path / "visit.json").write_bytes(session_of(3))
    (tmp_path / "scan.png").write_bytes(genuine(3))
    command = [*PARAPH, "results", "--follow", "--json", "--signer", "c/o Carol"]
    with subprocess.Popen(command, env=os.environ | line.environment, stdout=subprocess.PIPE) as follower:
        try:
            line.run("submit", "c/o Carol", "visit.json", "--enroll", cwd=tmp_path)
            assert line.run("submit", "c/o Carol", "scan.png", cwd=tmp_path).stdout == "scans/c%2Fo%20Carol/scan.png\n"
            line.wait_for("c%2Fo")
            assert json.loads(follower.stdout.readline())["decision"] == "accept"
        finally:
            follower.kill()
    assert "c/o Carol" in line.run("results", "--decision=accept").stdout
    status = line.run("status")
    assert (status.returncode, status.stdout.splitlines()[-1]) == (0, "All is well.")


@pytest.mark.both_databases
def test_small_pages_add_up_to_the_whole_list(line):
    for number in range(3):
        line.put_scan(f"alice/page/{number}", b"")
    line.wait_for("alice/page/", 3)
    paged, after = [], "0-0"
    while after:
        page = line.http(f"/api/v1/results?limit=2&after={after}").json()
        assert len(page["results"]) <= 2
        paged, after = paged + page["results"], page["next"]
    assert paged == line.results()


def metrics_of(line):
    return line.http("/metrics", token="PARAPH_METRICS_TOKEN").data.decode()


@pytest.mark.both_databases
def test_the_metrics_count_results_and_serve_the_dashboard_and_the_alerts(line):
    def rejects():
        samples = [sample for family in text_string_to_metric_families(metrics_of(line)) for sample in family.samples]
        return next(sample.value for sample in samples if sample.labels == {"decision": "reject"})

    line.put_scan("alice/counted", fresh(2))
    line.wait_for("alice/counted")
    eventually(lambda: rejects() == sum(result["decision"] == "reject" for result in line.results()))
    metrics = metrics_of(line)
    queries = "".join((MONITORING / name).read_text() for name in ("dashboard.json", "alerts.yml"))
    assert set(re.findall(r"paraph_\w+", queries)) <= set(re.findall(r"paraph_\w+", metrics))
    assert promtool("check", "metrics", input=metrics, text=True) == 0


def test_everything_wants_credentials(line):
    for token in (None, "wrong", "PARAPH_EVENT_TOKEN"):
        assert line.http("/api/v1/results", token=token).status == 401
    assert line.http("/metrics", token=None).status == 401
    assert line.http("/events", "POST", "PARAPH_API_TOKEN", json={}).status == 401
    assert urllib3.request("GET", line.environment["PARAPH_S3_ENDPOINT"] + "/scans").status == 403
    flower, redis = (urlsplit(line.environment[f"PARAPH_{name}_URL"]) for name in ("FLOWER", "REDIS"))
    for path in ("/", "/api/tasks", "/metrics"):
        assert urllib3.request("GET", f"http://{flower.hostname}:{flower.port}{path}").status in (401, 404)
    with pytest.raises(AuthenticationError):
        Redis(redis.hostname, redis.port).ping()


@pytest.mark.parametrize(
    "attempt",
    [
        lambda s3: s3.get_object("scans", "alice/secret"),
        lambda s3: list(s3.list_objects("scans")),
        lambda s3: s3.remove_object("scans", "alice/secret"),
        lambda s3: s3.put_object("enrollments", "alice/mine", io.BytesIO(b""), 0),
        lambda s3: s3.put_object("results", "final/mine", io.BytesIO(b""), 0),
    ],
    ids=["read", "list", "delete", "enrol", "decide"],
)
def test_a_scanner_can_only_add_scans(line, attempt):
    line.put_scan("alice/secret", b"")
    with pytest.raises(S3Error, match="AccessDenied"):
        attempt(line.scanner)


def test_no_signer_or_key_shows_in_the_logs_or_in_flower(line):
    line.put_specimen("hush-signer/visit.json", session_of(1))
    line.put_scan("hush-signer/hush-key", genuine(1))
    document = line.wait_for("hush-signer/")[0]["id"].partition("-")[0]
    eventually(lambda: f"{document}." in line.flower("/api/tasks?taskname=paraph.classify").data.decode())
    logs = "".join(file.read_text() for file in (line.folder / "logs").iterdir())
    assert document in logs
    assert "hush" not in logs + line.flower("/api/tasks").data.decode() + metrics_of(line)
