"""Manifests into the line, by command and over HTTP."""

import csv
import io
import zipfile

import pytest

import paraph
from paraph.common.stores.buckets import ENROLLMENTS, SCANS
from paraph.corpus import read_corpus
from tests.commands import run
from tests.how_to import HowTo
from tests.signatures import blank, forged, fresh, fresh_cheque, genuine, session_of


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def zipped(files):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def versions(line, bucket, signer):
    return len(list(line.stores.buckets.entries(bucket, f"{signer}/", versions=True)))


def test_the_election_offices_page_works_as_written(line, tokens, tmp_path):
    lay_out(
        tmp_path, {f"register/{voter}/visit.json": session_of(hand) for voter, hand in (("000101", 1), ("000102", 3))}
    )
    lay_out(tmp_path, {"register/000205/card.png": genuine(4)})
    lay_out(tmp_path, {f"monday/000{number}.tif": scan for number, scan in enumerate((fresh(1), fresh(1), blank()), 1)})
    page = HowTo("election.md", tmp_path, line.environment)

    def listed(*columns):
        rows = rows_in((tmp_path / "monday-list.csv").read_text())
        return sorted(tuple(row[column] for column in ("signer", *columns)) for row in rows)

    try:
        page.follow("Set the rules")
        assert "Signers enrolled: 3 of 3" in page.follow("Load the voters")
        assert [row["name"] for row in rows_in((tmp_path / "attention.csv").read_text())] == ["Cy Sample"]
        page.follow("Check a day's envelopes")
        assert listed("outcome") == [("000101", "pay"), ("000102", "refer"), ("000205", "refer")]
        assert "signed by 000101" in listed("reason")[1][1]

        for voter, people in (("000102", ["PARAPH_API_TOKEN", tokens["reviewer"]]), ("000205", ["PARAPH_API_TOKEN"])):
            [case], ruling = line.cases(voter), {"decision": "reject", "reason_code": "mismatch"}
            for token in people:
                assert line.api("POST", f"/cases/{case['id']}/reviews", ruling, token=token)[0] == 201
        page.follow("Contact the voters")
    finally:
        for code in ("mismatch", "missing"):
            line.api("DELETE", f"/reasons/{code}")
    assert listed("outcome") == [("000101", "pay"), ("000102", "return"), ("000205", "refer")]
    [contact] = rows_in((tmp_path / "contacts.csv").read_text())
    assert {"Bo Example", "1 Example Road", "mismatch"} <= set(contact.values())
    assert not page.left


def test_a_manifest_is_one_batch_however_often_it_is_sent_and_tomorrows_is_another(line, enrol, tmp_path):
    signer = enrol(1)
    rows = ['a/1.png;{};"1.000,50";007', "b\\1.png;{};20;008", "late.png;{};3.000;009", "b/1.png;{};20;008"]
    (tmp_path / "tray.csv").write_text("\n".join(["file;signer;amount;Branch", *(row.format(signer) for row in rows)]))
    lay_out(tmp_path, {"a/1.png": fresh(1), "b/1.png": fresh(2)})

    def send():
        return run("submit", "--manifest", tmp_path / "tray.csv", environment=line.environment)

    def listed(batch):
        rows = rows_in(run("batch", batch, "--wait", environment=line.environment).stdout)
        return sorted((row["Branch"], row["amount"], row["decision"], row["outcome"]) for row in rows)

    first = send()
    assert (first.returncode, "Line 4: There is no file" in first.stderr) == (1, True)
    assert "Line 5: It repeats line 3." in first.stderr
    sent = [
        ("007", "1000.50", "accept", "pay"),
        ("008", "20.00", "reject", "refer"),
        ("008", "20.00", "unreadable", "refer"),
    ]
    assert listed("tray.csv") == [*sent, ("009", "", "unreadable", "refer")]

    lay_out(tmp_path, {"late.png": fresh(1)})
    second = send()
    assert "Sent: 1. Sent before: 2. Bad rows: 1." in second.stdout
    assert "Line 4: The point in '3.000' may mark" in second.stderr
    assert (listed("tray.csv"), versions(line, SCANS, signer)) == ([*sent, ("009", "", "accept", "pay")], 3)

    lay_out(tmp_path, {name: fresh(1) for name in ("b/1.png", "late.png")})  # and one that comes again
    assert "paraph batch 'tray.csv (2)'" in send().stdout
    assert "'tray.csv (1)' or 'tray.csv (2)'" in run("batch", "tray.csv", environment=line.environment).stderr


def test_files_and_folders_join_a_batch_once_each(line, enrol, tmp_path):
    signer = enrol(1)
    lay_out(tmp_path, {"tray/a.png": fresh(1), "tray/b.png": fresh(1)})
    for files in ("tray/a.png", "tray"):
        line.run("submit", signer, files, "--batch=loose", cwd=tmp_path)
    assert [row["outcome"] for row in rows_in(line.run("batch", "loose", "--wait").stdout)] == ["pay", "pay"]


def test_over_http_a_zip_file_enrols_and_submits(line, tokens, tmp_path):
    cards = "file,signer\nvisit.json,zipped\nblank.png,zipped-blank\n"
    archive = zipped({"in/cards.csv": cards, "in/visit.json": session_of(1), "in/blank.png": blank()})
    for _ in range(2):
        status, report = line.api("POST", "/manifests/enrollments", archive, token=tokens["clerk"], wait=60)
        assert (status, report["enrolled"], report["learning"]) == (202, 1, 0)
        assert [(one["signer"], one["line"]) for one in report["attention"]] == [("zipped-blank", 3)]
    assert versions(line, ENROLLMENTS, "zipped") == 1
    assert line.api("POST", "/manifests/enrollments", archive, token=tokens["reviewer"])[0] == 403

    (outside := tmp_path / "on-the-server.png").write_bytes(fresh(1))
    night = f"file,signer\ncheque.tif,zipped\n{outside},zipped\n../../../..{outside},zipped\n"
    status, receipt = line.api("POST", "/manifests/scans", zipped({"zipped.csv": night, "cheque.tif": fresh_cheque(1)}))
    assert (status, receipt["batch"], receipt["sent"], len(receipt["bad_rows"])) == (202, "zipped.csv", 1, 2)
    assert [result["decision"] for result in line.wait_for("zipped/")] == ["accept"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"file,signer\n", "must be a ZIP file"),
        (zipped({"a.csv": "", "b.csv": ""}), "2 manifests"),
        (zipped({"a.csv": "file,customer\n1,2\n"}), "column named signer"),
        (zipped({"a.csv": "file,signer\ngone.png,ann\n"}), "No row can be sent"),
    ],
    ids=["no ZIP", "two manifests", "no signers", "no files"],
)
def test_a_zip_file_that_cannot_be_used_is_refused_with_the_cause(line, body, cause):
    status, answer = line.api("POST", "/manifests/scans", body)
    assert (status, cause in answer["detail"]) == (422, True)


def test_decided_signatures_become_a_corpus_but_not_copies_nor_an_erased_signers(line, enrol, tokens, tmp_path):
    signer, erased, own = enrol(1, "Corpus/Ann"), enrol(3), fresh_cheque(1)
    rulings = [(signer, own, "accept"), (signer, own, "reject"), (signer, forged(1, 7), "reject")]
    results = []
    for name, scan, decision in [*rulings, (signer, fresh(1), None), (erased, fresh(3), "accept")]:
        results.append(line.verify(name, scan, batch="for a corpus"))
        if decision:
            line.rule(results[-1]["id"], decision)
    line.api("DELETE", "/signers", signer=erased)
    enrol(2, erased)

    line.run("export", "corpus", "--out", tmp_path / "corpus", "--batch", "for a corpus")
    [writer] = read_corpus(tmp_path / "corpus")
    ids = [[file.stem for file in samples.scans] for samples in (writer.genuine, writer.forged)]
    assert (writer.name, ids) == ("Corpus%2FAnn", [[results[0]["id"]], [results[2]["id"]]])
    template = paraph.enroll(writer.references.files)
    assert (template.references, template.from_tablet) == (5, True)
    assert paraph.verify(template, writer.genuine.scans[0]).score == pytest.approx(results[0]["score"], abs=0.5)

    address = "/api/v1/export/corpus?batch=for+a+corpus"
    assert len(zipfile.ZipFile(io.BytesIO(line.http(address).data)).namelist()) == 7
    assert line.http(address, token=tokens["reviewer"]).status == 403
