"""Results, each with its latest review."""

from datetime import date
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from paraph.common.records.cases import ReviewedResult
from paraph.common.records.exports import Format, Records
from paraph.common.records.keys import SignerId, composed
from paraph.common.records.listings import CURSOR_PATTERN, PAGE, Person, Selection, cursor_at, position_of
from paraph.common.stores.line import the_line
from paraph.common.workflows.batches import full_name
from paraph.common.workflows.export import export
from paraph.common.workflows.listing import page_of_results
from paraph.errors import NotFoundError
from paraph.results import Decision
from paraph.workers.gateway.access import Reviewer
from paraph.workers.gateway.api.downloads import TABLE, InFormat, download
from paraph.workers.gateway.api.parameters import Id

router = APIRouter(tags=["results"])

Day = Annotated[date | None, Query(description="In UTC, and included.")]


class ResultPage(BaseModel):
    results: list[ReviewedResult]
    next: str | None  # the next page's `after`; null on the last page
    cursor: str  # the `after` with which to ask later for what has finished since


@router.get("/results")
def list_results(
    _: Reviewer,
    after: Annotated[str, Query(pattern=CURSOR_PATTERN)] = "0-0",
    limit: Annotated[int, Query(ge=1, le=PAGE)] = PAGE,
    signer: SignerId | None = None,
    decision: Decision | None = None,
    file: Annotated[str | None, Query(description="A file's name, in any folder.")] = None,
    day: Annotated[date | None, Query(description="On which it finished, in UTC.")] = None,
    since: Annotated[date | None, Query(description="The first such day.")] = None,
    until: Annotated[date | None, Query(description="The last such day.")] = None,
    search: Annotated[str | None, Query(max_length=200, description="Parts of a name or a file name.")] = None,
    person: Person | None = None,
    batch: str | None = None,
) -> ResultPage:
    """Results in the order in which they finished."""
    selection = Selection(
        signer, decision, file and composed(file), day, batch and composed(batch), since, until, search, person
    )
    page = page_of_results(the_line(), selection, position_of(after), limit + 1)
    cursor = cursor_at(page[:limit][-1][0]) if page else after
    results = [result for _, result in page[:limit]]
    return ResultPage(results=results, next=cursor if len(page) > limit else None, cursor=cursor)


@router.get("/results/{result_id}")
def get_result(_: Reviewer, result_id: Id) -> ReviewedResult:
    with the_line().database.read() as db:
        if result := db.results.get(result_id):
            return db.reviews.beside([result])[0]
    raise NotFoundError("There is no result with this id.")


@router.get("/export", **TABLE)
def export_records(
    _: Reviewer,
    records: Records = Records.RESULTS,
    file_format: InFormat = Format.CSV,
    batch: str | None = None,
    day: Day = None,
    since: Day = None,
    until: Day = None,
) -> StreamingResponse:
    selection = Selection(
        day=day, batch=full_name(the_line(), batch, is_exact=True) if batch else None, since=since, until=until
    )
    return download(f"paraph-{records}", file_format, partial(export, the_line(), records, file_format, selection))
