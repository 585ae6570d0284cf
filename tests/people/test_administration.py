"""The administration pages, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.people.browsing import PHONE, slow_network


@pytest.fixture
def page(log_in):
    page = log_in(path="/administration", **PHONE)
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def submit(form, button, **fields):
    for name, value in fields.items():
        field = form.locator(f"[name={name}]")
        if isinstance(value, bool):
            field.set_checked(value)
        elif name in ("role", "policy", "serial"):
            field.select_option(value)
        else:
            field.fill(value)
    form.get_by_role("button", name=button).click()


def opened(page, name):
    entry = page.locator("details", has=page.get_by_text(name, exact=True))
    entry.locator("summary").click()
    return entry


def test_an_account_is_added_changed_and_removed_but_never_replaced(line, page):
    def role():
        return {one["name"]: one["role"] for one in line.api("GET", "/accounts")[1]}.get("Zoë/2")

    new = page.get_by_role("form", name="New account")
    submit(new, "Add", name="Zoë/2", role="reviewer", password="a long password")
    expect(page.locator("#accounts summary", has_text="Zoë/2")).to_contain_text("reviewer")
    for name, refusal in (("Zoë/2", "There is an account 'Zoë/2' already."), ("a:b", "and no colon.")):
        submit(new, "Add", name=name, role="administrator", password="another password")
        expect(page.locator("#problem")).to_contain_text(refusal)
    assert role() == "reviewer"
    with page.expect_navigation():
        submit(opened(page, "Zoë/2"), "Change the role", role="clerk")
    assert role() == "clerk"
    with page.expect_navigation():
        submit(opened(page, "Zoë/2"), "Remove the account")
    assert role() is None

    csrf = {"X-CSRF-Token": page.locator("meta[name=session]").get_attribute("data-csrf")}
    assert page.request.delete("/api/v1/accounts?name=admin", headers=csrf).status == 409
    assert page.request.patch("/api/v1/accounts?name=admin", headers=csrf, data={"role": "clerk"}).status == 409


def test_a_new_password_ends_the_sessions_of_the_old_one(line, page, log_in):
    line.api("POST", "/accounts", {"name": "forgetful", "role": "clerk", "password": "a long password"})
    theirs = log_in("forgetful", "a long password")
    page.reload()
    with page.expect_navigation():
        submit(opened(page, "forgetful"), "Set the password", password="another password")
    assert theirs.request.get("/session").status == 401
    expect(log_in("forgetful", "another password").locator(".who")).to_have_text("forgetful clerk")


def test_a_token_is_made_once_by_two_clicks_and_revoked(line, page):
    slow_network(page)
    form = page.get_by_role("form", name="New token")
    form.get_by_label("Name").fill("night run")
    form.get_by_role("button").dblclick()
    expect(page.locator("#secret")).to_be_visible()
    expect(page.locator("#problem")).to_be_hidden()
    secret = page.locator("#secret code").inner_text()
    assert line.api("GET", "/signers", token=secret)[0] == 200
    page.get_by_role("button", name="I have copied it").click()
    entry = page.locator("#tokens .entry", has_text="night run")
    submit(entry, "Revoke")
    expect(entry).to_be_hidden()
    assert line.api("GET", "/signers", token=secret)[0] == 401


def test_policies_and_reasons_are_kept(line, page, reasons):
    page.goto("/administration/policies")
    new = page.get_by_role("form", name="New policy")
    with page.expect_navigation():
        submit(new, "Add", name="high value/EU", stricter_by="1.5", two_to_reject=True)
    submit(new, "Add", name="high value/EU")
    expect(page.locator("#problem")).to_contain_text("is there already")
    with page.expect_navigation():
        submit(opened(page, "high value/EU"), "Save", always_review=True)
    kept = {"stricter_by": 1.5, "always_review": True, "two_to_reject": True}
    assert line.api("GET", "/policies")[1]["high value/EU"] == kept
    with page.expect_navigation():
        submit(opened(page, "high value/EU"), "Remove")
    assert "high value/EU" not in line.api("GET", "/policies")[1]

    submit(page.get_by_role("form", name="New reason"), "Add", code="no spaces", text="Any")
    expect(page.locator("#problem span")).to_have_text("The value for “code” is not valid.")
    with page.expect_navigation():
        submit(opened(page, "MISMATCH"), "Save", text="Differs from the register")
    assert line.api("GET", "/reasons")[1]["MISMATCH"] == {"text": "Differs from the register"}


def test_mandates_change_only_once_the_changes_are_confirmed(line, page):
    def upload(rows):
        content = f"account,holders,need,up_to\n{rows}".encode()
        page.get_by_label("Import").set_input_files({"name": "m.csv", "mimeType": "text/csv", "buffer": content})

    def needs():
        status, mandate = line.api("GET", "/mandates/0088001")
        return [tier["need"] for tier in mandate["tiers"]] if status == 200 else None

    page.goto("/administration/mandates")
    upload('0088001,"ada,bo",3,')
    expect(page.locator("#problem")).to_contain_text("Line 2")
    for button, after in (("Cancel", None), ("Apply", [1, 2])):
        upload('0088001,"ada,bo",1,10000\n0088001,"ada,bo",2,')
        expect(page.locator("#changes")).to_contain_text("0088001 is new: 1 of ada, bo up to 10000.00; 2 of ada, bo")
        submit(page.locator("#changes"), button)
        expect(page.locator("#mandates .entry", has_text="0088001")).to_have_count(int(bool(after)))
        assert needs() == after

    page.goto("/administration/mandates?starting=88001")
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Drop the tier").first.click()
    submit(page.locator("#editor"), "Save", holders="ada\nbo\nVries, Anna de", need="3")
    expect(page.locator("#changes h2")).to_have_text("0 new, 1 changed, 0 unchanged")
    with page.expect_navigation():
        submit(page.locator("#changes"), "Apply")
    assert needs() == [3]
    with page.expect_navigation():
        submit(page.locator("#mandates"), "Remove")
    assert needs() is None
