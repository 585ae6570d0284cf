"""The review desk's queue."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from common import reviewing
from common.cases import Case, Review, Verdict
from common.evidence import png, questioned_ink, signer_and_box
from common.line import the_line
from paraph.errors import ConflictError
from paraph.results import Box
from workers.gateway.access import Reviewer, check_filled
from workers.gateway.api.parameters import ID_PATTERN, Id

router = APIRouter(prefix="/cases", tags=["review"])

Pixel = Annotated[int, Field(ge=0, le=10**6)]
Extent = Annotated[int, Field(ge=1, le=10**6)]


class Queue(BaseModel):
    waiting: int
    cases: list[Case]


class Wish(BaseModel):
    passing: Annotated[list[Annotated[str, Field(pattern=ID_PATTERN)]], Field(max_length=1000)] = []


class Claimed(BaseModel):
    waiting: int
    case: Case | None  # null where every case is passed over, or with another reviewer


class DrawnBox(BaseModel):
    page: Extent
    x: Pixel
    y: Pixel
    width: Extent
    height: Extent


class Ruling(BaseModel, extra="forbid"):
    decision: Verdict
    note: Annotated[str, Field(max_length=2000)] = ""
    box: DrawnBox | None = None
    corrects: bool = False  # appends to a case that has been decided
    add_reference: bool = False  # the accepted signature becomes one of the signer's references
    match: Annotated[int, Field(ge=-1, le=100)] = -1  # whose, on a joint account: a place in the result's `matches`


@router.get("")
def list_cases(
    _: Reviewer, start: Annotated[int, Query(ge=0, le=10**9)] = 0, limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> Queue:
    """Urgent cases first, and then the oldest."""
    check_filled()
    return Queue(waiting=the_line().desk.backlog(), cases=the_line().desk.waiting(start, limit))


@router.post("/claim")
def claim(user: Reviewer, wish: Wish = Wish()) -> Claimed:  # noqa: B008
    """The first case that no other reviewer holds. It is yours for five minutes."""
    check_filled()
    return Claimed(waiting=the_line().desk.backlog(), case=the_line().desk.claim(user.name, wish.passing))


@router.post("/{case_id}/hold", status_code=204)
def hold(user: Reviewer, case_id: Id) -> None:
    """Keeps a case for five minutes more."""
    the_line().desk.keep(case_id, user.name)


@router.post("/{case_id}/release", status_code=204)
def release(user: Reviewer, case_id: Id) -> None:
    the_line().desk.release(case_id, user.name)


@router.get("/{case_id}/reviews")
def list_reviews(_: Reviewer, case_id: Id) -> list[Review]:
    check_filled()
    return the_line().desk.history(case_id)


@router.post("/{case_id}/reviews", status_code=201)
def decide(user: Reviewer, case_id: Id, ruling: Ruling) -> Review:
    """Records a person's decision beside the machine's, for a waiting case or for any final result."""
    check_filled()
    line, box = the_line(), Box(**vars(ruling.box)) if ruling.box else None
    case = reviewing.find_case(line, case_id)
    reference = _reference_from(case, ruling, box) if ruling.add_reference else None
    review = reviewing.decide(
        line, case, ruling.decision, user.name, note=ruling.note, box=box, corrects=ruling.corrects
    )
    if reference:
        reviewing.add_reference(line, case.id, *reference)
    return review


def _reference_from(case: Case, ruling: Ruling, box: Box | None) -> tuple[str, bytes]:
    signer, found = signer_and_box(case, ruling.match)
    if ruling.decision != "accept" or not (case.result and signer):
        raise ConflictError("Only an accepted signature on a signer's document can become a reference.")
    reviewing.check_learnable(the_line(), signer)
    return signer, png(~questioned_ink(the_line(), case.result, box or found).mask)
