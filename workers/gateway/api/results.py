"""Results, each with its latest review."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from common.cases import ReviewedResult
from common.export import export
from common.export_kinds import Format, Records
from common.ledger import Position
from common.line import the_line
from common.records import Selection
from common.results import PAGE
from paraph.errors import NotFoundError
from paraph.results import Decision
from workers.gateway.access import Reviewer, check_filled
from workers.gateway.api.parameters import Id

router = APIRouter(tags=["results"])

MEDIA_TYPES = {Format.CSV: "text/csv", Format.JSON_LINES: "application/x-ndjson"}


class ResultPage(BaseModel):
    results: list[ReviewedResult]
    next: str | None  # the next page's `after`; null on the last page
    cursor: str  # the `after` with which to ask later for what has finished since


@router.get("/results")
def list_results(
    _: Reviewer,
    after: Annotated[str, Query(pattern=r"^[0-9]{1,15}-[0-9]{1,6}$")] = "0-0",
    limit: Annotated[int, Query(ge=1, le=PAGE)] = PAGE,
    signer: str | None = None,
    decision: Decision | None = None,
) -> ResultPage:
    """Results in the order in which they finished. A filtered page may be empty and still have a next."""
    check_filled()
    line, selection = the_line(), Selection(signer, decision)
    page = line.results.page(Position.parse(after), limit + 1, selection)
    cursor = str(page[:limit][-1][0]) if page else after
    results = line.desk.with_reviews([result for _, result in page[:limit] if selection.holds(result)])
    return ResultPage(results=results, next=cursor if len(page) > limit else None, cursor=cursor)


@router.get("/results/{result_id}")
def get_result(_: Reviewer, result_id: Id) -> ReviewedResult:
    check_filled()
    if found := the_line().desk.with_reviews(the_line().results.find(result_id)):
        return found[0]
    raise NotFoundError("There is no result with this id.")


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}}},
)
def export_records(
    _: Reviewer, records: Records = Records.RESULTS, file_format: Annotated[Format, Query(alias="format")] = Format.CSV
) -> StreamingResponse:
    check_filled()
    headers = {"Content-Disposition": f'attachment; filename="paraph-{records}.{file_format}"'}
    return StreamingResponse(export(the_line(), records, file_format), 200, headers, MEDIA_TYPES[file_format])
