"""The review desk. Its script claims cases through the API, and fetches each one's screen from here."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from paraph.common.stores.line import the_line
from paraph.common.workflows.evidence import evidence_for
from paraph.common.workflows.reviewing import find_case
from paraph.results import Box
from paraph.workers.gateway.access import Reviewer
from paraph.workers.gateway.api.parameters import ID_PATTERN, Id
from paraph.workers.gateway.pages.rendering import render

router = APIRouter(prefix="/desk")


@router.get("")
def desk(_: Reviewer, request: Request, case: Annotated[str | None, Query(pattern=ID_PATTERN)] = None) -> Response:
    return render(request, "desk.html", first=case or "")


@router.get("/cases/{case_id}")
def screen(
    _: Reviewer,
    request: Request,
    case_id: Id,
    page: Annotated[int | None, Query(ge=1)] = None,
    box: Annotated[str | None, Query(pattern=r"^[1-9][0-9]{0,5}(,[0-9]{1,6}){2}(,[1-9][0-9]{0,5}){2}$")] = None,
    match: Annotated[int, Query(ge=-1)] = -1,
) -> Response:
    line = the_line()
    case = find_case(line, case_id)
    with line.database.read() as db:
        reviews = db.reviews.history(case_id)
    drawn = Box(*map(int, box.split(","))) if box else reviews[-1].box if reviews else None
    evidence = evidence_for(line, case, page, drawn, match)
    return render(request, "case.html", case=case, evidence=evidence, reviews=reviews, drawn=drawn, match=match)
