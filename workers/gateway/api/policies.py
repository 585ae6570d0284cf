"""Named policies, which a scan chooses by its metadata."""

from typing import Annotated

from fastapi import APIRouter, Path

from common.line import the_line
from common.policies import Policy
from workers.gateway.access import Administrator, Anyone

router = APIRouter(prefix="/policies", tags=["policies"])

Name = Annotated[str, Path(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$")]


@router.get("")
def list_policies(_: Anyone) -> dict[str, Policy]:
    return the_line().policies.all()


@router.put("/{name}")
def put_policy(_: Administrator, name: Name, policy: Policy) -> Policy:
    the_line().policies.put(name, policy)
    return policy


@router.delete("/{name}", status_code=204)
def remove_policy(_: Administrator, name: Name) -> None:
    the_line().policies.remove(name)
