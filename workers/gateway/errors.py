"""Every error names its cause in words for people: as JSON for programs and scripts, and as a page in a browser."""

from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from kombu.exceptions import OperationalError
from starlette.exceptions import HTTPException

from paraph import errors
from paraph.common.logs import log, public_cause
from paraph.common.stores.errors import OUTAGES, ClosedError, DatabaseError, StoreError
from paraph.workers.gateway.access import person_in
from paraph.workers.gateway.pages.rendering import render

STATUSES = {
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.LimitError: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.UnreadableError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.RulingError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.SheetError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.EnrollmentError: HTTPStatus.UNPROCESSABLE_ENTITY,
}
UNAVAILABLE = (*OUTAGES, OperationalError)
STORES = {DatabaseError: "The database", StoreError: "The file store", Exception: "The store of queues and logins"}
TITLES = {403: "Not for your role", 404: "Not found", 500: "Something went wrong", 503: "Not available just now"}
OUR_FAULT = "Something went wrong on the server. Its log has the cause."


def install(application: FastAPI) -> None:
    for kind in (*STATUSES, *UNAVAILABLE, HTTPException, RequestValidationError, Exception):
        application.add_exception_handler(kind, _answer)


def _answer(request: Request, error: Exception) -> Response:
    is_program = "authorization" in request.headers
    status, detail, headers = _described(error, is_program)
    if is_program or "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": detail}, status, headers)
    if status == HTTPStatus.UNAUTHORIZED:
        wanted = f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else "/"
        return RedirectResponse(f"/login?{urlencode({'then': wanted})}", HTTPStatus.SEE_OTHER)
    is_outage = status == HTTPStatus.SERVICE_UNAVAILABLE
    if not is_outage:
        with suppress(*UNAVAILABLE):  # no route has asked who it is, where the address is unknown
            request.state.user = person_in(request)
    title = TITLES.get(status, "That cannot be done")
    return render(request, "error.html", status, title=title, detail=detail, is_outage=is_outage)


def _described(error: Exception, is_program: bool) -> tuple[int, str, Mapping[str, str] | None]:
    if isinstance(error, HTTPException):
        is_unknown = error.status_code == HTTPStatus.NOT_FOUND
        return error.status_code, "There is nothing at this address." if is_unknown else error.detail, error.headers
    if isinstance(error, RequestValidationError):
        faults = map(_fault_for_programs if is_program else _fault_for_people, error.errors())
        return HTTPStatus.UNPROCESSABLE_ENTITY, " ".join(faults), None
    if isinstance(error, UNAVAILABLE):
        log.warning("outage", cause=public_cause(error))
        store = next(name for kind, name in STORES.items() if isinstance(error, kind))
        detail = str(error) if isinstance(error, ClosedError) else f"{store} is not available just now."
        return HTTPStatus.SERVICE_UNAVAILABLE, detail, {"Retry-After": "2"}
    if status := next((status for kind, status in STATUSES.items() if isinstance(error, kind)), None):
        return status, str(error), None
    return HTTPStatus.INTERNAL_SERVER_ERROR, OUR_FAULT, None


def _fault_for_programs(fault: Mapping[str, Any]) -> str:
    return f"{'.'.join(map(ascii, fault['loc']))}: {fault['msg']}.".replace("'", "")


def _fault_for_people(fault: Mapping[str, Any]) -> str:
    """Pydantic's own messages quote patterns and types, so only its limits and our validators' words are passed on."""
    field = next((part for part in reversed(fault["loc"]) if isinstance(part, str) and part.isidentifier()), "request")
    context = fault.get("ctx", {})
    rules = {
        "missing": "is missing",
        "string_too_short": f"needs {context.get('min_length')} characters or more",
        "string_too_long": f"may have {context.get('max_length')} characters at most",
        "greater_than_equal": f"must be {context.get('ge')} or more",
        "less_than_equal": f"must be {context.get('le')} or less",
    }
    if fault["type"] == "value_error":
        return str(context["error"])
    return f"The value for “{field.replace('_', ' ')}” {rules.get(fault['type'], 'is not valid')}."
