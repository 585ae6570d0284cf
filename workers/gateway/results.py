"""GET /api/v1/results."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import BaseModel

from common.ledger import Position
from common.line import the_line
from common.records import ScanResult, Selection
from common.refill import is_filled
from common.results import PAGE
from paraph.results import Decision
from workers.gateway.tokens import requires

router = APIRouter(prefix="/api/v1/results", dependencies=[requires("api_token")])


class ResultPage(BaseModel):
    results: list[ScanResult]
    next: str | None  # the next page's `after`; null on the last page
    cursor: str  # the `after` with which to ask later for what has finished since


@router.get("")
def list_results(
    after: Annotated[str, Query(pattern=r"^[0-9]{1,15}-[0-9]{1,6}$")] = "0-0",
    limit: Annotated[int, Query(ge=1, le=PAGE)] = PAGE,
    signer: str | None = None,
    decision: Decision | None = None,
) -> ResultPage:
    """Results in the order in which they finished. A filtered page may be empty and still have a next."""
    line = the_line()
    if not is_filled(line):
        raise HTTPException(503, "Redis is being refilled from the buckets. Try again shortly.", {"Retry-After": "2"})
    page, selection = line.results.page(Position.parse(after), limit + 1), Selection(signer, decision)
    cursor = str(page[:limit][-1][0]) if page else after
    results = [result for _, result in page[:limit] if selection.holds(result)]
    return ResultPage(results=results, next=cursor if len(page) > limit else None, cursor=cursor)


@router.get("/{result_id}")
def get_result(result_id: Annotated[str, Path(pattern=r"^[0-9a-f]{20}-[0-9a-f]{20}$")]) -> ScanResult:
    if found := the_line().results.find(result_id):
        return found[0]
    raise HTTPException(404, "There is no result with this id.")
