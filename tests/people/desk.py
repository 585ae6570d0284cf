"""A reviewer at the desk, for the tests in a browser."""

import re
import time

from playwright.sync_api import expect

from tests.commands import eventually

SAVES = re.compile(r"/cases/.*/reviews")


def reviews_of(line, result):
    return line.api("GET", f"/cases/{result['id']}/reviews")[1]


def recorded(line, result, count=1):
    """The latest review, once there are that many."""
    return eventually(lambda: reviews_of(line, result)[count - 1 :])[-1]


def look_at(page, result):
    """Waits until the case has been on the screen for long enough to be decided."""
    expect(page.locator(".case")).to_have_attribute("data-id", result["id"])
    expect(page.locator("button.accept")).to_be_enabled()


def with_next_ready(log_in, first, second, *person, **device):
    """A desk that shows one case and has fetched the next."""
    page = log_in(*person, **device)
    with page.expect_event("requestfinished", lambda request: f"/desk/cases/{second['id']}" in request.url):
        page.goto("/desk")
    look_at(page, first)
    return page


def opened_case(log_in, result, *person, **device):
    page = log_in(*person, path=f"/desk?case={result['id']}", **device)
    look_at(page, result)
    return page


def held_back(page, pattern):
    """Gives a function that waits for the next such request. Its route is answered only when the test says so."""
    routes = []
    page.route(pattern, lambda route: routes.append(route), times=1)
    return lambda: eventually(lambda: page.wait_for_timeout(20) or routes, pause=0)[0]


def on_screen(page, x, y):
    """Where a pixel of the document is shown."""
    return page.locator("[data-page]").evaluate(
        "(page, [x, y]) => (({ x, y }) => [x, y])(new DOMPoint(x, y).matrixTransform(page.getScreenCTM()))", [x, y]
    )


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()


def draw_around(page, box, margin=15):
    corners = (box.x - margin, box.y - margin), (box.x + box.width + margin, box.y + box.height + margin)
    drag(page, *(on_screen(page, *corner) for corner in corners))


def type_box(page, *numbers):
    page.keyboard.press("b")
    for number, then in zip(numbers, ("Tab", "Tab", "Tab", "Enter"), strict=True):
        page.keyboard.type(str(number))
        page.keyboard.press(then)


def press_twice(page, key, seconds_apart):
    """The presses carry their own times, so a busy machine does not stretch the gap."""
    devtools, first = page.context.new_cdp_session(page), time.time()
    for moment in (first, first + seconds_apart):
        for kind in ("keyDown", "keyUp"):
            devtools.send("Input.dispatchKeyEvent", {"type": kind, "key": key, "timestamp": moment})
