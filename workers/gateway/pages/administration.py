"""What administrators keep: accounts and tokens, policies and reasons, mandates and routing rules."""

from dataclasses import replace
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from paraph.common.records.policies import Policy
from paraph.common.records.roles import Role
from paraph.common.stores.line import the_line
from paraph.common.workflows.accounts import SHORTEST_PASSWORD
from paraph.common.workflows.mandates import mandate_of
from paraph.micr import Serial
from paraph.workers.gateway.access import Administrator
from paraph.workers.gateway.pages.paging import SHOWN, paged
from paraph.workers.gateway.pages.rendering import render

router = APIRouter(prefix="/administration")


@router.get("")
def accounts(_: Administrator, request: Request) -> Response:
    with the_line().database.read() as db:
        people, tokens = db.accounts.all(), db.tokens.all()
    page = "administration/accounts.html"
    return render(request, page, accounts=people, tokens=tokens, roles=Role, shortest=SHORTEST_PASSWORD)


@router.get("/policies")
def policies(_: Administrator, request: Request) -> Response:
    with the_line().database.read() as db:
        named, reasons = db.policies.all(), db.reasons.all()
    return render(request, "administration/policies.html", policies=named, default=Policy(), reasons=reasons)


@router.get("/mandates")
def mandates(
    _: Administrator, request: Request, starting: str = "", after: str | None = None, edit: str | None = None
) -> Response:
    with the_line().database.read() as db:
        found = db.mandates.page(starting.strip(), after, SHOWN + 1)
        edited, names, rules = mandate_of(db, edit) if edit else None, list(db.policies.all()), db.routing_rules.all()
    page = paged(request, found, lambda mandate: mandate.account, forwards="after", backwards="before")
    page = replace(page, previous=after and f"?{urlencode({'starting': starting})}")  # they are read forwards only
    return render(
        request,
        "administration/mandates.html",
        page=page,
        starting=starting,
        edited=edited,
        policies=names,
        rules=rules,
        serials=Serial,
    )
