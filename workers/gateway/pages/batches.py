from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from paraph.common.records.batches import STATES, State
from paraph.common.stores.line import the_line
from paraph.common.workflows import batches
from paraph.workers.gateway.access import Reviewer
from paraph.workers.gateway.pages.rendering import render

router = APIRouter()

BATCHES_SHOWN, ITEMS_SHOWN = 20, 100
Start = Annotated[int, Query(ge=0, le=10**9)]


@router.get("/batches")
def newest_batches(_: Reviewer, request: Request, start: Start = 0) -> Response:
    found = batches.newest(the_line(), start, BATCHES_SHOWN + 1)
    older = start + BATCHES_SHOWN if len(found) > BATCHES_SHOWN else None
    return render(request, "batches.html", batches=found[:BATCHES_SHOWN], older=older)


@router.get("/batch")
def one_batch(_: Reviewer, request: Request, name: str, state: State | None = None, start: Start = 0) -> Response:
    line = the_line()
    name = batches.full_name(line, name, is_exact=True)
    with line.database.snapshot() as db:
        batch = batches.summary_of(line, db, name)
        items = list(islice(batches.items_of(db, name, state, start), ITEMS_SHOWN + 1))
    more = request.url.include_query_params(start=start + ITEMS_SHOWN).query if len(items) > ITEMS_SHOWN else None
    values: dict[str, Any] = {
        "batch": batch,
        "items": items[:ITEMS_SHOWN],
        "states": STATES,
        "state": state,
        "more": more,
    }
    return render(request, "batch.html", **values)
