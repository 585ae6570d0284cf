"""The reasons for which a person may reject a document."""

from typing import Annotated

from fastapi import APIRouter, Path

from paraph.common.records.reasons import CODE_PATTERN, Reason
from paraph.common.stores.line import the_line
from paraph.workers.gateway.access import Administrator, Anyone

router = APIRouter(prefix="/reasons", tags=["review"])

Code = Annotated[str, Path(pattern=CODE_PATTERN)]


@router.get("")
def list_reasons(_: Anyone) -> dict[str, Reason]:
    """By their codes. While there is any, each rejection of a document needs one."""
    with the_line().database.read() as db:
        return db.reasons.all()


@router.put("/{code}")
def put_reason(_: Administrator, code: Code, reason: Reason) -> Reason:
    with the_line().database.write() as db:
        db.reasons.put(code, reason)
    return reason


@router.delete("/{code}", status_code=204)
def remove_reason(_: Administrator, code: Code) -> None:
    """Reviews that gave it keep its code and its text."""
    with the_line().database.write() as db:
        db.reasons.remove(code)
