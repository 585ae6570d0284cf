import csv
import json
import shutil
from functools import partial
from itertools import product

import pytest

import paraph
from paraph.calibration.thresholds import read_rules, thresholds_for
from paraph.folder_store import FolderStore
from paraph.model_files import SHIPPED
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
    assert "000/forged/00.png: The image is cut short" in finished.stderr
    page = (tmp_path / "paraph-report.html").read_text()
    assert all(part in page for part in ("DET curves", "data:image/png", "&lt;script&gt;set/000/forged/00.png"))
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

    for thresholds, said in (
        (file.read_text().replace("elastic-", "earlier-"), "another scorer"),
        ("{}", "not a file"),
    ):
        file.write_text(thresholds)
        refused = run(*verify, environment={"PARAPH_THRESHOLDS": str(file)})
        assert (refused.returncode, refused.stdout, said in refused.stderr) == (2, "", True)


@pytest.fixture(scope="module")
def office_corpus(corpus, tmp_path_factory):
    """No forgeries. Writer 000 has two references, of which one is also among the genuine, and 001 has four."""
    root = shutil.copytree(
        corpus / "synthetic",
        tmp_path_factory.mktemp("office") / "own",
        ignore=shutil.ignore_patterns("forged", "*.json", "00[234]"),
    )
    for writer, count in (("000", 2), ("001", 4)):
        (root / writer / "references").mkdir()
        for number in range(count):
            shutil.move(root / writer / f"genuine/{number:02}.png", root / writer / "references")
    shutil.copy(root / "000/references/00.png", root / "000/genuine/copy.png")
    (root / "001/genuine/notes.txt").write_text("no signature")
    return root


def test_evaluate_measures_the_references_that_the_user_has_and_lists_every_score(office_corpus, tmp_path):
    finished = run("evaluate", office_corpus, "--json", "--scores=scores.csv", cwd=tmp_path)
    [rates] = json_lines(finished)
    with open(tmp_path / "scores.csv", encoding="utf-8-sig", newline="") as file:
        own = [row for row in csv.DictReader(file) if row["kind"] == "genuine"]
    assert [(row["writer"], row["references"]) for row in own] == [("000", "2")] * 5 + [("001", "4")] * 3
    template = paraph.enroll(sorted(office_corpus.glob("000/references/*")))
    assert float(own[0]["score"]) == pytest.approx(paraph.verify(template, office_corpus / own[0]["file"]).score)
    for decision, figure in (("accept", "accepted"), ("review", "reviewed"), ("reject", "rejected")):
        assert rates[f"genuine_{figure}"] == 100 * sum(row["decision"] == decision for row in own) / 8
    assert (rates["own_references"], "001/genuine/notes.txt" in finished.stderr) == (True, True)


def test_calibrating_without_forgeries_never_eases_an_accept(office_corpus, tmp_path):
    refused = run("calibrate", office_corpus, "--false-accept=1%", cwd=tmp_path)
    assert (refused.returncode, "--false-reject" in refused.stderr) == (2, True)
    assert run("calibrate", office_corpus, "--false-reject=1%", cwd=tmp_path).returncode == 0
    rules = read_rules(tmp_path / "paraph-thresholds.json")
    assert [rule.references for rule in rules] == [2, 4]
    for condition in product(range(1, 21), (False, True)):
        assert thresholds_for("elastic", *condition, rules).accept >= thresholds_for("elastic", *condition).accept


def test_a_scorer_is_not_fitted_on_a_few_writers(corpus, tmp_path):
    refused = run("train", "scorers", corpus, "--out=models", cwd=tmp_path)
    assert (refused.returncode, "the corpus has 5" in refused.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_folder_of_models_is_refused_if_it_has_none_or_a_scorer_without_its_thresholds(template, tmp_path):
    FolderStore(tmp_path).put("a", template)
    (tmp_path / "scan.png").write_bytes(genuine(1))
    verify = partial(run, "verify", "a", "scan.png", "--store=.", cwd=tmp_path, environment={"PARAPH_MODELS": "."})
    assert "holds no model" in verify().stderr
    scorer = json.loads((SHIPPED / "elastic.scorer.json").read_text())
    scorer["calibration"]["bias"] += 1
    (tmp_path / "elastic.scorer.json").write_text(json.dumps(scorer))
    assert "made for another scorer" in verify().stderr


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
