"""Who may sign for each account, and how each routing number's cheques are printed."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request
from pydantic import BaseModel, Field

from paraph.common.records.listings import PAGE
from paraph.common.records.mandates import Changes, Mandate, Tiers
from paraph.common.stores.line import the_line
from paraph.common.workflows.mandates import mandate_of, mandates_in, put_mandates, remove_mandates, set_rule
from paraph.micr import MOST_SERIAL_DIGITS, ROUTING_PATTERN, Rule, Serial
from paraph.workers.gateway.access import Administrator, Reviewer
from paraph.workers.gateway.api.parameters import FILE_BODY
from paraph.workers.gateway.api.uploads import with_whole_upload

router = APIRouter(tags=["mandates"])

AccountName = Annotated[str, Path(max_length=200, pattern=r"\S", description="ACCOUNT or ROUTING-ACCOUNT.")]
Routing = Annotated[str, Path(pattern=ROUTING_PATTERN)]
DryRun = Annotated[bool, Query(description="Only say what would change.")]


class MandatePage(BaseModel):
    mandates: list[Mandate]
    next: str | None  # the next page's `after`; null on the last page


class Terms(BaseModel, extra="forbid"):
    tiers: Tiers


class RoutingRule(BaseModel, extra="forbid"):
    serial: Serial
    digits: Annotated[int | None, Field(ge=1, le=MOST_SERIAL_DIGITS, description="Where no space sets it off.")] = None


@router.get("/mandates")
def list_mandates(
    _: Reviewer, starting: str = "", after: str | None = None, limit: Annotated[int, Query(ge=1, le=PAGE)] = PAGE
) -> MandatePage:
    with the_line().database.read() as db:
        page = db.mandates.page(starting, after, limit + 1)
    return MandatePage(mandates=page[:limit], next=page[limit - 1].account if len(page) > limit else None)


@router.post("/mandates", openapi_extra=FILE_BODY)
async def import_mandates(_: Administrator, request: Request, dry_run: DryRun = False) -> Changes:
    """From CSV, all or nothing. The accounts that it names get its tiers in place of theirs."""
    return await with_whole_upload(request, lambda content: put_mandates(the_line(), mandates_in(content), dry_run))


@router.get("/mandates/{account:path}")
def get_mandate(_: Reviewer, account: AccountName) -> Mandate:
    with the_line().database.read() as db:
        return mandate_of(db, account)


@router.put("/mandates/{account:path}")
def put_mandate(_: Administrator, account: AccountName, terms: Terms, dry_run: DryRun = False) -> Changes:
    return put_mandates(the_line(), [Mandate(account=account.strip(), tiers=terms.tiers)], dry_run)


@router.delete("/mandates/{account:path}", status_code=204)
def remove_mandate(_: Administrator, account: AccountName) -> None:
    remove_mandates(the_line(), [account])


@router.get("/routings")
def list_rules(_: Reviewer) -> dict[str, Rule]:
    with the_line().database.read() as db:
        return db.routing_rules.all()


@router.put("/routings/{routing}")
def put_rule(_: Administrator, routing: Routing, rule: RoutingRule) -> Rule:
    """Where a cheque's number stands when it shares a field with the account."""
    set_rule(the_line(), routing, found := Rule(**vars(rule)))
    return found


@router.delete("/routings/{routing}", status_code=204)
def remove_rule(_: Administrator, routing: Routing) -> None:
    set_rule(the_line(), routing, None)
