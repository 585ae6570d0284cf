"""Named policies, which a scan chooses by its metadata."""

from typing import Annotated

from fastapi import APIRouter, Path

from paraph.common.records.policies import Policy
from paraph.common.stores.line import the_line
from paraph.workers.gateway.access import Administrator, Anyone

router = APIRouter(prefix="/policies", tags=["policies"])

Name = Annotated[str, Path(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$")]


@router.get("")
def list_policies(_: Anyone) -> dict[str, Policy]:
    with the_line().database.read() as db:
        return db.policies.all()


@router.put("/{name}")
def put_policy(_: Administrator, name: Name, policy: Policy) -> Policy:
    with the_line().database.write() as db:
        db.policies.put(name, policy)
    return policy


@router.delete("/{name}", status_code=204)
def remove_policy(_: Administrator, name: Name) -> None:
    with the_line().database.write() as db:
        db.policies.remove(name)
