"""The role `gateway`: receives the bucket events, and serves the HTTP API and the pages."""

import threading
from functools import partial
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from paraph.common.logs import log_as_json
from paraph.common.stores.line import the_line
from paraph.tasks.app import connect
from paraph.workers.gateway import api, errors, events, health, metrics, pages
from paraph.workers.gateway.middleware import RequestLimits
from paraph.workers.liveness import beat, repeat


def run_gateway(host: str, port: int) -> None:
    log_as_json("gateway")
    line = the_line()
    line.settings.secret("api_token")
    connect(line.settings)
    repeat(partial(beat, line, "gateway"), line.heartbeats.INTERVAL, threading.Event())
    # No access log: a query may name a signer.
    uvicorn.run(_application(), host=host, port=port, log_config=None, access_log=False, timeout_graceful_shutdown=5)


def _application() -> FastAPI:
    # FastAPI's documentation pages are off, because they would load scripts from other sites.
    application = FastAPI(title="paraph", version=version("paraph"), docs_url=None, redoc_url=None)
    for part in (events, health, metrics, api, pages):
        application.include_router(part.router)
    application.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    application.add_middleware(RequestLimits)
    errors.install(application)
    return application
