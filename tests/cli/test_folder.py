import pytest
from PIL import Image

import paraph
from paraph.folder_store import FolderStore
from tests.commands import json_lines, run
from tests.signatures import blank, cash_letter, cheque, forged, genuine, session_of

SIGNER = "../Zoë [red]"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    files = {"visit.json": session_of(1), "own.png": genuine(1), "forged.png": forged(1), "blank.png": blank()}
    for name, content in (files | {"letter.txt": b"Dear Sir"}).items():
        (folder / name).write_bytes(content)
    enrolled = run("enroll", SIGNER, "visit.json", "blank.png", cwd=folder)
    assert enrolled.returncode == 0, enrolled.stderr
    assert (enrolled.stdout.count("used"), enrolled.stdout.count("Left out")) == (5, 1)
    return folder


def test_each_file_gets_a_line_with_the_score_of_the_library(folder, template):
    finished = run("verify", SIGNER, "own.png", "forged.png", "blank.png", "letter.txt", "--json", cwd=folder)
    lines = json_lines(finished)
    assert [(line["file"], line["decision"]) for line in lines] == [
        ("own.png", "accept"),
        ("forged.png", "reject"),
        ("blank.png", "unsigned"),
        ("letter.txt", "unreadable"),
    ]
    assert lines[0]["score"] == paraph.verify(template, genuine(1)).score
    assert all(line["reason"] for line in lines)
    assert finished.returncode == 1


def test_many_files_keep_their_order_across_processes(folder):
    lines = json_lines(run("verify", SIGNER, *["own.png", "forged.png"] * 25, "--json", cwd=folder))
    assert [line["decision"] for line in lines] == ["accept", "reject"] * 25


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["verify", SIGNER, "own.png"], 0, "accept"),
        (["verify", "nobody", "own.png"], 1, "unknown_signer"),
        (["verify", SIGNER, "missing.png"], 2, "No such file"),
        (["verify", SIGNER, "own.png", "own.png", "--explain", "out.png"], 2, "one scan"),
        (["enroll", SIGNER, "forged.png"], 2, "--replace"),
        (["enroll", "other", "letter.txt"], 2, "letter.txt"),
        (["enroll", "other", "visit.json", "--method", "magic"], 2, "Choose from"),
        (["results"], 2, "PARAPH_REDIS_URL: not set"),
    ],
)
def test_the_exit_status_and_the_message(folder, arguments, status, said):
    finished = run(*arguments, cwd=folder)
    assert finished.returncode == status
    assert said in finished.stdout + finished.stderr
    assert "Traceback" not in finished.stderr


def test_a_template_remembers_its_method_and_can_be_explained(folder, tmp_path):
    run("enroll", "a", "visit.json", "--store", tmp_path, environment={"PARAPH_METHOD": "envelope"}, cwd=folder)
    assert FolderStore(tmp_path).get("a").method == "envelope"
    finished = run(
        "verify", "a", "own.png", "--store", tmp_path, "--json", "--explain", tmp_path / "why.png", cwd=folder
    )
    assert json_lines(finished)[0]["method"] == "envelope"
    assert Image.open(tmp_path / "why.png").mode == "RGB"


def test_a_file_name_cannot_steer_the_terminal(folder):
    assert "\\x1b[2J.png" in run("verify", SIGNER, "\x1b[2J.png", cwd=folder).stdout


def test_locate_and_a_cash_letter_with_a_result_for_each_cheque(template, tmp_path):
    FolderStore(tmp_path).put("a", template)
    (tmp_path / "letter").write_bytes(cash_letter([("01/7", cheque(1), 250), ("1/", cheque()), ("1/", None)]))
    (tmp_path / "joint").write_bytes(cheque(1, 3))
    results = json_lines(run("verify", "a", "letter", "--store=.", "--json", cwd=tmp_path))
    assert [(one["item"], one["decision"]) for one in results] == [(1, "accept"), (2, "unsigned"), (3, "unreadable")]
    assert [results[0][field] for field in ("account", "serial", "amount")] == ["01", "7", "2.50"]
    located = run("locate", "missing", "joint", "--json", cwd=tmp_path)
    assert (located.returncode, [box["page"] for box in json_lines(located)]) == (2, [1, 1])


def test_onnxruntime_keeps_no_telemetry(folder, tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    assert run("verify", SIGNER, "own.png", cwd=folder, environment=home).returncode == 0
    assert list(tmp_path.iterdir()) == []
