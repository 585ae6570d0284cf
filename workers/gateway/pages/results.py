from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BeforeValidator

from paraph.common.records.keys import composed
from paraph.common.records.listings import LAST_POSITION, Selection
from paraph.common.stores.line import the_line
from paraph.results import Decision
from paraph.workers.gateway.access import Reviewer
from paraph.workers.gateway.pages.rendering import render

router = APIRouter()

SHOWN = 100
EmptyIsAny = BeforeValidator(lambda text: text or None)  # a form sends its empty fields too


@router.get("/results")
def newest_results(
    _: Reviewer,
    request: Request,
    signer: str = "",
    file: str = "",
    decision: Annotated[Decision | None, EmptyIsAny] = None,
    day: Annotated[date | None, EmptyIsAny] = None,
    before: Annotated[int, Query(ge=0, le=LAST_POSITION)] = LAST_POSITION,
) -> Response:
    selection = Selection(composed(signer) or None, decision, composed(file) or None, day)
    with the_line().database.read() as db:
        page = db.results.newest(selection, before, SHOWN + 1)
        results = db.reviews.beside([result for _, result in page[:SHOWN]])
    older = request.url.include_query_params(before=page[SHOWN - 1].position).query if len(page) > SHOWN else None
    return render(request, "results.html", results=results, selection=selection, decisions=Decision, older=older)
