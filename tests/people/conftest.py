import itertools
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from sqlalchemy import delete

from paraph.common.stores.sql import schema
from tests.line.running import RunningLine
from tests.signatures import session_of

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_names = itertools.count()


@pytest.fixture(scope="package")
def line(tmp_path_factory, database_server):
    """It audits every accept, so that the draw is no matter of chance."""
    folder = tmp_path_factory.mktemp("line")
    (folder / "profiles.toml").write_text("[left]\nx = 0.25\ny = 0.58\nwidth = 0.35\nheight = 0.32")
    settings = {"PARAPH_AUDIT_SHARE": "1", "PARAPH_PROFILES": str(folder / "profiles.toml")}
    with RunningLine(folder, workers=2, postgres=database_server, **settings) as running:
        yield running


@pytest.fixture
def enrol(line):
    """Enrols a synthetic hand under an id of its own."""

    def enrol(hand=1, name=None):
        name = name or f"signer-{next(_names)}"
        assert line.api("POST", "/enrollments", session_of(hand), signer=name)[0] == 202
        line.enrollment(name, 5)
        return name

    return enrol


@pytest.fixture
def empty_desk(line):
    line.wait_until_idle()
    with line.stores.database.write() as db:
        db.connection.execute(delete(schema.cases))


@pytest.fixture(scope="package")
def tokens(line):
    return {role: line.run("token", "add", role, "--role", role).stdout.strip() for role in ("clerk", "reviewer")}


@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        assert not os.environ.get("CI"), "CI must have a browser."
        pytest.skip("needs Chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def log_in(line, browser):
    """Gives a page with a session. A script's error, or a request to another site, fails the test."""
    site, faults, contexts = line.environment["PARAPH_API_URL"], [], []

    def log_in(name="admin", password=line.environment["PARAPH_ADMIN_PASSWORD"], path="/signers", **device):
        contexts.append(browser.new_context(base_url=site, **device))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith((site, "data:")) or faults.append(request.url))
        page.goto(path)
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(password)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        return page

    yield log_in
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def reasons(line):
    """While they are listed, every rejection needs one."""
    texts = {"MISMATCH": "The signature does not match", "UNSIGNED": "The envelope is not signed"}
    for code, text in texts.items():
        assert line.api("PUT", f"/reasons/{code}", {"text": text})[0] == 200
    yield texts
    for code in texts:
        line.api("DELETE", f"/reasons/{code}")
