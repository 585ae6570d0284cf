"""What the desk shows of a case, and what a reviewer can do with its pictures."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import paraph
from tests.people.browsing import PHONE, TABLET, fits_the_screen
from tests.people.desk import (
    drag,
    draw_around,
    held_back,
    look_at,
    on_screen,
    opened_case,
    recorded,
    reviews_of,
    type_box,
)
from tests.signatures import cheque, forged, fresh, fresh_cheque, opened, saved, session_of

SCREENS = "**/desk/cases/*"


def left_and_right(scan):
    return sorted(paraph.locate(scan), key=lambda box: box.x)


def test_a_box_that_is_kept_before_its_score_shows_is_the_drawn_one(line, enrol, log_in):
    signer, second_page = enrol(), fresh_cheque(3, 1)
    document = saved(opened(cheque(3)), "TIFF", save_all=True, append_images=[opened(second_page)])
    result = line.verify(signer, document, profile="left")  # looks at the first page only
    own = left_and_right(second_page)[0]
    page = opened_case(log_in, result)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".document")).to_contain_text("page 2 of 2")
    rescoring = held_back(page, SCREENS)
    draw_around(page, own)
    page.keyboard.press("k")
    rescoring().continue_()
    review = recorded(line, result)
    assert (review["box"]["page"], review["box"]["x"]) == (2, pytest.approx(own.x - 15, abs=4))
    assert (review["redrawn_decision"], review["kept"]) == ("accept", True)
    line.enrollment(signer, 6)
    assert line.verify(signer, second_page)["copied_reference"].startswith(f"kept from {result['id']}")
    page.reload()
    expect(page.locator(".redrawn")).to_contain_text("This very signature is one of the references")


def test_a_decision_that_waits_for_a_box_ends_with_a_bad_box_or_a_change_of_mind(line, enrol, log_in):
    result = line.verify(enrol(), scan := fresh_cheque(3))
    page = opened_case(log_in, result)
    rescoring = held_back(page, SCREENS)
    type_box(page, opened(scan).width - 50, 10, 100, 100)
    page.keyboard.press("k")
    rescoring().continue_()
    expect(page.locator("#problem")).to_contain_text("past the edge")
    expect(page.locator("#hint")).to_contain_text("Nothing was decided")
    expect(page.locator("rect.box")).to_be_visible()
    look_at(page, result)
    rescoring = held_back(page, SCREENS)
    type_box(page, 10, 10, 100, 100)
    page.keyboard.type("ar")
    rescoring().continue_()
    expect(page.locator(".redrawn")).to_be_visible()
    expect(page.locator("#hint")).to_contain_text("Nothing was decided")
    assert reviews_of(line, result) == []


def test_a_joint_holder_who_was_not_found_can_be_chosen_and_given_her_box(line, enrol, log_in):
    her, him, scan = enrol(1), enrol(3), fresh_cheque(1, 3)
    result = line.verify(her, scan, signers=him, profile="left")
    page = opened_case(log_in, result)
    expect(page.locator("h1 a")).to_have_text(him)
    expect(page.locator("h1 .score")).to_have_text(f"{result['matches'][0]['score']:+.2f}")
    page.get_by_role("button", name=f"{her} no signature matched").click()
    expect(page.locator("h1 a")).to_have_text(her)
    expect(page.locator("h1 .score")).to_have_count(0)
    draw_around(page, left_and_right(scan)[1])
    expect(page.locator(".redrawn .badge")).to_have_text("accept")
    shown = page.locator(".redrawn .score").inner_text()
    look_at(page, result)
    page.keyboard.press("k")
    review = recorded(line, result)
    assert (review["signer"], review["machine_score"], f"{review['redrawn_score']:+.2f}") == (her, None, shown)
    assert (line.statuses(her, 6), line.statuses(him, 5)) == (["used"] * 6, ["used"] * 5)


def test_a_cheque_is_shown_with_its_numbers_and_the_holders_of_its_mandate(line, enrol, log_in):
    holders, numbers = [enrol(1), enrol(3)], {"routing": "011000015", "serial": "1004", "sequence": "000017"}
    line.api("PUT", "/mandates/0016001", {"tiers": [{"holders": holders, "need": 2}]})
    line.put_scan("at the desk.tif", fresh_cheque(1), account="0016001", amount="25000", **numbers)
    page = opened_case(log_in, line.wait_for("at the desk.tif")[0])
    for text in (*numbers.values(), "Account 0016001", "Amount 25,000.00", f"all of {', '.join(holders)}"):
        expect(page.locator(".summary dl")).to_contain_text(text)
    expect(page.locator(".holders bdi")).to_have_text(holders)


def test_a_copy_stays_one_in_a_new_box(line, enrol, log_in):
    signer, scan = enrol(), fresh_cheque(1)
    original, copy = line.verify(signer, scan), line.verify(signer, scan)
    box = copy["box"]
    page = opened_case(log_in, copy)
    type_box(page, box["x"] + box["width"] // 4, box["y"], box["width"] * 3 // 4, box["height"])
    expect(page.locator(".redrawn")).to_contain_text("is a copy")
    expect(page.locator(".redrawn a")).to_have_attribute("href", f"/desk?case={original['id']}")
    wider = {**box, "x": box["x"] - 9, "width": box["width"] + 18}
    assert line.rule(original["id"], "accept", box=wider)["redrawn_decision"] == "accept"  # it is no copy of itself


def test_all_references_are_shown_with_the_original_of_a_copy_and_one_can_be_overlaid(line, log_in):
    signer, session = '"><img src=x onerror=alert(1)>', session_of(1, range(10))
    line.api("POST", "/enrollments", session, signer=signer)
    line.enrollment(signer, 10)
    ink = paraph.enroll(session).inks()[1].mask
    page = opened_case(log_in, line.verify(signer, saved(Image.fromarray(np.pad(~ink, 30, constant_values=255)))))
    expect(page.locator("h1 a")).to_have_text(signer)
    expect(page.locator(".references img")).to_have_count(10)
    expect(page.locator(".references img").last).to_be_in_viewport()

    def share_that_coincides():
        """Red ink over blue ink is dark."""
        colours = np.asarray(opened(page.locator(".overlay svg").screenshot()).convert("RGB"))
        return (colours.max(axis=2) < 120).sum() / (colours.min(axis=2) < 120).sum()

    page.get_by_role("button", name="the original").click()
    over_original = share_that_coincides()
    page.keyboard.press("o")
    assert over_original > 0.6 > share_that_coincides()


def test_the_document_is_zoomed_and_moved_and_a_box_drawn_there_is_right(line, enrol, log_in):
    result = line.verify(enrol(), scan := fresh_cheque(1))
    [box], page = paraph.locate(scan), opened_case(log_in, result)
    middle = on_screen(page, box.x + 100, box.y + 50)
    page.mouse.move(*middle)
    width = page.locator("rect.box").bounding_box()["width"]
    with page.expect_response("**/pages/1") as sharp:
        page.mouse.wheel(0, -100)
    assert opened(sharp.value.body()).size == opened(scan).size
    assert page.locator("rect.box").bounding_box()["width"] == pytest.approx(1.5 * width, rel=0.05)
    assert on_screen(page, box.x + 100, box.y + 50) == pytest.approx(middle, abs=2)
    page.keyboard.press("m")
    drag(page, middle, np.subtract(middle, (20, 0)).tolist())
    assert on_screen(page, box.x + 100, box.y + 50)[0] == pytest.approx(middle[0] - 20, abs=2)
    page.keyboard.press("m")
    draw_around(page, box)
    expect(page.locator(".redrawn")).to_be_visible()
    assert int(page.locator("rect.box").get_attribute("x")) == pytest.approx(box.x - 15, abs=3)
    expect(page.locator(".document svg")).to_have_class("zoomed")


@pytest.mark.parametrize("device", [PHONE, TABLET], ids=["phone", "tablet"])
def test_a_small_dark_screen_shows_the_signatures_with_the_keys(line, enrol, log_in, device):
    result = line.verify(enrol(), forged(1), name="a long name " * 8)
    page = opened_case(log_in, result, color_scheme="dark", **device)
    assert fits_the_screen(page)
    for part in (".questioned img", ".references img", "button.accept", ".who"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.95)
    for picture in (".questioned img", ".references img", ".document svg"):
        assert page.locator(picture).first.bounding_box()["height"] > 60
    expect(page.locator(".questioned img")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.locator("button.reject").tap()
    assert recorded(line, result)["decision"] == "reject"


@pytest.mark.usefixtures("empty_desk")
def test_what_was_never_compared_reaches_the_desk_with_its_picture_and_can_be_decided(line, log_in):
    unknown, unreadable = line.verify("a stranger", fresh(1)), line.verify("a stranger", b"Dear Sir")
    page = log_in(path="/desk")
    look_at(page, unknown)
    expect(page.get_by_role("img", name="The document")).to_be_visible()
    page.keyboard.press("a")
    look_at(page, unreadable)
    assert page.request.get(page.get_by_role("link", name="Save the file").get_attribute("href")).body() == b"Dear Sir"
    page.keyboard.press("r")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert [recorded(line, one)["decision"] for one in (unknown, unreadable)] == ["accept", "reject"]
    page.goto(f"/desk?case={'0' * 20}-{'0' * 20}")
    expect(page.locator("main")).to_contain_text("There is no case with this id.")
