"""What surrounds every request: a limit on its size, and headers that keep a browser to this site."""

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paraph import limits
from paraph.errors import LimitError

UPLOADS = {
    "/api/v1/scans",
    "/api/v1/verify",
    "/api/v1/enrollments",
    "/api/v1/enrollments/check",
    "/api/v1/enrollments/cut",
    "/api/v1/mandates",
    "/api/v1/manifests/scans",
    "/api/v1/manifests/enrollments",
    "/events",
}
HEADERS = [
    (b"content-security-policy", b"default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),  # signatures must not stay in a shared browser
]


class RequestLimits:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit = limits.BYTES if scope.get("path") in UPLOADS else limits.REQUEST_BYTES
        announced, received = int(dict(scope.get("headers", ())).get(b"content-length", 0)), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            try:
                limit.check(announced)
                message = await receive()
                received += len(message.get("body", b""))
                limit.check(received, is_partial=True)
            except LimitError as error:
                raise HTTPException(413, str(error)) from None
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *HEADERS]
            await send(message)

        await self._app(scope, receive_within_limit, send_with_headers)
