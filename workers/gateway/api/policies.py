"""Named policies, which a scan chooses by its metadata."""

from fastapi import APIRouter

from paraph.common.records.policies import Policy
from paraph.common.stores.line import the_line
from paraph.workers.gateway.access import Administrator, Anyone
from paraph.workers.gateway.api.parameters import GivenName

router = APIRouter(prefix="/policies", tags=["policies"])


@router.get("")
def list_policies(_: Anyone) -> dict[str, Policy]:
    with the_line().database.read() as db:
        return db.policies.all()


@router.put("/{name:path}")
def put_policy(_: Administrator, name: GivenName, policy: Policy) -> Policy:
    with the_line().database.write() as db:
        db.policies.put(name, policy)
    return policy


@router.delete("/{name:path}", status_code=204)
def remove_policy(_: Administrator, name: GivenName) -> None:
    with the_line().database.write() as db:
        db.policies.remove(name)
