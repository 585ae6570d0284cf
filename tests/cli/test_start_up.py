"""What keeps `paraph verify` quick on one file. Its time is measured by `make bench PARTS=commands`."""

import pytest

from paraph.folder_store import FolderStore
from paraph.workers.cli.shortcut import arguments_to_verify_one_file
from tests.commands import run
from tests.signatures import forged

SLOW_TO_IMPORT = {"celery", "jinja2", "joblib", "minio", "pydantic", "scipy", "skimage", "sklearn", "sqlalchemy"}


def test_one_file_is_verified_as_usual_but_without_the_slow_imports(template, tmp_path):
    FolderStore(tmp_path).put("Zo\u00eb", template)
    (tmp_path / "scan.png").write_bytes(forged(1))
    words = ("verify", "--store", ".", "--json")
    quick = run(*words, "Zoe\u0308", "scan.png", cwd=tmp_path, environment={"PYTHONPROFILEIMPORTTIME": "1"})
    usual = run(*words, "--", "Zoe\u0308", "scan.png", cwd=tmp_path)
    assert (quick.returncode, quick.stdout) == (usual.returncode, usual.stdout)
    assert (quick.returncode, '"score": null' in quick.stdout) == (1, False)
    imported = {line.rpartition("|")[2].strip() for line in quick.stderr.splitlines()}
    assert ("cv2" in imported, imported & SLOW_TO_IMPORT) == (True, set())


@pytest.mark.parametrize(
    "words",
    [
        "verify a scan --store",
        "verify a scan --store=scan",
        "verify a scan --store=. --help",
        "verify a scan --store=. --profile=left",
        "verify --manifest scan --store=.",
        "verify a missing --store=.",
        "--json verify a scan --store=.",
        "enroll a scan --store=.",
        "",
    ],
)
def test_any_other_command_line_is_left_to_typer(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scan").touch()
    assert arguments_to_verify_one_file(["verify", "a", "scan", "--store=."])
    assert arguments_to_verify_one_file(words.split()) is None
