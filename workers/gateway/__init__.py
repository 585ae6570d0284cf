"""The role `gateway`: receives the bucket events and serves the HTTP API."""

import threading
from functools import partial

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from kombu.exceptions import OperationalError

from common.causes import public_cause
from common.line import OUTAGES, the_line
from common.logs import log_as_json
from tasks.app import connect
from workers.gateway import events, health, metrics, results
from workers.liveness import beat, repeat


def run_gateway(host: str, port: int) -> None:
    log_as_json("gateway")
    line = the_line()
    line.settings.secret("api_token")
    connect(line.settings)
    repeat(partial(beat, line, "gateway"), line.heartbeats.INTERVAL, threading.Event())
    # No access log: a query may name a signer.
    uvicorn.run(_application(), host=host, port=port, log_config=None, access_log=False, timeout_graceful_shutdown=5)


def _application() -> FastAPI:
    # The interactive pages would load scripts from other sites.
    application = FastAPI(title="paraph", docs_url=None, redoc_url=None)
    for part in (events, health, metrics, results):
        application.include_router(part.router)
    for outage in (*OUTAGES, OperationalError):
        application.add_exception_handler(outage, _unavailable)
    return application


def _unavailable(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": f"A store is unavailable: {public_cause(error)}"}, 503, {"Retry-After": "2"})
