"""A batch's counts add up, and each of its items has one outcome."""

import io
from datetime import timedelta

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from paraph.common.records.batches import Unsent
from paraph.common.records.scans import metadata_for, now
from paraph.common.workflows.batches import declare
from paraph.synthetic.cash_letters import Item, records_of, with_lengths
from tests.commands import eventually
from tests.how_to import HowTo
from tests.people.banking import ROUTING, column, listed, rows_of, summary, tallies
from tests.people.browsing import PHONE, fits_the_screen
from tests.signatures import cash_letter, cheque, fresh, fresh_cheque, session_of

LONG = "0012345678901234567"
STATES = ("expected", "finished", "pay", "returned", "waiting", "in_progress", "missing")


@pytest.fixture(scope="module")
def signer(line):
    line.api("POST", "/enrollments", session_of(1), signer=f"{ROUTING}-3001")
    return line.enrollment(f"{ROUTING}-3001", 5)["signer"]


@pytest.mark.both_databases
def test_outcomes_follow_the_reviews_and_a_letter_that_comes_again_pays_nothing_twice(line, signer):
    items = [
        ("3001/1", fresh_cheque(1), 1),
        ("3001/2", fresh_cheque(3), 20),
        ("3002/3", cheque(1), 300),
        ("3001/4", None, 4000),
    ]
    line.put_scan("in/night.x937", letter := cash_letter(items))
    done = line.run("batch", "night.x937", "--wait")
    rows = rows_of(done.stdout)
    assert (done.returncode, column(rows, "decision")) == (0, ["accept", "reject", "unknown_signer", "unreadable"])
    assert column(rows, "outcome") == ["pay", "refer", "refer", "refer"]
    assert "Waiting for a person 3 43.20" in " ".join(done.stderr.split())

    line.rule(rows[1]["id"], "reject")
    line.rule(rows[3]["id"], "accept")
    line.send_events([("in/night.x937", line.put_scan("in/night.x937", letter).version_id)])
    line.wait_until_idle()
    assert column(listed(line, "in/night.x937"), "outcome") == ["pay", "return", "refer", "pay"]
    assert tallies(summary(line, "in/night.x937"), *STATES[:5]) == [
        *[(4, "43.21")] * 2,
        *[(2, "40.01"), (1, "0.20"), (1, "3.00")],
    ]
    line.rule(rows[3]["id"], "reject", corrects=True)
    assert tallies(summary(line, "in/night.x937"), "pay", "returned") == [(1, "0.01"), (2, "40.20")]

    line.put_scan("in/again.x937", letter)
    again = listed(line, "in/again.x937")
    assert {(row["outcome"], row["reason"][:15]) for row in again} == {("refer", "Presented twice")}


def test_a_letter_that_is_not_whole_says_so(line, signer):
    records = records_of([Item("3001/11", fresh_cheque(1), 100), *[Item("3001/12", b"lost", 250)] * 3])
    line.put_scan("short.x937", with_lengths(records[:8] + records[-3:]))
    line.put_scan("cut-short.x937", with_lengths(records[:8]))
    assert column(listed(line, "short.x937"), "amount", "outcome") == [("1.00", "pay"), ("7.50", "refer")]
    found = summary(line, "short.x937")
    assert tallies(found, "expected", "finished", "missing") == [(4, "8.50"), (1, "1.00"), (3, "7.50")]
    assert "trailers count 4, and it holds 1" in found["problems"][0]
    assert column(listed(line, "cut-short.x937"), "decision", "outcome") == [("unreadable", "refer")]


def test_a_letter_that_is_out_of_balance_pays_nothing(line, signer):
    letter = cash_letter([("3001/21", fresh_cheque(1), 2500000)]).replace(b"/210002500000", b"/210000025000")
    line.put_scan("altered.x937", letter)
    [row] = listed(line, "altered.x937")
    assert (row["decision"], "out of balance" in row["reason"]) == ("review", True)


@pytest.mark.both_databases
def test_a_batch_of_scans_is_complete_only_with_all_that_were_declared(line, signer):
    first, metadata = fresh(1), {"batch": "Z%C3%BCrich%2F1", "batch-size": "2", "amount": "5"}
    with line.frozen("verify"):
        line.put_scan(f"{signer}/first", first, **metadata)
        eventually(lambda: line.api("GET", "/batches/Z%C3%BCrich/1")[0] == 200)
        assert tallies(summary(line, "Zürich/1"), "expected", "in_progress") == [(2, "5.00"), (1, "5.00")]
        unfinished = line.run("batch", "Zürich/1")
    assert (unfinished.returncode, column(rows_of(unfinished.stdout), "outcome")) == (1, ["refer"])
    line.api("POST", "/scans", first, signer=signer, name="first", batch="Zürich/1", amount="5.00")
    line.wait_until_idle()
    found = summary(line, "Zürich/1")
    assert (found["is_complete"], found["finished"]["count"], found["missing"]["count"]) == (False, 1, 1)
    line.api("POST", "/scans", fresh(1), signer=signer, batch="Zürich/1")
    found = summary(line, "Zürich/1", wait=60)
    assert (found["is_complete"], found["pay"]) == (True, {"count": 2, "amount": "5.00", "without_amount": 1})


def test_a_row_that_was_never_sent_is_listed_until_it_is(line, signer):
    unsent = Unsent(
        "gone.png", signer, "Line 3: There is no such file.", metadata_for((), None, None, None, amount="7")
    )
    for _ in range(2):
        declare(line.stores, "mended", 0, "scans.csv", [unsent])
    assert column(listed(line, "mended"), "file", "amount", "outcome") == [("gone.png", "7.00", "refer")]
    assert line.api("PUT", "/batches/mended", {"files": 1, "delivery": "scans.csv"})[0] == 204
    line.put_scan(f"{signer}/gone.png", fresh(1), batch="mended")
    assert column(listed(line, "mended"), "file", "outcome") == [("gone.png", "pay")]


@pytest.mark.both_databases
def test_an_export_is_filtered_and_its_workbook_keeps_text_as_text(line, signer, tmp_path):
    columns = {"Branch": "007", "note": "=1+1", "outcome": "pay"}
    metadata = metadata_for((), None, None, None, columns=columns, batch="exported", account=LONG, amount="1,250.50")
    line.put_scan(f"{signer}/exported", fresh(3), **metadata)
    [row] = listed(line, "exported")
    line.rule(row["id"], "reject")
    assert line.run("export", "results", "--batch", "exported", "-o", tmp_path / "out.xlsx").returncode == 0
    over_http = io.BytesIO(line.http("/api/v1/batches/exported/items?format=xlsx").data)
    for file in (tmp_path / "out.xlsx", over_http):
        headings, cells = load_workbook(file).active.rows
        found = {heading.value: (cell.value, cell.data_type) for heading, cell in zip(headings, cells, strict=True)}
        assert [found[name] for name in ("account", "Branch", "note", "outcome", "manifest_outcome", "amount")] == [
            *[(text, "s") for text in (LONG, "007", "=1+1", "return", "pay")],
            (1250.5, "n"),
        ]

    def exported(query):
        return column(rows_of(line.http(f"/api/v1/export?batch=exported&{query}").data.decode()), "id")

    yesterday, tomorrow = (now().date() + timedelta(days) for days in (-1, 1))
    for records in ("results", "reviews"):
        assert exported(f"records={records}&since={yesterday}&until={tomorrow}") == [row["id"]]
        assert exported(f"records={records}&until={yesterday - timedelta(1)}") == []
        assert exported(f"records={records}&since={tomorrow}") == []
    assert line.api("GET", "/export", batch="no such batch")[0] == 404


def test_the_page_follows_a_batch_and_leads_to_its_cases(line, signer, log_in):
    name = "<b>night</b> & day"
    line.api("POST", "/scans", fresh(3), signer=signer, batch=name, batch_size=2, amount="1250")
    eventually(lambda: summary(line, name)["finished"]["count"])
    page = log_in(path="/batches", **PHONE)
    page.get_by_role("link", name=name).click()
    expect(page.get_by_text("1 have not arrived")).to_be_visible()
    expect(page.get_by_role("row", name="Waiting for a person")).to_contain_text("1,250.00")
    line.api("POST", "/scans", fresh(1), signer=signer, batch=name, amount="1")
    expect(page.get_by_role("row", name="Finished")).to_contain_text("1,251.00")
    assert fits_the_screen(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="as CSV").click()
    assert column(rows_of(download.value.path().read_text()), "outcome") == ["refer", "pay"]
    page.get_by_role("link", name="Waiting for a person").click()
    expect(page.locator("a[href^='/desk?case=']")).to_have_count(1)


def test_the_banks_how_to_works_as_written(line, tmp_path):
    assert line.run("demo", "--files", tmp_path).returncode == 0
    page = HowTo("bank.md", tmp_path, line.environment)
    page.follow("Load the cards")
    assert "Mandates: 1 added" in page.follow("Load the mandates")
    assert "Expected 9 58,750.00" in " ".join(page.follow("Check a cash letter").split())
    [large] = [row for row in listed(line, "friday") if row["serial"] == "202"]
    line.rule(large["id"], "reject")
    page.follow("Decide the referred ones")
    outcomes = column(rows_of((tmp_path / "friday.csv").read_text()), "serial", "outcome")
    assert [one for one in outcomes if one[1] != "refer"] == [
        ("101", "pay"),
        ("201", "pay"),
        ("202", "return"),
        ("203", "pay"),
    ]
    assert load_workbook(tmp_path / "friday-reviews.xlsx").active.max_row == 2
    assert not page.left
