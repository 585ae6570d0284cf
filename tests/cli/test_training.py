import json
from itertools import islice, product

import pytest
from PIL import ImageFont

from paraph.corpus import read_corpus
from paraph.folder_store import FolderStore
from paraph.synthetic.corpus import write_corpus
from paraph.training.hands import read_hand
from paraph.training.matching_lesson import MatchingLesson, Pool
from paraph.training.outline_pool import outlines_of
from paraph.training.trainer import Trainer
from tests.commands import json_lines, run
from tests.signatures import cheque, genuine


def test_models_trained_at_toy_size_serve_a_template_from_the_shipped_ones(corpus, template, tmp_path):
    models = tmp_path / "models"
    for writer, occasion in product((1, 2), range(3)):
        (name := tmp_path / "devices" / str(writer) / "name").mkdir(parents=True, exist_ok=True)
        (name / f"{occasion}.png").write_bytes(genuine(writer, occasion))
    write_corpus(tmp_path / "many", writers=30, genuine=3, forged=1)
    for trace in tmp_path.glob("many/**/*.json"):
        trace.unlink()  # so the template, which is from a tablet, is of a kind that the scorer never saw
    for stage in (
        ["networks", corpus, "--steps=3", f"--devices={tmp_path / 'devices'}"],
        ["scorers", tmp_path / "many", "--method=elastic", "--draws=1"],
    ):
        finished = run("train", *stage, "--out", models)
        assert finished.returncode == 0, finished.stderr
    FolderStore(tmp_path).put("a", template)
    for signer in (1, 2):
        (tmp_path / f"{signer}.png").write_bytes(genuine(signer))
    verify = ("verify", "a", "1.png", "2.png", "--store=.", "--json")
    shipped, _ = json_lines(run(*verify, cwd=tmp_path))
    own, stranger = json_lines(run(*verify, cwd=tmp_path, environment={"PARAPH_MODELS": str(models)}))
    assert own["model"] != shipped["model"]
    assert own["score"] > stranger["score"]


def test_adapted_models_start_from_the_shipped_ones_and_need_no_new_scorer(corpus, template, tmp_path):
    finished = run("train", "networks", corpus, "--from=shipped", "--steps=3", "--out=models", cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr
    FolderStore(tmp_path).put("a", template)
    (tmp_path / "own.png").write_bytes(genuine(1))
    verify = ("verify", "a", "own.png", "--store=.", "--json")
    [shipped], [adapted] = (
        json_lines(run(*verify, cwd=tmp_path, environment={"PARAPH_MODELS": folder})) for folder in ("", "models")
    )
    assert adapted["model"] != shipped["model"]
    assert adapted["score"] == pytest.approx(shipped["score"], abs=0.5)


def test_adapting_needs_a_folder_with_weights(corpus, tmp_path):
    finished = run("train", "networks", corpus, f"--from={tmp_path}", "--out=models", cwd=tmp_path)
    assert finished.returncode == 2
    assert "elastic-1.weights" in finished.stderr


def test_a_resumed_run_ends_as_an_unbroken_one(corpus, tmp_path_factory):
    hands = [read_hand(writer) for writer in read_corpus(corpus)[:2]]
    lesson = MatchingLesson(Pool(hands, map(outlines_of, hands)), member=1)
    unbroken = list(Trainer(lesson, tmp_path_factory.mktemp("a"), seed=7, steps=4).run())

    folder = tmp_path_factory.mktemp("b")
    interrupted = Trainer(lesson, folder, seed=7, steps=4)
    losses = list(islice(interrupted.run(), 2))
    interrupted.save()
    losses += Trainer(lesson, folder, seed=7, steps=4).run()
    assert losses == pytest.approx(unbroken, abs=1e-4)


def test_the_page_networks_train_at_toy_size_and_can_be_used(corpus, tmp_path):
    for kind in ("print", "hand"):
        (tmp_path / kind).mkdir()
        (tmp_path / kind / "face.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    (tmp_path / "page.tif").write_bytes(cheque(1))
    (tmp_path / "boxes.json").write_text(json.dumps({"page.tif": [[930, 400, 420, 170]]}))
    finished = run("train", "finding", corpus, "--pages=.", "--fonts=.", "--out=models", "--steps=2", cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr
    assert {file.stem for file in (tmp_path / "models").glob("*.onnx")} == {"sorter", "finder", "cleaner", "checker"}
    shipped, own = (
        run("locate", "page.tif", "--json", cwd=tmp_path, environment={"PARAPH_MODELS": folder})
        for folder in ("", "models")
    )
    assert (own.returncode, len(json_lines(shipped))) == (0, 1)
    assert own.stdout != shipped.stdout
