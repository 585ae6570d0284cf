"""What a person needs to see of a case. It is made from the buckets each time, and never stored."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import cv2

from paraph.arrays import Pixels
from paraph.common.records.cases import Case
from paraph.common.records.scans import ScanResult
from paraph.common.records.signers import StoredSample
from paraph.common.stores.inks import InkStore
from paraph.common.stores.line import Line
from paraph.common.workflows.intake import fetch
from paraph.enrollment.reports import Status
from paraph.errors import NotFoundError, TemplateError, UnreadableError
from paraph.explanation import comparison_picture, fitted
from paraph.finding.signatures import signature_at
from paraph.ink.ink import Ink
from paraph.results import Box, Result
from paraph.scans import Page, count_pages, read_pages
from paraph.template import Template
from paraph.verification import verify_inks

PAGE_PX, INK_PX = (1400, 1400), (640, 320)
SHOWN_REFERENCES = 6


@dataclass
class Evidence:
    """Pictures are PNG files."""

    signer: str | None
    page: Page | None = None
    pages: int = 0
    page_picture: bytes | None = None
    box: Box | None = None
    questioned: bytes | None = None
    comparison: bytes | None = None
    references: list[bytes] = field(default_factory=list)
    redrawn: Result | None = None  # what the machine makes of a box that the reviewer drew
    problem: str | None = None


def evidence_for(line: Line, case: Case, page: int | None = None, box: Box | None = None, match: int = -1) -> Evidence:
    """`box` is one that the reviewer drew, and `match` one signer of a joint account."""
    signer, found = signer_and_box(case, match)
    evidence, ink, template = Evidence(signer, box=box or found), None, None
    try:
        if case.result:
            ink = _show_document(line, case.result, evidence, page)
        elif case.sample and signer:
            ink = next(iter(sample_inks(line, signer, lambda sample: sample.id == case.id).values()), None)
        template = line.templates.current(signer) if signer else None
    except (UnreadableError, TemplateError) as error:
        evidence.problem = str(error)
    if ink:
        evidence.questioned = ink_picture(ink)
    if template and signer:
        evidence.references = _reference_pictures(line, signer, template)
        evidence.comparison = png(comparison_picture(template, ink)) if ink else None
        evidence.redrawn = verify_inks(template, [ink] if ink else []) if box else None
    return evidence


def signer_and_box(case: Case, match: int = -1) -> tuple[str | None, Box | None]:
    if case.result is None:
        return case.signer, None
    if matches := case.result.matches:
        chosen = matches[min(match, len(matches) - 1)]
        return chosen.signer, chosen.box
    return next(iter(case.result.signers), case.signer), case.result.box


def questioned_ink(line: Line, result: ScanResult, box: Box | None) -> Ink:
    ink = signature_at(_page(_scan_of(line, result), box.page), box) if box else None
    if ink is None:
        raise UnreadableError("There is no signature in the box. Draw one around it first.")
    return ink


def sample_inks(line: Line, signer: str, is_wanted: Callable[[StoredSample], bool]) -> dict[str, Ink]:
    """By the sample's name, oldest first."""
    with line.database.read() as db:
        wanted = list(filter(is_wanted, db.samples.of(signer)))
    specimens = InkStore(line.buckets, line.ids, signer).of(wanted)
    return {sample.name: specimens[sample.id].ink for sample in wanted if sample.id in specimens}


def ink_picture(ink: Ink) -> bytes:
    return png(fitted(~ink.mask, *INK_PX))


def png(picture: Pixels) -> bytes:
    return cv2.imencode(".png", picture[..., ::-1] if picture.ndim == 3 else picture)[1].tobytes()


def _show_document(line: Line, result: ScanResult, evidence: Evidence, number: int | None) -> Ink | None:
    content, box = _scan_of(line, result), evidence.box
    evidence.pages = count_pages(content)
    evidence.page = page = _page(content, number or (box.page if box else 1))
    evidence.page_picture = png(fitted(page.grey, *PAGE_PX, page.pixel_height))
    return signature_at(page if page.number == box.page else _page(content, box.page), box) if box else None


def _scan_of(line: Line, result: ScanResult) -> bytes:
    with line.database.read() as db:
        where_it_lies = db.results.job_of(result.id)
    return fetch(line, where_it_lies)


def _page(content: bytes, number: int) -> Page:
    with suppress(StopIteration):
        return next(read_pages(content, number))
    raise NotFoundError(f"The document has no page {number}.")


def _reference_pictures(line: Line, signer: str, template: Template) -> list[bytes]:
    inks = template.inks() or list(sample_inks(line, signer, lambda sample: sample.status == Status.USED).values())
    return [ink_picture(ink) for ink in inks[-SHOWN_REFERENCES:]]
