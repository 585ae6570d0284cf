"""Searching, filtering and paging through results and signers."""

import secrets
from datetime import timedelta
from types import SimpleNamespace

import pytest
from alembic import command
from playwright.sync_api import expect
from pydantic import SecretStr
from sqlalchemy import MetaData, insert

from paraph.common.records.keys import key_for
from paraph.common.records.listings import Person, Selection
from paraph.common.records.scans import Match, ScanResult, now
from paraph.common.records.searching import folded, nearest
from paraph.common.records.signers import Signer, title_of
from paraph.common.stores.sql.database import Database
from paraph.common.stores.sql.migrations import configured, migrate
from paraph.results import Decision
from tests.signatures import session_of


def add_result(line, signer, file, decision="reject", **fields):
    result_id = f"{secrets.token_hex(10)}-{secrets.token_hex(10)}"
    fields = {"version": None, "etag": "", "reason": "", "decision": decision} | fields
    result = ScanResult(id=result_id, key=key_for(signer, file), signer=signer, **fields)
    with line.stores.database.write() as db:
        db.results.add(result)
    return result_id


def add_signers(line, names):
    with line.stores.database.write() as db:
        for name in names:
            db.signers.change(Signer(name), has_failed=True)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("Zoë", "zoe"),
        ("Zoe\u0308", "zoe"),
        ("STRAẞE", "strasse"),
        ("Łódź", "lodz"),
        ("İPEK", "ipek"),
        ("Søren", "soren"),
    ],
)
def test_case_and_accents_are_folded_away(typed, plain):
    assert folded(typed) == plain


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("anna de vries", ["Anna de Vries"]),
        ("Ana de Vires", ["Anna de Vries"]),
        ("Vries, Anna de", ["Anna de Vries"]),
        ("vries", ["Anna de Vries", "Bram de Vries"]),
        ("4455667", ["004455667"]),
        ("4455668", []),
        ("Chidi Okafor", []),
    ],
)
def test_a_near_name_is_one_that_the_typist_may_have_meant(typed, meant):
    assert nearest(typed, ["Anna de Vries", "Bram de Vries", "004455667"]) == meant


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Zo%C3%AB/Karte%20M%C3%A4rz.png@0123456789ab", "Karte März.png"),
        ("a@b.example/card@home.tif@0123456789ab #2", "card@home.tif, sample 2"),
        ("zoe/visit.json@5f0c2e1a-7b1d-4c58-9a3e-0d6f1c2b3a4e #5", "visit.json, sample 5"),
        ("zoe/capture-pad-1-2.json@0123456789ab #3 from scan@branch 7.tif", "scan@branch 7.tif, sample 3"),
    ],
)
def test_a_sample_is_titled_by_its_file(name, title):
    assert title_of(name) == title


@pytest.mark.both_databases
def test_results_are_found_by_any_part_and_by_what_people_decided(line, monkeypatch):
    def found(**query):
        return [result["id"] for result in line.results(**query)]

    march = add_result(line, "Ærø Müllerová", "Scheck 100%_März.png", batch="spring")
    joint = add_result(
        line, "müllerová-joint", "Scheck 1000 März.png", "accept", signers=("李小龍", "Ben"), serial="0771"
    )
    assert found(search="ULLERO") == found(search="marz.PNG llerová") == [march, joint]
    assert found(search="aero") == found(search="100%_") == found(search="ullero", batch="spring") == [march]
    assert found(search="小龍") == found(search="0771 ullero") == found(search="ullero", decision="accept") == [joint]
    assert found(search="ullero april") == found(search="\0") == []
    today, day = now().date(), timedelta(1)
    assert found(search="ullero", since=today - day, until=today + day) == [march, joint]
    assert found(search="ullero", since=today + day) == found(search="ullero", until=today - 2 * day) == []

    line.rule(march, "accept")
    line.rule(march, "reject", corrects=True)
    assert [found(search="ullero", person=person) for person in ("accept", "reject", "none")] == [[], [march], [joint]]
    assert march in found(person="reject", decision="reject")
    monkeypatch.setattr("paraph.common.stores.sql.results.FEW_CASES", 0)  # the query for when there are many
    with line.stores.database.read() as db:
        assert [one.result.id for one in db.results.page(Selection(text="ullero", person=Person.REJECT))] == [march]


@pytest.mark.both_databases
def test_signers_are_found_by_any_part_and_by_a_near_name(line):
    add_signers(line, ["Émile van Öst", "emil VAN ost", "Vanost & Co"])
    assert line.api("GET", "/signers", search="n os mil")[1]["signers"] == ["emil VAN ost", "Émile van Öst"]
    assert line.api("GET", "/signers", near="Emiel van Oost")[1]["signers"] == ["emil VAN ost", "Émile van Öst"]


@pytest.mark.both_databases
def test_an_upgrade_makes_earlier_results_and_signers_searchable(database_server, tmp_path):
    url = database_server.new_database() if database_server else f"sqlite:///{tmp_path}/old.db"
    old = ScanResult(
        id="old", key="Zo%C3%AB/M%C3%A4rz.png", version=None, etag="", signer="Zoë", decision="accept", reason=""
    )
    result = {"position": 1, "id": old.id, "decision": "accept", "file_name": "", "finished_at": now(), "hour": 0}
    with Database(SimpleNamespace(database_url=SecretStr(url), ca_file=None)).write() as db:
        command.upgrade(configured(db.connection), "0002")
        tables = MetaData()
        tables.reflect(db.connection)
        rows = {
            "results": result | {"number_in_hour": 1, "is_due": False, "record": old.model_dump_json()},
            "signers": vars(Signer("Zoë", template="t")),
        }
        for name, row in rows.items():
            table = tables.tables[name]
            db.connection.execute(insert(table), {key: row[key] for key in row if key in table.c})
        migrate(db.connection)
        assert [found.result.id for found in db.results.page(Selection(text="zoe marz"))] == ["old"]
        assert db.signers.search("OE", "", 10) == ["Zoë"]


def test_the_results_page_shows_names_as_typed_and_pages_through_all(line, log_in):
    for number in range(120):
        add_result(line, "Zoë Paged", f"Scheck März {number}.png", "unreadable")
    matches = [
        Match(name, Decision(decision), 1.5, None, None) for name, decision in (("Ada", "accept"), ("Bo", "unsigned"))
    ]
    add_result(line, "paged-joint", "both.png", signers=("Ada", "Bo"), matches=matches)
    page = log_in(path="/results?search=paged-joint")
    expect(page.locator("[data-label=Signer] div")).to_have_text(
        ["paged-joint", "Ada accept +1.50", "Bo unsigned +1.50"]
    )

    add_result(line, "paged-failure", "a.png", "failed", reason="Given up after 3 tries. KeyError: 'x'")
    page.goto("/results?search=paged-failure")
    expect(page.locator("table")).to_contain_text("The check itself failed")
    expect(page.locator("table")).not_to_contain_text("KeyError")

    page.get_by_label("Search").fill("zoe PAGED")
    page.get_by_role("button", name="Find").click()
    documents, names = page.locator("td a"), [f"Zoë Paged/Scheck März {number}.png" for number in range(119, -1, -1)]
    for link, start in (("Older", 0), ("Older", 50), ("Newer", 100), ("Newer", 50)):
        expect(documents).to_have_text(names[start : start + 50])
        page.get_by_role("link", name=link).click()
    expect(documents).to_have_text(names[:50])
    expect(page.get_by_role("link", name="Newer")).to_be_hidden()


def test_the_signers_page_searches_and_pages_in_alphabetical_order(line, log_in):
    names = [f"{'éE'[number % 2]}tienne {number:02}" for number in range(60)]
    add_signers(line, names)
    page = log_in(path="/signers?search=TIENNE")
    for link, start in (("Next", 0), ("Previous", 50), ("Next", 0)):
        expect(page.locator(".names a")).to_have_text(names[start : start + 50])
        page.get_by_role("link", name=link).click()


def test_a_disputed_signer_is_started_afresh_with_the_ticked_samples(line, log_in):
    for hand in (1, 2):
        line.api("POST", "/enrollments", session_of(hand, range(4)), signer="two hands", together="both:2")
    assert line.enrollment("two hands", 8)["disputed"]
    page = log_in(path="/signer?signer=two%20hands")
    page.on("dialog", lambda dialog: dialog.accept())
    for box in page.get_by_role("checkbox").all()[:4]:
        box.check()
    page.get_by_role("button", name="Start afresh").click()
    expect(page.locator("td .badge")).to_have_text(["used"] * 4 + ["retired"] * 4)
    assert not line.enrollment("two hands", 8)["disputed"]
