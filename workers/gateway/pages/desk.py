"""The review desk. Its script claims cases through the API, and fetches each one's screen from here."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response

from paraph.common.records.cases import Case, Review, Seen
from paraph.common.stores.line import the_line
from paraph.common.workflows.evidence import Evidence, evidence_for, zoomed_page
from paraph.common.workflows.examining import holder_in_question, holders_of
from paraph.common.workflows.reviewing import find_case, find_result, takes_two
from paraph.results import Box
from paraph.workers.gateway.access import Reviewer
from paraph.workers.gateway.api.parameters import ID_PATTERN, Id
from paraph.workers.gateway.pages.rendering import render

router = APIRouter(prefix="/desk")

BOX_PATTERN = r"^[1-9][0-9]{0,5}(,[0-9]{1,6}){2}(,[1-9][0-9]{0,5}){2}$"  # page, x, y, width, height


@router.get("")
def desk(_: Reviewer, request: Request, case: Annotated[str | None, Query(pattern=ID_PATTERN)] = None) -> Response:
    """With `case`, it shows that one alone and claims nothing."""
    return render(request, "desk.html", only=find_case(the_line(), case).id if case else "")


@router.get("/cases/{case_id}")
def screen(
    _: Reviewer,
    request: Request,
    case_id: Id,
    signer: str | None = None,
    page: Annotated[int | None, Query(ge=1)] = None,
    box: Annotated[str | None, Query(pattern=BOX_PATTERN)] = None,
) -> Response:
    """Without `signer`, it shows the signature that the last reviewer looked at."""
    line = the_line()
    case = find_case(line, case_id)
    with line.database.read() as db:
        reviews, needs_two, is_waiting = db.reviews.history(case_id), takes_two(db, case), db.cases.is_open(case_id)
        reasons = db.reasons.all() if case.result else {}
    holders, drawn = holders_of(line, case), Box(*map(int, box.split(","))) if box else None
    if reviews and signer is None and drawn is None:
        signer, drawn = reviews[-1].signer if reviews[-1].signer in holders else None, reviews[-1].box
    evidence = evidence_for(line, case, holder_in_question(case, holders, signer or None), drawn, page)
    return render(
        request,
        "case.html",
        case=case,
        evidence=evidence,
        holders=holders,
        reviews=reviews,
        reasons=reasons,
        needs_two=needs_two,
        is_waiting=is_waiting,
        view=_view_of(case, evidence, reviews),
    )


@router.get("/cases/{case_id}/pages/{number}")
def sharp_page(_: Reviewer, case_id: Id, number: Annotated[int, Path(ge=1)]) -> Response:
    """Fetched only once the reviewer zooms in."""
    return Response(zoomed_page(the_line(), find_result(the_line(), case_id), number), media_type="image/png")


def _view_of(case: Case, evidence: Evidence, reviews: list[Review]) -> dict[str, Any]:
    """What the screen shows, in the terms in which a decision names it."""
    seen = Seen(
        revision=reviews[-1].revision if reviews else 0,
        machine_decision=case.result.decision if case.result else None,
        references=[reference.sample.id for reference in evidence.references if reference.sample.counts],
        template=evidence.template,
    )
    return {
        "signer": evidence.signer,
        "box": asdict(evidence.box) if evidence.box else None,
        "page": evidence.page.number if evidence.page else None,
        "seen": seen.model_dump(),
        "mayKeep": bool(case.result and evidence.questioned and evidence.signer),
    }
