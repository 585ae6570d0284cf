"""The review desk's queue."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from paraph.common.records.cases import Case, Desk, Review, Ruling, Seen, Verdict
from paraph.common.records.keys import SignerId, file_name_in
from paraph.common.stores.line import the_line
from paraph.common.workflows.deciding import decide_case
from paraph.common.workflows.examining import scan_of
from paraph.common.workflows.reviewing import find_case, find_result
from paraph.results import Box
from paraph.workers.gateway.access import Reviewer
from paraph.workers.gateway.api.parameters import ID_PATTERN, Id

router = APIRouter(prefix="/cases", tags=["review"])

Pixel = Annotated[int, Field(ge=0, le=10**6)]
Extent = Annotated[int, Field(ge=1, le=10**6)]
BYTES = "application/octet-stream"
MADE_UP_ID = r"^[A-Za-z0-9_-]{0,64}$"


async def _desk(
    user: Reviewer,
    desk: Annotated[str, Query(pattern=MADE_UP_ID, description="Tells apart the pages or programs of one name.")] = "",
) -> Desk:
    return Desk.of(user, desk)


AtDesk = Annotated[Desk, Depends(_desk)]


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


class NewReview(BaseModel, extra="forbid"):
    decision: Verdict
    note: Annotated[str, Field(max_length=2000)] = ""
    reason_code: Annotated[str | None, Field(description="For a rejection: one of /reasons.")] = None
    signer: Annotated[SignerId | None, Field(description="Whose signature was looked at.")] = None
    match: Annotated[int, Field(ge=-1, le=100, description="The same, as a place in the result's `matches`.")] = -1
    box: DrawnBox | None = None
    add_reference: Annotated[bool, Field(description="Keeps the accepted signature as a reference.")] = False
    seen: Seen | None = None
    corrects: Annotated[bool, Field(description="Without `seen`: overrides whatever has been decided.")] = False
    request_id: Annotated[str | None, Field(pattern=MADE_UP_ID, description="Makes it safe to send twice.")] = None


@router.get("")
def list_cases(
    _: Reviewer, start: Annotated[int, Query(ge=0, le=10**9)] = 0, limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> Queue:
    """Urgent cases first, and then the oldest."""
    with the_line().database.read() as db:
        return Queue(waiting=db.cases.count(), cases=db.cases.waiting(start, limit))


@router.post("/claim")
def claim(desk: AtDesk, wish: Wish = Wish()) -> Claimed:  # noqa: B008
    """The first case that no other desk holds. It is yours for five minutes."""
    with the_line().database.write() as db:
        case = db.cases.claim(desk, wish.passing)
    with the_line().database.read() as db:  # counting takes too long to keep other writers waiting
        return Claimed(waiting=db.cases.count(), case=case)


@router.post("/{case_id}/hold", status_code=204)
def hold(desk: AtDesk, case_id: Id) -> None:
    """Keeps a case for five minutes more."""
    with the_line().database.write() as db:
        db.cases.hold(case_id, desk)


@router.post("/{case_id}/release", status_code=204)
def release(desk: AtDesk, case_id: Id) -> None:
    with the_line().database.write() as db:
        db.cases.release(desk, case_id)


@router.post("/release", status_code=204)
def release_all(desk: AtDesk) -> None:
    with the_line().database.write() as db:
        db.cases.release(desk)


@router.get("/{case_id}/scan", response_class=Response, responses={200: {"content": {BYTES: {}}}})
def get_scan(_: Reviewer, case_id: Id) -> Response:
    """The file as it was sent. Of a cash letter, the picture of this cheque's front."""
    result = find_result(the_line(), case_id)
    name = quote(file_name_in(result.key) + (f"-{result.item}.tif" if result.item else ""), safe="")
    return Response(
        scan_of(the_line(), result), 200, {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}, BYTES
    )


@router.get("/{case_id}/reviews")
def list_reviews(_: Reviewer, case_id: Id) -> list[Review]:
    with the_line().database.read() as db:
        return db.reviews.history(case_id)


@router.post("/{case_id}/reviews", status_code=201)
def decide(desk: AtDesk, case_id: Id, new: NewReview) -> Review:
    """Records a person's decision beside the machine's, for any result or any sample."""
    ruling = Ruling(
        new.decision,
        desk,
        new.note,
        new.reason_code,
        signer=new.signer or _signer_at(case_id, new.match),
        box=Box(**vars(new.box)) if new.box else None,
        seen=new.seen,
        corrects=new.corrects,
        request_id=new.request_id,
    )
    return decide_case(the_line(), case_id, ruling, keeps=new.add_reference)


def _signer_at(case_id: str, match: int) -> str | None:
    result = find_case(the_line(), case_id).result if match >= 0 else None
    return result.matches[: match + 1][-1].signer if result and result.matches else None
