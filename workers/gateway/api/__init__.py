"""The HTTP API. /openapi.json describes it."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from paraph.workers.gateway.api import (
    accounts,
    batches,
    cases,
    corpus,
    mandates,
    manifests,
    policies,
    reasons,
    results,
    scans,
    signers,
)


class Error(BaseModel):
    detail: str  # the cause


CAUSES = {
    400: "The body cannot be parsed.",
    401: "No valid token.",
    403: "The token's role may not do this.",
    404: "No such record.",
    409: "Someone else was first, or the record's state does not allow this.",
    413: "Past a limit.",
    422: "A parameter or the file is wrong.",
    503: "A store is unavailable. Try again.",
}
ERRORS: dict[int | str, dict[str, Any]] = {code: {"model": Error, "description": why} for code, why in CAUSES.items()}

router = APIRouter(prefix="/api/v1", responses=ERRORS)
for part in (scans, manifests, results, corpus, cases, signers, policies, reasons, batches, mandates, accounts):
    router.include_router(part.router)
