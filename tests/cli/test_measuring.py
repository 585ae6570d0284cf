import json
import shutil

import pytest

from paraph.folder_store import FolderStore
from tests.commands import json_lines, run
from tests.signatures import genuine


def test_evaluate_gives_rates_and_a_page_that_stands_alone(corpus, tmp_path):
    awkward = shutil.copytree(corpus / "synthetic", tmp_path / "corpus" / "<script>set")
    (awkward / "000/genuine/.DS_Store").write_bytes(b"clutter")
    (awkward / "000/forged/00.png").write_bytes(genuine(1)[:300])
    finished = run("evaluate", "corpus", "--draws=1", "--json", "--cross-validate", cwd=tmp_path)
    scans, tablet = json_lines(finished)
    assert [(row["source"], row["references"], row["writers"]) for row in (scans, tablet)] == [
        ("scans", 5, 5),
        ("tablet", 5, 5),
    ]
    assert scans["skilled_eer_interval"][0] <= scans["skilled_eer"] < 10
    assert scans["unscored"] == pytest.approx(100 / 15, abs=0.01)
    page = (tmp_path / "paraph-report.html").read_text()
    assert all(part in page for part in ("DET curves", "data:image/png", "&lt;script&gt;set"))
    assert not any(part in page for part in ("<script", "http://", "https://"))


def test_calibrated_thresholds_are_the_ones_that_verify_uses(corpus, template, tmp_path):
    finished = run("calibrate", corpus, "--false-accept", "0.5%", "--references=5", "--draws=1", cwd=tmp_path)
    assert "15 forgeries cannot show a rate this low" in finished.stdout
    file = tmp_path / "paraph-thresholds.json"
    [rule] = [rule for rule in json.loads(file.read_text())["rules"] if rule["from_tablet"]]
    FolderStore(tmp_path).put("a", template)
    (tmp_path / "scan.png").write_bytes(genuine(1))
    verify = ("verify", "a", tmp_path / "scan.png", "--store", tmp_path, "--json")
    [result] = json_lines(run(*verify, environment={"PARAPH_THRESHOLDS": str(file)}))
    assert result["thresholds"] == {"reject": rule["reject"], "accept": rule["accept"]}

    file.write_text("{}")
    refused = run(*verify, environment={"PARAPH_THRESHOLDS": str(file)})
    assert (refused.returncode, refused.stdout) == (2, "")


@pytest.mark.parametrize(
    "command",
    [["evaluate"], ["calibrate", "--false-accept=1%"], ["train", "scorers", "--out=models"]],
    ids=lambda c: c[0],
)
def test_a_folder_that_is_no_corpus_gets_the_expected_layout(tmp_path, command):
    finished = run(*command, tmp_path, cwd=tmp_path)
    assert finished.returncode == 2
    assert "WRITER/genuine/" in finished.stderr


def test_a_share_without_its_sign_is_ambiguous(corpus):
    assert "with its sign" in run("calibrate", corpus, "--false-accept", "0.5").stderr
