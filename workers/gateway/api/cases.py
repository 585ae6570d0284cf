"""The review desk's queue."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from paraph.common.records.cases import Case, Review, Verdict
from paraph.common.stores.line import the_line
from paraph.common.workflows import reviewing
from paraph.common.workflows.evidence import questioned_ink, signer_and_box
from paraph.enrollment.specimens import Specimen
from paraph.errors import ConflictError
from paraph.results import Box
from paraph.workers.gateway.access import Reviewer
from paraph.workers.gateway.api.parameters import ID_PATTERN, Id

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
    with the_line().database.read() as db:
        return Queue(waiting=db.cases.count(), cases=db.cases.waiting(start, limit))


@router.post("/claim")
def claim(user: Reviewer, wish: Wish = Wish()) -> Claimed:  # noqa: B008
    """The first case that no other reviewer holds. It is yours for five minutes."""
    with the_line().database.write() as db:
        case = db.cases.claim(user.name, wish.passing)
    with the_line().database.read() as db:  # counting takes too long to keep other writers waiting
        return Claimed(waiting=db.cases.count(), case=case)


@router.post("/{case_id}/hold", status_code=204)
def hold(user: Reviewer, case_id: Id) -> None:
    """Keeps a case for five minutes more."""
    with the_line().database.write() as db:
        db.cases.hold(case_id, user.name)


@router.post("/{case_id}/release", status_code=204)
def release(user: Reviewer, case_id: Id) -> None:
    with the_line().database.write() as db:
        db.cases.release(case_id, user.name)


@router.get("/{case_id}/reviews")
def list_reviews(_: Reviewer, case_id: Id) -> list[Review]:
    with the_line().database.read() as db:
        return db.reviews.history(case_id)


@router.post("/{case_id}/reviews", status_code=201)
def decide(user: Reviewer, case_id: Id, ruling: Ruling) -> Review:
    """Records a person's decision beside the machine's, for any final result or any sample."""
    line, box = the_line(), Box(**vars(ruling.box)) if ruling.box else None
    decided = reviewing.Ruling(ruling.decision, user.name, ruling.note, box, ruling.corrects)
    if not ruling.add_reference:
        return reviewing.decide(line, case_id, decided)
    case = reviewing.find_case(line, case_id)
    signer, found = signer_and_box(case, ruling.match)
    if ruling.decision != "accept" or not (case.result and signer):
        raise ConflictError("Only an accepted signature on a signer's document can become a reference.")
    specimen = Specimen(questioned_ink(line, case.result, box or found))
    return reviewing.decide_and_keep(line, case_id, decided, signer, specimen)
