"""For probes and load balancers. These say nothing about any document, so they need no token."""

from fastapi import APIRouter

from paraph.common.stores.line import the_line

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
async def is_alive() -> str:
    return "ok"


@router.get("/readyz")
def is_ready() -> str:
    the_line().check_stores()
    return "ok"
