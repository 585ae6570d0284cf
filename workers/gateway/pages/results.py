from fastapi import APIRouter, Request, Response

from common.line import the_line
from common.records import Selection
from paraph.results import Decision
from workers.gateway.access import Reviewer
from workers.gateway.pages.rendering import render

router = APIRouter()

SHOWN = 100


@router.get("/results")
def newest_results(_: Reviewer, request: Request, signer: str = "", decision: str = "") -> Response:
    line, selection = the_line(), Selection(signer or None, next((one for one in Decision if one == decision), None))
    results = line.desk.with_reviews(line.results.recent.newest(selection, SHOWN))
    return render(request, "results.html", results=results, selection=selection, decisions=Decision, most=SHOWN)
