"""The capture pad, and the signers that it enrols."""

from fastapi import APIRouter, Request, Response

from paraph.common.records.keys import SignerId
from paraph.common.records.roles import Role
from paraph.common.stores.line import the_line
from paraph.common.workflows.evidence import ink_picture, sample_inks
from paraph.workers.gateway.access import Anyone, Clerk
from paraph.workers.gateway.api.signers import get_signer, list_signers
from paraph.workers.gateway.pages.rendering import render

router = APIRouter()


@router.get("/capture")
def capture(_: Clerk, request: Request, signer: str = "") -> Response:
    return render(request, "capture.html", signer=signer)


@router.get("/signers")
def signers(user: Anyone, request: Request, starting: str = "", after: str = "") -> Response:
    return render(request, "signers.html", page=list_signers(user, starting, after), starting=starting)


@router.get("/signer")
def one_signer(user: Anyone, request: Request, signer: SignerId) -> Response:
    report = get_signer(user, signer)
    # A clerk has no need to see a signature, and could learn to forge it.
    inks = sample_inks(the_line(), signer, lambda _: user.role is not Role.CLERK)
    pictures = {name: ink_picture(ink) for name, ink in inks.items()}
    return render(request, "signer.html", report=report, pictures=pictures)
