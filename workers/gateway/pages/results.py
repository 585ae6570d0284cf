"""Finding results."""

from contextlib import suppress
from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BeforeValidator

from paraph.common.records.keys import composed
from paraph.common.records.listings import LAST_POSITION, Person, Selection
from paraph.common.stores.line import the_line
from paraph.common.workflows.batches import full_name
from paraph.errors import NotFoundError
from paraph.results import Decision
from paraph.workers.gateway.access import Reviewer
from paraph.workers.gateway.pages.paging import SHOWN, paged
from paraph.workers.gateway.pages.rendering import render

router = APIRouter()

EmptyIsAny = BeforeValidator(lambda text: text or None)  # a form sends its empty fields too
Day = Annotated[date | None, EmptyIsAny]
Position = Annotated[int | None, Query(ge=0, le=LAST_POSITION)]
PEOPLE = {
    Person.ACCEPT: "accepted",
    Person.REJECT: "rejected",
    Person.PENDING: "waits for a second person",
    Person.WAITING: "waits at the desk",
    Person.NONE: "nobody has decided",
}


@router.get("/results")
def newest_results(
    _: Reviewer,
    request: Request,
    search: Annotated[str, Query(max_length=200)] = "",
    signer: str = "",
    file: str = "",
    batch: str = "",
    decision: Annotated[Decision | None, EmptyIsAny] = None,
    person: Annotated[Person | None, EmptyIsAny] = None,
    day: Day = None,
    since: Day = None,
    until: Day = None,
    before: Position = None,
    after: Position = None,
) -> Response:
    if batch := batch.strip():
        with suppress(NotFoundError):  # it then finds nothing
            batch = full_name(the_line(), batch)
    selection = Selection(
        signer=composed(signer) or None,
        file_name=composed(file) or None,
        batch=batch or None,
        text=search.strip() or None,
        decision=decision,
        person=person,
        since=since or day,
        until=until or day,
    )
    with the_line().database.read() as db:
        if after is None:
            found = db.results.newest(selection, before or LAST_POSITION, SHOWN + 1)
        else:
            found = db.results.page(selection, after, SHOWN + 1)
        page = paged(request, found, lambda placed: placed.position, forwards="before", backwards="after")
        results, batches = db.reviews.beside([placed.result for placed in page.items]), db.batches.newest(0, SHOWN)
    values: dict[str, Any] = {"selection": selection, "decisions": Decision, "people": PEOPLE, "batches": batches}
    return render(request, "results.html", results=results, page=page, **values)
