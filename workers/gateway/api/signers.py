"""Enrolling signers, and keeping their specimens."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from common import reviewing
from common.buckets import ENROLLMENTS
from common.cases import Review
from common.keys import encode_signer
from common.line import the_line
from paraph import limits
from paraph.enrollment.learning import NOTES, Sample, build_template, read_samples
from paraph.errors import EnrollmentError, NotFoundError
from paraph.methods import DEFAULT_METHOD
from paraph.template import SampleReport, Status
from tasks.dispatch import dispatch
from workers.gateway.access import Administrator, Anyone, Clerk, Reviewer
from workers.gateway.api.parameters import FILE_BODY, FileName, Signer, file_in, key_for

router = APIRouter(tags=["signers"])

SignerInPath = Annotated[str, Path(min_length=1, max_length=1000)]
Text = Annotated[str, Query(max_length=1000)]


class Report(BaseModel):
    samples: list[SampleReport]
    warnings: list[str] = []


class SignerReport(Report):
    signer: str
    problem: str | None
    learning: bool  # new specimens are waiting to be learned


class Stored(BaseModel):
    key: str
    samples: int


class SignerPage(BaseModel):
    signers: list[str]
    next: str | None  # the next page's `after`


@router.post("/enrollments", status_code=202, openapi_extra=FILE_BODY)
async def enroll(_: Clerk, request: Request, signer: Signer, name: FileName = None) -> Stored:
    """Adds a pen file, a session, a scan or a card to the signer's specimens."""
    return await run_in_threadpool(_store, signer, key_for(signer, name), await file_in(request))


@router.post("/enrollments/check", openapi_extra=FILE_BODY)
async def check(_: Clerk, request: Request) -> Report:
    """Tells at once how well a file's samples fit each other. Nothing is stored."""
    return await run_in_threadpool(_report_on, await file_in(request))


@router.get("/signers")
def list_signers(
    _: Anyone, starting: Text = "", after: Text = "", limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> SignerPage:
    found = the_line().enrollments.signers(starting, after, limit + 1)
    return SignerPage(signers=found[:limit], next=found[limit - 1] if len(found) > limit else None)


@router.get("/signers/{signer:path}")
def get_signer(_: Anyone, signer: SignerInPath) -> SignerReport:
    is_learning, last = the_line().is_learning(signer), the_line().enrollments.last(signer)
    if not (last.digests or is_learning):
        raise NotFoundError("The line has no specimens of this signer.")
    return SignerReport(**last.model_dump(), learning=is_learning)


@router.delete("/signers", status_code=204)
def erase(user: Administrator, signer: Signer) -> None:
    """Erases the specimens in every version, the template and the history of copies. Scans and results stay."""
    the_line().erase(signer, user.name)


@router.delete("/specimens")
def retire(user: Reviewer, signer: Signer, name: Text) -> Review:
    """Takes one sample, by its name in the signer's report, out of the template."""
    return reviewing.retire(the_line(), signer, name, user.name)


def _samples_in(content: bytes) -> list[Sample]:
    samples = read_samples(content, "sample")
    limits.SAMPLES.check(len(samples))
    return samples


def _store(signer: str, key: str, content: bytes) -> Stored:
    line, count = the_line(), sum(sample.specimen is not None for sample in _samples_in(content))
    if not count:
        raise EnrollmentError("The file holds no signature.")
    line.buckets.put(ENROLLMENTS, key, content)
    line.specimens_changed(encode_signer(signer))
    dispatch(line.signers)
    return Stored(key=key, samples=count)


def _report_on(content: bytes) -> Report:
    samples = _samples_in(content)
    if not any(sample.specimen for sample in samples):
        return Report(samples=[SampleReport(sample.name, Status.BLANK, note=NOTES[Status.BLANK]) for sample in samples])
    template = build_template(samples, DEFAULT_METHOD)
    return Report(samples=list(template.samples), warnings=list(template.warnings))
