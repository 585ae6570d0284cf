"""What holds on all pages: small screens, dark mode, errors, outages and the end of a session."""

import re

import pytest
from playwright.sync_api import expect

from tests.people.browsing import PHONE, TABLET, fits_the_screen, lose_answer, store_down
from tests.signatures import genuine

JARGON = re.compile(r"Error|Exception|127\.0\.0\.1|[{}^\[\]`]|Input should")


def test_a_phone_reaches_the_pages_by_a_menu_and_shows_who_is_logged_in(log_in):
    page = log_in(color_scheme="dark", **PHONE)
    expect(page.locator(".who")).to_be_in_viewport(ratio=1)
    expect(page.locator("html")).to_have_css("background-color", "rgb(17, 21, 29)")
    page.get_by_role("button", name="Menu").tap()
    page.get_by_role("link", name="Overview").tap()
    expect(page).to_have_title("Overview · paraph")


def test_no_page_is_wider_than_a_phone_or_a_tablet_whatever_the_names(line, enrol, log_in):
    long = "Wolfeschlegelsteinhausenbergerdorff" * 3
    line.verify(enrol(name=long), genuine(2), name=f"{long}.png", batch=long[:60])
    line.api("PUT", f"/mandates/{long}", {"tiers": [{"holders": [long], "need": 1}]})
    page = log_in()
    paths = [link.get_attribute("href") for link in page.locator("#pages a:not([href='/desk'])").all()]
    for path in (*paths, f"/signer?signer={long}", "/administration/policies", "/administration/mandates"):
        page.goto(path)
        for device in (PHONE, TABLET):
            page.set_viewport_size(device["viewport"])
            assert fits_the_screen(page), path
            expect(page.locator(".who")).to_be_in_viewport()


def test_errors_are_pages_in_plain_words(log_in):
    page = log_in()
    for path in ("/nowhere", "/desk?case=1", "/results?decision=x", "/signer?signer=nobody", "/api/v1/export?format=x"):
        assert page.goto(path).status in (404, 422)
        assert not JARGON.search(page.locator("main").inner_text())
        expect(page.locator(".who")).to_contain_text("admin")


def test_logging_out_in_one_tab_takes_the_pictures_off_the_others(enrol, log_in):
    page = log_in(path=f"/signer?signer={(signer := enrol())}")
    expect(page.get_by_role("img")).to_have_count(5)
    other = page.context.new_page()
    other.goto("/signers")
    other.get_by_role("button", name="Log out").click()
    expect(page.get_by_role("alert")).to_have_text("Your session has ended. Log in again.")
    expect(page.get_by_role("img")).to_have_count(0)
    assert signer in page.locator("[name=then]").input_value()


@pytest.mark.parametrize("store", ["minio", "database"])
def test_an_outage_is_named_and_the_page_comes_by_itself_when_it_ends(line, enrol, log_in, store):
    page, signer = log_in(), enrol()
    with store_down(line, store):
        assert page.goto(f"/signer?signer={signer}").status == 503
        expect(page.locator("#outage")).to_contain_text({"minio": "file store", "database": "database"}[store])
        assert not JARGON.search(page.locator("body").inner_text())
    expect(page.get_by_role("img")).to_have_count(5)
    expect(page.locator("#outage")).to_be_hidden()


def test_an_action_whose_answer_is_lost_shows_how_things_stand(enrol, log_in):
    page = log_in(path=f"/signer?signer={enrol()}")
    page.on("dialog", lambda dialog: dialog.accept())
    lose_answer(page, "**/api/v1/specimens*")
    page.get_by_role("button", name="Retire").first.click()
    expect(page.locator("#problem")).to_contain_text("may not have been done")
    expect(page.locator("td .badge").first).to_have_text("retired")
    expect(page.locator("#outage")).to_be_hidden()


def test_an_export_is_saved_whole_or_says_that_it_is_not(line, log_in):
    page, saved = log_in(path="/results"), []
    page.on("download", saved.append)
    link = page.locator("[data-download]", has_text="CSV").first
    with store_down(line, "database"):
        link.dispatch_event("click")
        expect(page.locator("#problem")).to_contain_text("could not be finished, and no file was saved")
    expect(page.locator("#outage")).to_be_hidden()
    assert saved == []
    with page.expect_download() as download:
        link.dispatch_event("click")
    assert download.value.path().read_bytes() == line.http(link.get_attribute("href")).data
    expect(page.locator("#problem")).to_be_hidden()
