"""The review desk, in Chromium."""

import pytest
from playwright.sync_api import expect

import paraph
from tests.commands import eventually
from tests.people.browsing import TABLET
from tests.signatures import blank, cheque, forged, opened, saved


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
