"""The capture pad, and the signers that it enrols."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from paraph import limits
from paraph.common.records.keys import SignerId
from paraph.common.records.roles import Role
from paraph.common.stores.line import the_line
from paraph.common.workflows.evidence import ink_picture, sample_inks
from paraph.common.workflows.listing import report_on
from paraph.workers.gateway.access import Anyone, Clerk
from paraph.workers.gateway.pages.paging import SHOWN, paged
from paraph.workers.gateway.pages.rendering import render

router = APIRouter()

NEAR_SHOWN = 10


@router.get("/capture")
def capture(_: Clerk, request: Request, signer: str = "") -> Response:
    return render(request, "capture.html", signer=signer, most_bytes=limits.BYTES.most)


@router.get("/signers")
def signers(
    _: Anyone,
    request: Request,
    search: Annotated[str, Query(max_length=200)] = "",
    after: str = "",
    before: str | None = None,
) -> Response:
    with the_line().database.read() as db:
        found = db.signers.search(search, after if before is None else before, SHOWN + 1, backwards=before is not None)
        near = db.signers.near(search, NEAR_SHOWN) if search.strip() and not found else []
    page = paged(request, found, str, forwards="after", backwards="before")
    return render(request, "signers.html", page=page, search=search, near=near)


@router.get("/signer")
def one_signer(user: Anyone, request: Request, signer: SignerId) -> Response:
    line = the_line()
    report = report_on(line, signer)
    with line.database.read() as db:
        samples = [sample for sample in db.samples.of(signer) if sample.is_present]
    # A clerk has no need to see a signature, and could learn to forge it.
    inks = sample_inks(line, signer, lambda _: user.role is not Role.CLERK)
    pictures = {name: ink_picture(ink) for name, ink in inks.items()}
    return render(request, "signer.html", report=report, samples=samples, pictures=pictures)
