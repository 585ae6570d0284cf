"""What is recorded is what the reviewer saw and meant, and the desk says what really happened."""

import pytest
from playwright.sync_api import expect

from paraph.common.records.roles import Role
from paraph.common.workflows.accounts import put_account
from tests.commands import eventually
from tests.people.browsing import lose_answer, slow_network, store_down
from tests.people.desk import SAVES, held_back, look_at, opened_case, press_twice, recorded, reviews_of, with_next_ready
from tests.signatures import blank, forged, fresh

pytestmark = pytest.mark.usefixtures("empty_desk")

PASSWORD = "a reviewer's password"


@pytest.fixture
def forgeries(line, enrol, empty_desk):
    signer = enrol()
    return [line.verify(signer, forged(1, attempt), name=f"forgery {attempt}.png") for attempt in range(3)]


@pytest.fixture(scope="module")
def colleague(line):
    put_account(line.stores, "colleague", Role.REVIEWER, PASSWORD)
    return "colleague", PASSWORD


def claimed(line):
    """What another desk would be given."""
    case = line.api("POST", "/cases/claim", desk="other")[1]["case"]
    line.api("POST", "/cases/release", desk="other")
    return case and case["id"]


def test_quick_keys_on_a_slow_network_act_on_the_case_that_was_seen(line, forgeries, log_in):
    first, second, third = forgeries
    page = with_next_ready(log_in, first, second)
    slow_network(page)
    press_twice(page, "a", seconds_apart=0.06)
    expect(page.locator("#hint")).to_contain_text("did nothing")
    page.keyboard.type("nof the second\nunof the first\nr")
    look_at(page, second)
    expect(page.get_by_label("Note")).to_have_value("of the second")
    recorded(line, first, 2)
    assert [(one["decision"], one["note"]) for one in reviews_of(line, first)] == [
        ("accept", ""),
        ("reject", "of the first"),
    ]
    assert reviews_of(line, second) == []
    page.locator("button.accept").dblclick()
    look_at(page, third)
    assert (recorded(line, second)["note"], reviews_of(line, third)) == ("of the second", [])


def test_a_save_that_fails_late_leaves_the_next_case_on_the_screen(line, forgeries, log_in):
    first, second, third = forgeries
    page = with_next_ready(log_in, first, second)
    save = held_back(page, SAVES)
    page.keyboard.type("nshaky\nr")
    look_at(page, second)
    expect(page.locator("#status")).to_contain_text("Saving forgery 0.png")
    save().abort()
    expect(page.locator("#unrecorded")).to_contain_text("reject forgery 0.png was not recorded")
    page.keyboard.press("a")
    look_at(page, third)
    assert (recorded(line, second)["decision"], reviews_of(line, first)) == ("accept", [])
    page.get_by_role("button", name="Open it").click()
    look_at(page, first)
    expect(page.get_by_label("Note")).to_have_value("shaky")

    lose_answer(page, SAVES)
    page.keyboard.press("r")
    expect(page.locator("#status")).to_have_text("Last: rejected, forgery 0.png.")
    expect(page.locator("#unrecorded")).to_be_empty()
    assert [one["decision"] for one in reviews_of(line, first)] == ["reject"]


@pytest.mark.parametrize("store", ["minio", "database", "redis"])
def test_a_store_that_fails_in_mid_save_leaves_a_lasting_notice_and_no_half_decision(line, forgeries, log_in, store):
    first, second, _ = forgeries
    page = with_next_ready(log_in, first, second)
    save, notice = held_back(page, SAVES), page.locator("#unrecorded")
    page.keyboard.press("k")
    route = save()
    with store_down(line, store):
        route.continue_()
        expect(notice).to_contain_text("accept forgery 0.png was not recorded")
        expect(page.locator("#status")).to_have_text("Last: not recorded.")
        if store == "minio":  # a plain decision needs no file
            look_at(page, second)
            page.keyboard.press("r")
            expect(page.locator("#status")).to_have_text("Last: rejected, forgery 1.png.")
    if store == "redis":  # it has lost the session
        expect(page.get_by_label("Password")).to_be_visible()
        expect(page.get_by_role("img")).to_have_count(0)
        page.get_by_label("Password").fill(line.environment["PARAPH_ADMIN_PASSWORD"])
        page.keyboard.press("Enter")
    expect(page.locator("#outage")).to_be_hidden()
    expect(notice).to_contain_text("was not recorded")
    assert reviews_of(line, first) == []
    page.get_by_role("button", name="Send again").click()
    assert recorded(line, first)["kept"]
    assert line.statuses(first["signer"], 6) == ["used"] * 6
    expect(notice).to_be_empty()


def test_a_hold_belongs_to_one_page_and_ends_with_it_or_with_the_login(line, enrol, log_in):
    signer, scan = enrol(), fresh(1)
    line.rule(line.verify(signer, scan)["id"], "accept")
    copy, second, third = (line.verify(signer, one) for one in (scan, forged(1), forged(1, 1)))
    page = with_next_ready(log_in, copy, second)
    with page.expect_popup() as original:
        page.get_by_role("link", name="See the original").click()
    look_at(original.value, {"id": copy["copy_of"]})
    assert claimed(line) == third["id"]
    original.value.goto("/desk")
    look_at(original.value, third)
    original.value.goto(f"/desk?case={copy['id']}")
    look_at(original.value, copy)
    original.value.keyboard.press("a")
    expect(original.value.locator("#unrecorded")).to_contain_text("open on another page of yours")
    original.value.close()
    eventually(lambda: claimed(line) == third["id"])
    page.get_by_role("button", name="Log out").click()
    expect(page).to_have_title("Log in · paraph")
    assert claimed(line) == copy["id"]


def test_of_two_who_correct_one_case_the_second_is_told_of_the_first(line, forgeries, log_in, colleague):
    line.rule((result := forgeries[0])["id"], "reject")
    mine, theirs = opened_case(log_in, result), opened_case(log_in, result, *colleague)
    theirs.keyboard.type("nthe customer rang\na")
    expect(theirs.locator(".decided")).to_have_count(2)
    mine.keyboard.press("r")
    expect(mine.locator("#unrecorded")).to_contain_text("not recorded. colleague has accepted this case")
    expect(mine.locator(".summary")).to_contain_text("the customer rang")
    assert len(reviews_of(line, result)) == 2
    look_at(mine, result)
    mine.keyboard.press("r")
    assert recorded(line, result, 3)["reviewer"] == "admin"
    line.rule(line.verify(result["signer"], blank())["id"], "accept")
    mine.goto("/overview")
    expect(mine.get_by_role("row", name="unsigned")).to_be_visible()
    expect(mine.locator("rect.overruled")).to_be_visible()


def test_a_rejection_takes_a_reason_and_a_second_person(line, enrol, log_in, colleague, reasons):
    line.api("PUT", "/policies/two-at-the-desk", {"two_to_reject": True})
    result = line.verify(enrol(), forged(1), policy="two-at-the-desk")
    page = log_in(path="/desk")
    look_at(page, result)
    page.keyboard.press("r")
    expect(page.get_by_role("dialog")).to_contain_text("Why is it rejected?")
    page.keyboard.press("a")
    page.keyboard.press("Escape")
    look_at(page, result)
    assert reviews_of(line, result) == []
    page.keyboard.press("r")
    page.get_by_role("button", name="The envelope is not signed").click()
    expect(page.locator("#status")).to_contain_text("waits for a second person")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    second = log_in(*colleague, path="/desk")
    look_at(second, result)
    expect(second.locator(".decided")).to_contain_text("admin proposed reject")
    second.keyboard.type("r1")
    review = recorded(line, result, 2)
    assert (review["pending"], review["reason_code"], review["reviewer"]) == (False, "MISMATCH", "colleague")
