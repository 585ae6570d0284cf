"""Every error names its cause: as JSON for programs, and as a page for people."""

from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from kombu.exceptions import OperationalError
from starlette.exceptions import HTTPException

from paraph import errors
from paraph.common.logs import public_cause
from paraph.common.stores.errors import OUTAGES
from paraph.workers.gateway.pages.rendering import render

STATUSES = {
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.LimitError: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.UnreadableError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.EnrollmentError: HTTPStatus.UNPROCESSABLE_ENTITY,
}
UNAVAILABLE = (*OUTAGES, OperationalError)


def install(application: FastAPI) -> None:
    for kind in (*STATUSES, *UNAVAILABLE, HTTPException, RequestValidationError, Exception):
        application.add_exception_handler(kind, _answer)


def _answer(request: Request, error: Exception) -> Response:
    status, detail, headers = _described(error)
    if request.url.path.startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": detail}, status, headers)
    if status == HTTPStatus.UNAUTHORIZED:
        wanted = f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else "/"
        return RedirectResponse(f"/login?{urlencode({'then': wanted})}", HTTPStatus.SEE_OTHER)
    return render(request, "error.html", status, title=HTTPStatus(status).phrase, detail=detail)


def _described(error: Exception) -> tuple[int, str, Mapping[str, str] | None]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail, error.headers
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(ascii, fault['loc']))}: {fault['msg']}.".replace("'", "") for fault in error.errors())
        return HTTPStatus.UNPROCESSABLE_ENTITY, " ".join(faults), None
    if isinstance(error, UNAVAILABLE):
        return HTTPStatus.SERVICE_UNAVAILABLE, f"A store is unavailable: {public_cause(error)}", {"Retry-After": "2"}
    if status := next((status for kind, status in STATUSES.items() if isinstance(error, kind)), None):
        return status, str(error), None
    return HTTPStatus.INTERNAL_SERVER_ERROR, f"The gateway failed: {public_cause(error)}", None
