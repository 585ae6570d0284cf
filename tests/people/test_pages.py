"""The capture pad and the review desk, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

import paraph
from paraph.synthetic import Signer
from paraph.synthetic.documents import card_of
from tests.commands import eventually
from tests.people.browsing import TABLET
from tests.signatures import blank, cheque, forged, genuine, opened, saved


def sign_with_a_pen(page, strokes):
    pad, devtools = page.locator("#pad").bounding_box(), page.context.new_cdp_session(page)
    for stroke in strokes:
        points = stroke[::4] * (7, 7, 1) + (pad["x"] + 100, pad["y"] + 190, 0)
        kinds = ["mousePressed", *["mouseMoved"] * (len(points) - 2), "mouseReleased"]
        for kind, (x, y, force) in zip(kinds, points.tolist(), strict=True):
            event = {"type": kind, "x": x, "y": y, "force": force, "pointerType": "pen", "button": "left", "buttons": 1}
            devtools.send("Input.dispatchMouseEvent", event)
    page.get_by_role("button", name="Next").click()


def test_the_pad_asks_again_for_a_bad_sample_and_enrols_the_good_ones(line, log_in):
    page = log_in(path="/capture", **TABLET)
    page.get_by_label("Signer").fill("<b>pad</b>")
    for hand, occasion in ((1, 0), (1, 1), (2, 0)):
        sign_with_a_pen(page, Signer(hand).sign(occasion).strokes)
    expect(page.locator("#samples .badge")).to_have_text(["fits", "fits", "does not count"])
    expect(page.locator("#prompt")).to_contain_text("sign again: 3 of 5")
    expect(page.get_by_role("button", name="Enrol")).to_be_disabled()
    for occasion in (2, 3, 4):
        sign_with_a_pen(page, Signer(1).sign(occasion).strokes)
    page.get_by_role("button", name="Enrol").click()
    page.get_by_role("link", name="See what became").click()
    expect(page.locator("td .badge")).to_have_text(["used"] * 5)
    expect(page.locator("h1")).to_have_text("<b>pad</b>")
    assert line.verify("<b>pad</b>", genuine(1))["decision"] == "accept"
    [stored] = line.s3.list_objects("enrollments", "%3Cb%3Epad", True)
    stroke = json.load(line.s3.get_object("enrollments", stored.object_name))["samples"][0]["strokes"][0]
    assert stroke[-1]["t"] > stroke[0]["t"]
    assert len({point["pressure"] for point in stroke}) > 5


def test_a_paper_card_is_uploaded_and_the_signer_erased(line, log_in):
    page = log_in(path="/capture?signer=paper")
    card = card_of([Signer(1).sign(occasion) for occasion in range(4)])
    page.get_by_label("upload").set_input_files({"name": "card.tif", "mimeType": "image/tiff", "buffer": card})
    expect(page.locator("#sent")).to_contain_text("4 samples")
    line.enrollment("paper", 4)
    page.goto("/signer?signer=paper")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Erase").click()
    expect(page).to_have_title("Signers · paraph")
    eventually(lambda: line.api("GET", "/signers/paper")[0] == 404)


def test_two_peoples_cards_chosen_together_are_disputed_until_a_reviewer_starts_afresh(line, log_in):
    page = log_in(path="/capture?signer=two%20cards")
    cards = [card_of([Signer(hand).sign(occasion) for occasion in range(4)]) for hand in (1, 2)]
    page.get_by_label("upload").set_input_files(
        [{"name": "c.tif", "mimeType": "image/tiff", "buffer": c} for c in cards]
    )
    expect(page.locator("#sent")).to_contain_text("8 samples")
    assert line.enrollment("two cards", 8)["disputed"]
    page.goto("/signer?signer=two%20cards")
    page.on("dialog", lambda dialog: dialog.accept())
    for box in page.get_by_role("checkbox").all()[:4]:
        box.check()
    page.get_by_role("button", name="Start afresh").click()
    expect(page.locator("td .badge")).to_have_text(["used"] * 4 + ["retired"] * 4)
    assert line.verify("two cards", genuine(1))["decision"] == "accept"


def review_of(line, result):
    return eventually(lambda: line.api("GET", f"/cases/{result['id']}/reviews")[1])


@pytest.mark.usefixtures("empty_desk")
def test_one_key_decides_and_shows_the_preloaded_next(line, enrol, log_in):
    signer = enrol(name='"><img src=x onerror=alert(1)>')
    results = [line.verify(signer, scan) for scan in (forged(1), forged(1), blank())]
    page = log_in(path="/desk")
    case = page.locator(".case")
    expect(case).to_have_attribute("data-id", results[0]["id"])
    expect(case.locator("h1 a")).to_have_text(signer)
    expect(case.locator("img")).to_have_count(2 + 5)
    page.wait_for_load_state("networkidle")
    page.route("**/desk/cases/*", lambda route: None)  # what is shown next must be in the browser already
    page.keyboard.type("nshaky\nr")
    expect(case).to_have_attribute("data-id", results[1]["id"])
    expect(page.get_by_role("link", name="original")).to_have_attribute("href", f"/desk?case={results[0]['id']}")
    [review] = review_of(line, results[0])
    assert (review["decision"], review["reviewer"], review["note"]) == ("reject", "admin", "shaky")

    page = log_in(path=f"/desk?case={results[0]['id']}", **TABLET)
    expect(page.locator(".summary")).to_contain_text("adds a correction")
    for result in results:
        expect(page.locator(".case")).to_have_attribute("data-id", result["id"])
        page.locator("button.accept").tap()
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert [review_of(line, result)[-1]["decision"] for result in results] == ["accept"] * 3
    page.goto("/overview")
    expect(page.get_by_role("row", name="unsigned")).to_contain_text("1")
    expect(page.locator("rect.overruled")).to_be_visible()
    page.goto("/results?decision=unsigned")
    expect(page.get_by_role("row").nth(1)).to_contain_text("admin")


@pytest.mark.usefixtures("empty_desk")
def test_a_reviewer_redraws_the_box_on_another_page(line, enrol, log_in):
    document = saved(opened(cheque(3)), "TIFF", save_all=True, append_images=[opened(cheque(3, 1))])
    result = line.verify(enrol(), document, profile="left")  # looks at the first page only
    wanted = paraph.locate(cheque(3, 1))
    page = log_in(path="/desk")
    expect(page.locator(".case")).to_have_attribute("data-id", result["id"])
    page.keyboard.press("ArrowRight")
    expect(page.locator(".document")).to_contain_text("page 2 of 2")
    box, sheet = min(wanted, key=lambda box: box.x), page.locator("rect.edge").bounding_box()
    scale = sheet["width"] / opened(cheque(3)).width
    page.mouse.move(sheet["x"] + scale * (box.x - 20), sheet["y"] + scale * (box.y - 20))
    page.mouse.down()
    page.mouse.move(sheet["x"] + scale * (box.x + box.width + 20), sheet["y"] + scale * (box.y + box.height + 20))
    page.mouse.up()
    expect(page.locator(".redrawn .badge")).to_have_text("accept")
    page.keyboard.press("a")
    [review] = review_of(line, result)
    assert (review["box"]["page"], review["box"]["x"]) == (2, pytest.approx(box.x - 20, abs=6))
