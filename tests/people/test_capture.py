"""The capture pad, in Chromium."""

import json
from functools import cache

import pytest
from playwright.sync_api import expect

import paraph
from paraph.synthetic import Signer
from paraph.synthetic.documents import card_of
from tests.people.browsing import PHONE, TABLET, fits_the_screen, lose_answer, slow_network, store_down, tables_missing
from tests.signatures import blank, genuine, opened

FITS = "fits the others"
SIGN = """(pad, strokes) => {
  const corner = pad.getBoundingClientRect();
  for (const stroke of strokes) {
    stroke.forEach(([x, y], place) => {
      const point = { pointerId: 1, clientX: corner.x + x, clientY: corner.y + y };
      pad.dispatchEvent(new PointerEvent(place ? "pointermove" : "pointerdown", point));
    });
    pad.dispatchEvent(new PointerEvent("lostpointercapture", { pointerId: 1 }));
  }
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def points_of(stroke):
    return stroke[::4] * (7, 7, 1) + (100, 190, 0)


def sign(page, hand, *occasions):
    """Much quicker than with a pen, where each point is a round trip to the browser."""
    for occasion in occasions:
        strokes = Signer(hand).sign(occasion).strokes
        page.locator("#pad").evaluate(SIGN, [points_of(stroke).tolist() for stroke in strokes])
        button(page, "Next").dispatch_event("click")


def sign_with_a_pen(page, hand, occasion):
    pad, devtools = page.locator("#pad").bounding_box(), page.context.new_cdp_session(page)
    for stroke in Signer(hand).sign(occasion).strokes:
        points = points_of(stroke) + (pad["x"], pad["y"], 0)  # noqa: RUF005
        kinds = ["mousePressed", *["mouseMoved"] * (len(points) - 2), "mouseReleased"]
        for kind, (x, y, force) in zip(kinds, points.tolist(), strict=True):
            event = {"type": kind, "x": x, "y": y, "force": force, "pointerType": "pen", "button": "left", "buttons": 1}
            devtools.send("Input.dispatchMouseEvent", event)
    button(page, "Next").click()


@cache
def card(*hands):
    return card_of([Signer(hand).sign(occasion) for occasion, hand in enumerate(hands)])


def upload(page, files):
    chosen = [{"name": name, "mimeType": "image/tiff", "buffer": content} for name, content in files.items()]
    page.get_by_label("upload").set_input_files(chosen)


def stored_versions(line, signer):
    return list(line.s3.list_objects("enrollments", f"{signer}/", True, include_version=True))


def test_the_pad_asks_again_for_a_bad_sample_and_enrols_the_good_ones(line, log_in):
    page = log_in(path="/capture", **TABLET)
    page.get_by_label("Signer").fill("<b>pad</b>")
    sign_with_a_pen(page, 1, 0)
    sign(page, 1, 1)
    sign(page, 2, 0)
    expect(page.locator("#samples .badge")).to_have_text([FITS, FITS, "does not count"])
    expect(page.locator("#prompt")).to_contain_text("sign again: 3 of 5")
    expect(button(page, "Enrol")).to_be_disabled()
    sign(page, 1, 2, 3, 4)
    button(page, "Enrol").click()
    expect(page.locator("#sent .good")).to_have_text("5 of 5 samples became references.")
    expect(page.locator("#sent li").first).to_contain_text("Pad sample 3 was not sent")
    expect(page.get_by_label("Signer")).to_be_empty()
    expect(page.locator("#samples li")).to_have_count(0)
    page.get_by_role("link", name="See all").click()
    expect(page.locator("td .badge")).to_have_text(["used"] * 5)
    expect(page.locator("h1")).to_have_text("<b>pad</b>")
    expect(page.locator("td bdi").first).to_have_text("Capture pad, sample 1")
    assert line.verify("<b>pad</b>", genuine(1))["decision"] == "accept"
    [stored] = stored_versions(line, "%3Cb%3Epad%3C%2Fb%3E")
    stroke = json.load(line.s3.get_object("enrollments", stored.object_name))["samples"][0]["strokes"][0]
    assert stroke[-1]["t"] > stroke[0]["t"]
    assert len({point["pressure"] for point in stroke}) > 5


def test_a_near_name_is_suggested_and_another_persons_samples_are_shown_as_held(enrol, log_in):
    enrol(name="Anna de Vries")
    page = log_in(path="/capture")
    slow_network(page)
    page.get_by_label("Signer").fill("anna de vries")
    expect(button(page, "Anna de Vries")).to_be_visible()
    sign(page, 2, *range(5))
    with page.expect_event("dialog") as question:
        button(page, "Enrol").click(no_wait_after=True)
    assert "“Anna de Vries” is enrolled already" in question.value.message
    question.value.dismiss()
    button(page, "Anna de Vries").click()
    expect(page.locator("#known")).to_contain_text("Enrolled already")
    button(page, "Enrol").click()
    expect(page.locator("#sent .bad")).to_have_text("0 of 5 samples became references. 5 are held for a reviewer.")
    expect(page.locator("#sent li").first).to_contain_text("does not fit the signer's established samples")


def test_five_peoples_samples_are_refused_and_never_pass_to_the_next_name(log_in):
    page, questions = log_in(path="/capture"), []
    page.get_by_label("Signer").fill("first customer")
    for hand in range(1, 6):
        sign(page, hand, 0)
    expect(page.locator("#verdict")).to_contain_text("do not look like one person's")
    expect(page.locator("#prompt")).not_to_contain_text("enough")
    expect(button(page, "Enrol")).to_be_disabled()
    expect(page.get_by_label("Signer")).not_to_be_editable()
    page.once("dialog", lambda dialog: (questions.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Signers").click(no_wait_after=True)
    page.once("dialog", lambda dialog: (questions.append(dialog.type), dialog.accept()))
    button(page, "Start over").click()
    expect(page.locator("#samples li")).to_have_count(0)
    expect(page.get_by_label("Signer")).to_be_empty()
    assert questions == ["beforeunload", "confirm"]


def test_only_the_pieces_that_the_clerk_left_on_a_card_count_and_a_bad_file_is_named(line, log_in):
    page, content = log_in(path="/capture?signer=paper", **PHONE), card(1, 1, 1, 1)
    upload(page, {"notes.txt": b"Dear Sir", "Karte März.tif": content, "empty.png": blank()})
    bad, good, empty = (page.locator("#cards section").nth(place) for place in range(3))
    expect(bad).to_contain_text("notes.txt cannot be used")
    expect(empty).to_contain_text("No signature is taken from empty.png")
    expect(good.locator(".badge")).to_have_text([FITS] * 4)
    assert fits_the_screen(page)
    assert line.api("GET", "/signers/paper")[0] == 404

    button(good, "Drop").last.click()
    before = good.locator("li img").first.get_attribute("src")
    button(good, "Redraw").first.click()
    box, sheet = paraph.locate(content)[0], good.locator("image").bounding_box()
    scale = sheet["width"] / opened(content).width
    page.mouse.move(sheet["x"] + scale * (box.x - 15), sheet["y"] + scale * (box.y - 15))
    page.mouse.down()
    page.mouse.move(sheet["x"] + scale * (box.x + 0.9 * box.width), sheet["y"] + scale * (box.y + box.height + 15))
    page.mouse.up()
    expect(good.locator("li img").first).not_to_have_attribute("src", before)
    expect(button(page, "Enrol")).to_be_enabled()
    shown = [picture.get_attribute("src") for picture in good.locator("li img").all()]
    button(page, "Enrol").click()
    expect(page.locator("#sent")).to_contain_text("3 of 3 samples became references.")
    expect(page.locator("#sent")).to_contain_text("Nothing was taken from notes.txt.")
    [stored] = stored_versions(line, "paper")
    samples = json.load(line.s3.get_object("enrollments", stored.object_name))["samples"]
    assert [f"data:image/png;base64,{sample['cutout']['png']}" for sample in samples] == shown
    assert line.verify("paper", genuine(1))["decision"] == "accept"

    page.goto("/signer?signer=paper")
    expect(page.locator("td bdi")).to_have_text([f"Karte März.tif, sample {number}" for number in (1, 2, 3)])
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Erase this signer").click()
    expect(page).to_have_title("Signers · paraph")
    assert stored_versions(line, "paper") == []


def test_two_peoples_cards_are_refused_until_one_is_removed(log_in):
    page = log_in(path="/capture?signer=two%20cards")
    upload(page, {"one.tif": card(1, 1, 1, 1), "other.tif": card(2, 2, 2, 2)})
    expect(page.locator("#verdict")).to_contain_text("do not look like one person's")
    expect(button(page, "Enrol")).to_be_disabled()
    button(page, "Remove the file").last.click()
    expect(page.locator("#verdict")).to_contain_text("4 samples will be sent")


def test_a_cut_network_and_a_lost_answer_lose_nothing_and_store_nothing_twice(line, log_in):
    page = log_in(path="/capture?signer=cut-off")
    page.context.set_offline(True)
    sign(page, 1, *range(5))
    expect(page.locator("#samples .badge")).to_have_text(["waits for the server"] * 5)
    page.context.set_offline(False)
    expect(page.locator("#samples .badge")).to_have_text([FITS] * 5)
    lose_answer(page, "**/api/v1/enrollments?*")
    button(page, "Enrol").click()
    expect(page.locator("#outage")).to_be_visible()
    expect(page.locator("#sent .good")).to_have_text("5 of 5 samples became references.")
    expect(page.locator("#outage")).to_be_hidden()
    assert len(stored_versions(line, "cut-off")) == 1


def test_a_database_that_fails_once_the_file_is_stored_does_not_have_it_stored_again(line, log_in):
    page = log_in(path="/capture?signer=half-saved")
    upload(page, {"card.tif": card(1, 1, 1, 1)})
    expect(button(page, "Enrol")).to_be_enabled()
    with tables_missing(line, "specimen_folders"):
        with page.expect_response(lambda response: response.status == 503):
            button(page, "Enrol").click()
        assert len(stored_versions(line, "half-saved")) == 1
        expect(page.locator("#verdict")).to_contain_text("Sending")
    expect(page.locator("#sent .good")).to_have_text("4 of 4 samples became references.")
    assert len(stored_versions(line, "half-saved")) == 1


@pytest.mark.parametrize("store", ["minio", "database", "redis"])
def test_sending_outlasts_the_outage_of_each_store_and_the_end_of_the_session(line, log_in, store):
    page, signer = log_in(path=f"/capture?signer=without-{store}"), f"without-{store}"
    sign(page, 1, *range(5))
    held = []
    page.route("**/api/v1/enrollments?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/v1/enrollments?*"):
        button(page, "Enrol").click()
    expect(page.locator("#verdict")).to_contain_text("Sending")
    with store_down(line, store):
        held[0].continue_()
        expect(page.locator("#outage")).to_be_visible()
        expect(page.locator("#sent")).to_be_hidden()
    if store == "redis":
        expect(page.get_by_role("dialog")).to_contain_text("Your session has ended")
        expect(page.locator("#samples")).to_be_hidden()
        for password in ("wrong", line.environment["PARAPH_ADMIN_PASSWORD"]):
            page.get_by_label("Password").fill(password)
            button(page, "Log in").click()
            if password == "wrong":
                expect(page.get_by_role("dialog")).to_contain_text("the password is wrong")
    expect(page.locator("#sent .good")).to_have_text("5 of 5 samples became references.")
    assert len(stored_versions(line, signer)) == 1
