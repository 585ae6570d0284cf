import csv
import io
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest
from openpyxl import load_workbook
from PIL import Image

import paraph
from paraph.folder_store import FolderStore
from tests.commands import PARAPH, eventually, json_lines, run
from tests.signatures import blank, cheque, genuine, opened, saved, session_of

CARDS = """\
Cards of the north branch;;;;
File;Signer;Page;Box;Name
cards\\1.json;007;;;Ann
card.tif;Zoë;2;0, 0, 1200, 1500;Zoë
cards/gone.png;007;;;Ann
cards/3;0012;;;Bob
card.tif;Cy;2;1200 0 1200 1500;Cy
card.tif;Dee;2;2000 0 1200 1500;Dee
blank.png;Eve;;;Eve
one.png;Fay;;;Fay
one.png;;;;Nobody
"""
NIGHT = """\
file,signer,signers,need,household,policy,serial,reason
own.png,007,,,,,0001,=1+1
stranger.png,007,,,,,0002,<script>
bob.png,007,,,"007, 0012",,0003,
both.tif,joint,"007,0012",2.0,,,0004,
one.tif,joint,"007,0012",all,,,0005,
one.tif,joint,"007,0012",any,,,0006,
own.png,007,,,,large,0007,
gone.png,007,,,,,0008,
own.png,7,,,,,0009,
own.png,1.2E+16,,,,,0010,
blank.png,007,,,,,0011,
zoe.png,Zoë,,,,,0012,
zoe.png,Cy,,,,,0013,
Total,,,,,,13,
"""


def card_of(*signers):
    """Its second page has a column of three signatures for each signer."""
    page = Image.new("L", (1200 * len(signers), 1500), "white")
    for column, signer in enumerate(signers):
        for row in range(3):
            page.paste(
                opened(genuine(signer, row)).convert("L").point(lambda shade: min(1.3 * shade, 255)),
                (1200 * column + 100, 500 * row + 50),
            )
    return saved(Image.new("L", (100, 100), "white"), "TIFF", save_all=True, append_images=[page], dpi=(300, 300))


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """The commands run one folder above the manifests."""
    folder = tmp_path_factory.mktemp("office") / "in"
    files = {"cards/1.json": session_of(1), "cards/3/visit.json": session_of(3), "cards/3/Thumbs.db": b"clutter"}
    files |= {"card.tif": card_of(4, 5), "blank.png": blank(), "one.png": genuine(6), "zoe.png": genuine(4)}
    files |= {"own.png": genuine(1), "stranger.png": genuine(2), "bob.png": genuine(3)}
    files |= {"both.tif": cheque(1, 3), "one.tif": cheque(1)}
    for name, content in (files | {"cards.csv": CARDS.encode("utf-8-sig"), "night.csv": NIGHT.encode()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder.parent / "cache"))
        yield folder.parent


@pytest.fixture(scope="module")
def enrolled(office):
    return run("enroll", "--manifest=in/cards.csv", "--out=attention.xlsx", cwd=office)


def test_enrolling_ends_with_everyone_who_needs_attention(office, enrolled):
    store = FolderStore(office / "paraph-templates")
    signers = ("007", "0012", "Zoë", "Cy", "Fay", "Dee", "Eve")
    assert [store.get(one).references if one in store else 0 for one in signers] == [5, 5, 3, 3, 1, 0, 0]
    assert enrolled.returncode == 1
    for said in ("Line 5: There is no file cards/gone.png", "Dee (line 8): not enrolled", "Line 11:", "5 of 7"):
        assert said in enrolled.stdout
    headings, *rows = load_workbook(office / "attention.xlsx").active.values
    assert (headings[-3:], rows[0][1]) == (("Name", "references", "attention"), "007")
    listed = {name: attention for *_, name, _, attention in rows}
    causes = {"Ann": "no file", "Dee": "past the page", "Eve": "No sample", "Fay": "Fewer than 3", "Nobody": "empty"}
    assert all(cause in listed[name] for name, cause in causes.items())
    assert "Bob" not in listed


def test_a_second_enrolment_learns_only_what_is_left_and_takes_nobody_over(office, enrolled, tmp_path):
    store = FolderStore(shutil.copytree(office / "paraph-templates", tmp_path / "store"))
    before = {signer: store.stamp_of(signer) for signer in ("007", "Fay")}
    (office / "in/again.csv").write_text("file,signer\ncards/1.json,007\nstranger.png,Fay\nbob.png,Gus\n")
    again = ("enroll", "--manifest", office / "in/again.csv", "--store", store.folder)
    assert re.search(r"Fay \(line 3\)\n.*--replace", run(*again).stdout)
    assert ({signer: store.stamp_of(signer) for signer in before}, "Gus" in store) == (before, True)
    assert run(*again, "--replace").returncode == 0
    assert [store.stamp_of(signer) == stamp for signer, stamp in before.items()] == [True, False]


@pytest.fixture(scope="module")
def verified(office, enrolled):
    return run("verify", "--manifest=in/night.csv", "--report=night.html", cwd=office)


def test_each_row_comes_back_with_its_columns_and_its_verdict(verified, template):
    rows = rows_of(verified.stdout)
    assert list(rows[0])[-5:] == ["serial", "manifest_reason", "decision", "score", "reason"]
    assert [row["serial"] for row in rows] == [f"{number:04}" for number in range(1, 14)]
    assert [row["decision"] for row in rows] == [
        *("accept", "reject", "review", "accept", "reject", "accept", "review"),
        *("unreadable", "unknown_signer", "unreadable", "unsigned", "accept", "reject"),
    ]
    assert (rows[0]["manifest_reason"], float(rows[0]["score"])) == ("'=1+1", paraph.verify(template, genuine(1)).score)
    assert "signed by 0012" in rows[2]["reason"]
    assert "dropped the zeros" in rows[8]["reason"]
    assert (verified.returncode, re.findall(r"Line (\d+):", verified.stderr)) == (1, ["9", "11"])


def test_the_report_stands_alone_and_shows_the_doubtful_ones_beside_their_references(office, verified):
    page = (office / "night.html").read_text("utf-8")
    cases = {re.search(r"<dd>(00\d\d)</dd> (<dt>reason|</dl>)", one)[1]: one for one in page.split("<article>")[1:]}
    assert sorted(map(int, cases)) == [2, 3, 5, 7, 8, 9, 10, 11, 13]
    shown = [(cases[one].count("the questioned"), cases[one].count("a reference")) for one in ("0002", "0003")]
    assert shown == [(1, 5), (1, 10)]
    assert not re.search(r'<script|src="(?!data:)|href="(?!#)', page)


def test_a_killed_run_goes_on_where_it_was_but_not_for_what_has_changed(office, enrolled, tmp_path):
    for name in ("first.png", "second.png"):
        (tmp_path / name).write_bytes(genuine(1))
    rows = "".join(f"second.png,007,{'x' * 10_000}\n" for _ in range(45))
    (tmp_path / "long.csv").write_text(f"file,signer,note\nfirst.png,007,\n{rows}")
    verify = ("verify", "--manifest", tmp_path / "long.csv", "--store", office / "paraph-templates")
    cache = {"XDG_CACHE_HOME": str(tmp_path)}

    def saved_results():
        with (
            suppress(sqlite3.Error, StopIteration),
            closing(sqlite3.connect(next(tmp_path.glob("paraph/journals/" + "?" * 32)))) as journal,
        ):
            return journal.execute("SELECT count(*) FROM results").fetchone()[0]

    # Nobody reads the pipe, so the run stalls before its end.
    with subprocess.Popen([*PARAPH, *verify], env=os.environ | cache, stdout=subprocess.PIPE) as stalled:
        eventually(saved_results)
        stalled.kill()
        stalled.stdout.read()  # which ends only once its worker processes have
    (tmp_path / "second.png").write_bytes(genuine(2))
    resumed = run(*verify, environment=cache)
    assert [row["decision"] for row in rows_of(resumed.stdout)] == ["accept"] + ["reject"] * 45
    assert "An earlier run had checked 1." in resumed.stderr
    assert list(tmp_path.glob("paraph/journals/*")) == []


def test_a_folder_means_its_files(office, enrolled, tmp_path):
    (tmp_path / "tray/late").mkdir(parents=True)
    for name, content in {"b.png": genuine(3), "late/a.png": genuine(1), ".DS_Store": b"clutter"}.items():
        (tmp_path / "tray" / name).write_bytes(content)
    store = f"--store={office / 'paraph-templates'}"
    lines = json_lines(run("verify", "007", "tray", "--household=0012", "--json", store, cwd=tmp_path))
    assert [(line["file"], line["decision"], line["signed_by"]) for line in lines] == [
        ("tray/b.png", "review", "0012"),
        ("tray/late/a.png", "accept", None),
    ]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["verify", "007", "--manifest=in/night.csv"], "or else --manifest"),
        (["verify", "--manifest=in/night.csv", "--out=in/night.csv"], "overwrite the manifest"),
        (["enroll", "--manifest=in/own.png"], "CSV UTF-8"),
    ],
)
def test_a_call_that_cannot_work_is_refused_with_the_cause(office, arguments, said):
    finished = run(*arguments, cwd=office)
    assert (finished.returncode, said in finished.stderr) == (2, True)
