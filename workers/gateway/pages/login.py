import re
import secrets
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from paraph.common.records.cases import Desk
from paraph.common.records.roles import Role
from paraph.common.stores.errors import StoreError
from paraph.common.stores.line import the_line
from paraph.common.workflows import accounts
from paraph.workers.gateway.access import SESSION_COOKIE, Anyone, is_same
from paraph.workers.gateway.pages.rendering import render

router = APIRouter()

FORM_COOKIE = "paraph_login"  # against a login that another site submits
ON_THIS_SITE = re.compile(r"/([a-z][\w/?&=%.+~-]*)?", re.ASCII)
Field = Annotated[str, Form()]


@router.get("/")
def home(user: Anyone) -> Response:
    return RedirectResponse("/capture" if user.role is Role.CLERK else "/desk")


@router.get("/login")
def login_form(request: Request, then: str = "/", ended: bool = False) -> Response:
    return _form(request, then, problem="Your session has ended. Log in again." if ended else "")


@router.post("/login")
def log_in(request: Request, name: Field = "", password: Field = "", csrf: Field = "", then: Field = "/") -> Response:
    if not is_same(csrf, request.cookies.get(FORM_COOKIE, "")):
        return _form(request, then, 403, "The form had expired. Try again.")
    the_line().check_open()
    try:
        session = accounts.log_in(the_line(), name, password, request.client.host if request.client else "")
    except accounts.LockedOutError as error:
        return _form(request, then, 429, str(error), name)
    if session is None:
        return _form(request, then, 401, "The name or the password is wrong.", name)
    response = RedirectResponse(then if ON_THIS_SITE.fullmatch(then) else "/", 303)
    return _with_cookie(request, response, SESSION_COOKIE, session)


@router.get("/session")
def session(user: Anyone, check_stores: bool = False) -> dict[str, str]:
    """An open page asks whether its person is still logged in, and during an outage whether that is over."""
    if check_stores:
        the_line().check_stores()
    return {"name": user.name, "csrf": user.csrf}


@router.post("/logout")
def log_out(user: Anyone, request: Request) -> Response:
    accounts.log_out(the_line(), request.cookies.get(SESSION_COOKIE, ""))
    with suppress(StoreError), the_line().database.write() as db:  # or else the holds run out by themselves
        db.cases.release_session(Desk.of(user))
    response = Response(status_code=204)
    response.delete_cookie(SESSION_COOKIE)
    return response


def _form(request: Request, then: str, status: int = 200, problem: str = "", name: str = "") -> Response:
    csrf = request.cookies.get(FORM_COOKIE) or secrets.token_urlsafe()
    page = render(request, "login.html", status, then=then, csrf=csrf, problem=problem, name=name)
    return _with_cookie(request, page, FORM_COOKIE, csrf)


def _with_cookie(request: Request, response: Response, name: str, value: str) -> Response:
    is_https = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    response.set_cookie(name, value, httponly=True, samesite="lax", secure=is_https)
    return response
