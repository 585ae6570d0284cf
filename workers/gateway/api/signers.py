"""Enrolling signers, and keeping their samples."""

import hashlib
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request
from pydantic import BaseModel, Field

from paraph import limits
from paraph.common.records.cases import Review
from paraph.common.records.keys import SignerId, composed, in_key
from paraph.common.stores.buckets import ENROLLMENTS
from paraph.common.stores.line import the_line
from paraph.common.workflows import cards, erasing, reviewing
from paraph.common.workflows.admission import specimens_changed
from paraph.common.workflows.enrolling.waiting import TOGETHER
from paraph.common.workflows.listing import SignerReport, report_on
from paraph.enrollment.learning import Sample, build_template, read_samples, report_on_empty
from paraph.enrollment.reports import SampleReport
from paraph.errors import EnrollmentError
from paraph.methods import DEFAULT_METHOD
from paraph.results import Box
from paraph.tasks.dispatch import dispatch
from paraph.workers.gateway.access import Administrator, Anyone, Clerk, Reviewer
from paraph.workers.gateway.api.parameters import BOX_PATTERN, FILE_BODY, FileName, Signer, new_key
from paraph.workers.gateway.api.uploads import with_whole_upload

router = APIRouter(tags=["signers"])

SignerInPath = Annotated[SignerId, Path(min_length=1, max_length=1000)]
Text = Annotated[str, Query(max_length=1200)]
Together = Annotated[
    str | None,
    Query(
        pattern=r"^[A-Za-z0-9-]{1,40}:[1-9][0-9]{0,3}$", description="NAME:COUNT, the same for files of one enrolment."
    ),
]


class Report(BaseModel):
    samples: list[SampleReport]
    warnings: list[str] = []
    disputed: bool = False  # no one hand made most of the samples


class Stored(BaseModel):
    key: str
    samples: int
    file: str  # the SHA-256 by which to ask what became of them


class SignerPage(BaseModel):
    signers: list[str]
    next: str | None  # the next page's `after`


class Choice(BaseModel, extra="forbid"):
    samples: Annotated[list[str], Field(max_length=1000)]  # by their names in the signer's report


@router.post("/enrollments", status_code=202, openapi_extra=FILE_BODY)
async def enroll(
    _: Clerk, request: Request, signer: Signer, name: FileName = None, together: Together = None
) -> Stored:
    """Adds a pen file, a session, a scan or a card to the signer's specimens."""
    return await with_whole_upload(request, lambda content: _store(signer, new_key(signer, name), content, together))


@router.post("/enrollments/check", openapi_extra=FILE_BODY)
async def check(_: Clerk, request: Request) -> Report:
    """Tells at once how well a file's samples fit each other. Nothing is stored."""
    return await with_whole_upload(request, _check)


@router.post("/enrollments/cut", openapi_extra=FILE_BODY)
async def cut(
    _: Clerk,
    request: Request,
    name: Annotated[str, Query(max_length=255, description="The file's, for the signer's page.")] = "card",
    box: Annotated[
        str | None, Query(pattern=BOX_PATTERN, description="PAGE,X,Y,WIDTH,HEIGHT of the one to cut.")
    ] = None,
) -> cards.Card:
    """Gives the signatures on a card as cutouts, which can be enrolled in a session. Nothing is stored."""
    if box:
        chosen = Box(*map(int, box.split(",")))
        return await with_whole_upload(request, lambda content: cards.cut_out(content, name, chosen))
    return await with_whole_upload(request, lambda content: cards.cut_up(content, name))


@router.get("/enrollments")
def outcome(_: Anyone, signer: Signer, file: Annotated[str, Query(pattern=r"^[0-9a-f]{64}$")]) -> SignerReport:
    """What became of one file's samples, once `learning` is false."""
    return report_on(the_line(), signer, file)


@router.get("/signers")
def list_signers(
    _: Anyone,
    starting: Text = "",
    search: Annotated[str, Query(max_length=200, description="Parts of a name, whatever the case and accents.")] = "",
    near: Annotated[
        str, Query(max_length=200, description="A name that may be mistyped. The likeliest come first.")
    ] = "",
    after: Text = "",
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> SignerPage:
    """Give one of `starting`, `search` and `near` at most."""
    with the_line().database.read() as db:
        if near:
            found = db.signers.near(composed(near), limit)
        elif search:
            found = db.signers.search(search, after, limit + 1)
        else:
            found = db.signers.names(composed(starting), after, limit + 1)
    return SignerPage(signers=found[:limit], next=found[limit - 1] if len(found) > limit else None)


@router.get("/signers/{signer:path}")
def get_signer(_: Anyone, signer: SignerInPath) -> SignerReport:
    return report_on(the_line(), signer)


@router.delete("/signers", status_code=204)
def erase(user: Administrator, signer: Signer) -> None:
    """Erases the specimens in every version, the template and the imprints. Scans and results stay."""
    erasing.erase(the_line(), signer, user.name)


@router.delete("/specimens")
def retire(user: Reviewer, signer: Signer, name: Text) -> Review:
    """Takes one sample, by its name in the signer's report, out of the template."""
    return reviewing.rule_on_sample(the_line(), signer, name, "reject", user.name)


@router.put("/specimens")
def admit(user: Reviewer, signer: Signer, name: Text) -> Review:
    """Makes one sample a reference, though it was held, left out or retired."""
    return reviewing.rule_on_sample(the_line(), signer, name, "accept", user.name)


@router.put("/references", status_code=204)
def start_afresh(user: Reviewer, signer: Signer, choice: Choice) -> None:
    """Makes these samples the only references, and ends a dispute. With none, the next enrolment is a first one."""
    reviewing.start_afresh(the_line(), signer, choice.samples, user.name)


def _samples_in(content: bytes) -> list[Sample]:
    samples = read_samples(content, "sample")
    limits.SAMPLES.check(len(samples))
    return samples


def _store(signer: str, key: str, content: bytes, together: str | None) -> Stored:
    line, count = the_line(), sum(sample.specimen is not None for sample in _samples_in(content))
    if not count:
        raise EnrollmentError("The file holds no signature.")
    digest = hashlib.sha256(content).hexdigest()
    if together or line.buckets.sha256_of(ENROLLMENTS, key) != digest:  # else it is being sent again
        line.buckets.put(ENROLLMENTS, key, content, {TOGETHER: together} if together else {})
    specimens_changed(line, in_key(signer))
    dispatch(line.learning_jobs)
    return Stored(key=key, samples=count, file=digest)


def _check(content: bytes) -> Report:
    samples = _samples_in(content)
    if not any(sample.specimen for sample in samples):
        return Report(samples=list(map(report_on_empty, samples)))
    template = build_template(samples, DEFAULT_METHOD)
    return Report(samples=list(template.samples), warnings=list(template.warnings), disputed=template.is_disputed)
