"""Who may do what, and what the API makes of bad requests."""

import subprocess
import sys
from pathlib import Path

import pytest
import urllib3
from playwright.sync_api import expect

from tests.signatures import blank, cash_letter, genuine

NO_CASE = f"{'0' * 20}-{'0' * 20}"


@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [
        ("GET", "/signers", {"clerk", "reviewer"}),
        ("POST", "/scans", {"clerk", "reviewer"}),
        ("POST", "/enrollments", {"clerk"}),
        ("GET", "/results", {"reviewer"}),
        ("GET", "/cases", {"reviewer"}),
        ("POST", f"/cases/{NO_CASE}/reviews", {"reviewer"}),
        ("DELETE", "/specimens", {"reviewer"}),
        ("PUT", "/specimens", {"reviewer"}),
        ("PUT", "/references", {"reviewer"}),
        ("DELETE", "/signers", set()),
        ("PUT", "/policies/any", set()),
        ("POST", "/enrollments/cut", {"clerk"}),
        *((method, path, set()) for path in ("/accounts", "/tokens") for method in ("GET", "POST", "DELETE")),
        ("PATCH", "/accounts", set()),
    ],
)
def test_a_role_may_do_its_own_work_only(line, tokens, method, path, allowed):
    assert {role for role, token in tokens.items() if line.api(method, path, token=token)[0] != 403} == allowed
    assert [line.api(method, path, token=token)[0] for token in (None, "wrong")] == [401, 401]


@pytest.mark.both_databases
def test_a_removed_token_is_refused_and_no_secret_is_stored(line):
    secret = line.run("token", "add", "brief", "--role=clerk").stdout.strip()
    assert line.api("GET", "/signers", token=secret)[0] == 200
    with line.stores.database.snapshot() as db:
        kept = str(list(db.dump.batches()))
    assert "$argon2id$" in kept
    assert not any(text in kept for text in (secret, line.environment["PARAPH_ADMIN_PASSWORD"]))
    line.run("token", "remove", "brief")
    assert line.api("GET", "/signers", token=secret)[0] == 401


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/enrollments", b"Dear Sir", 422, "known format"),
        ("/enrollments", blank(), 422, "no signature"),
        ("/verify", cash_letter([("1/", genuine(1))]), 422, "/api/v1/scans"),
        (f"/cases/{NO_CASE}/reviews", {"decision": "maybe"}, 422, "body.decision"),
        (f"/cases/{NO_CASE}/reviews", {"decision": "accept"}, 404, "no case"),
    ],
    ids=range(5),
)
def test_an_error_names_its_cause(line, path, body, status, cause):
    answer = line.api("POST", path, body, signer="nobody")
    assert (answer[0], cause in answer[1]["detail"]) == (status, True)


def test_an_upload_past_the_limit_is_refused_before_it_is_read(line):
    headers = {"Authorization": f"Bearer {line.environment['PARAPH_API_TOKEN']}", "Content-Length": str(2**30)}
    answer = urllib3.request("POST", line.environment["PARAPH_API_URL"] + "/api/v1/scans?signer=a", headers=headers)
    assert (answer.status, "PARAPH_MAX_BYTES" in answer.json()["detail"]) == (413, True)


def test_a_session_needs_its_csrf_token_and_ends_with_a_new_password(line, log_in):
    line.run("account", "set", "day shift", "--role=clerk", typed="a long password\n")
    page = log_in("day shift", "a long password", "/")
    expect(page).to_have_title("Capture pad · paraph")
    assert page.request.post("/api/v1/enrollments/check", data=genuine(1)).status == 403
    assert page.request.post("/login", form={"name": "day shift", "password": "a long password"}).status == 403
    assert page.goto("/desk").status == 403
    line.run("account", "set", "day shift", "--role=clerk", typed="another password\n")
    page.goto("/capture")
    expect(page).to_have_title("Log in · paraph")


def test_failed_logins_lock_the_account_and_a_login_stays_on_this_site(line, log_in):
    line.run("account", "set", "guessed", "--role=reviewer", typed="a long password\n")
    page = log_in("guessed", "a long password", "/login?then=/%5C127.0.0.1:1/")
    expect(page).to_have_title("Review desk · paraph")
    page.get_by_role("button", name="Log out").click()
    expect(page).to_have_title("Log in · paraph")
    form = {"name": "guessed", "csrf": page.locator("[name=csrf]").input_value()}
    answers = [
        page.request.post("/login", form=form | {"password": word}).status for word in [*"abcde", "a long password"]
    ]
    assert answers == [401] * 5 + [429]


@pytest.mark.both_databases
def test_the_api_keeps_to_its_schema(line, tmp_path):
    command = [
        Path(sys.executable).parent / "schemathesis",
        "run",
        line.environment["PARAPH_API_URL"] + "/openapi.json",
    ]
    options = [
        f"--header=Authorization: Bearer {line.environment['PARAPH_API_TOKEN']}",
        "--phases=examples,fuzzing",
        "--max-examples=8",
        "--generation-deterministic",
        "--exclude-tag=accounts",  # it would remove the logins that other tests share
        # A file is any bytes to the schema, and most bytes are no signature.
        "--exclude-checks=positive_data_acceptance",
    ]
    (tmp_path / "schemathesis.toml").write_text('parameters = { "query.wait" = 0 }')  # or it waits for made-up batches
    finished = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    for code in line.api("GET", "/reasons")[1]:  # or every later rejection on this line would need one
        line.api("DELETE", f"/reasons/{code}")
    assert finished.returncode == 0, finished.stdout[-6000:]
