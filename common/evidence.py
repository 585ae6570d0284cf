"""What a person needs to see of a case. It is made from the buckets each time, so no picture is ever stored."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import cv2

from common.cases import Case
from common.enrollments import sample_name, specimens_among
from common.intake import fetch
from common.learning import samples_in
from common.line import Line
from common.records import ScanResult
from paraph.arrays import Pixels
from paraph.errors import NotFoundError, TemplateError, UnreadableError
from paraph.explanation import comparison_picture, fitted
from paraph.finding.signatures import signature_at
from paraph.ink.ink import Ink
from paraph.methods.elastic.matcher import References
from paraph.results import Box, Result
from paraph.scans import Page, count_pages, read_pages
from paraph.template import Status, Template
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
            ink = specimen_inks(line, signer, [case.sample.name]).get(case.sample.name)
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
    return next(iter(case.result.claimed), None), case.result.box


def questioned_ink(line: Line, result: ScanResult, box: Box | None) -> Ink:
    ink = signature_at(_page(fetch(line, result), box.page), box) if box else None
    if ink is None:
        raise UnreadableError("There is no signature in the box. Draw one around it first.")
    return ink


def specimen_inks(line: Line, signer: str, names: Sequence[str]) -> dict[str, Ink]:
    entries = specimens_among(line.enrollments.listing(line.enrollments.last(signer)))
    wanted = [entry for entry in entries if any(name.startswith(sample_name(entry)) for name in names)]
    samples = [sample for entry in wanted for sample in samples_in(line, entry)]
    return {sample.name: sample.specimen.ink for sample in samples if sample.specimen and sample.name in names}


def ink_picture(ink: Ink) -> bytes:
    return png(fitted(~ink.mask, *INK_PX))


def png(picture: Pixels) -> bytes:
    return cv2.imencode(".png", picture[..., ::-1] if picture.ndim == 3 else picture)[1].tobytes()


def _show_document(line: Line, result: ScanResult, evidence: Evidence, number: int | None) -> Ink | None:
    content, box = fetch(line, result), evidence.box
    evidence.pages = count_pages(content)
    evidence.page = page = _page(content, number or (box.page if box else 1))
    evidence.page_picture = png(fitted(page.grey, *PAGE_PX, page.pixel_height))
    return signature_at(page if page.number == box.page else _page(content, box.page), box) if box else None


def _page(content: bytes, number: int) -> Page:
    with suppress(StopIteration):
        return next(read_pages(content, number))
    raise NotFoundError(f"The document has no page {number}.")


def _reference_pictures(line: Line, signer: str, template: Template) -> list[bytes]:
    if isinstance(template.learned, References):
        return [ink_picture(ink) for ink in template.learned.decoded_inks()[-SHOWN_REFERENCES:]]
    used = [sample.name for sample in template.samples if sample.status == Status.USED][-SHOWN_REFERENCES:]
    return [ink_picture(ink) for ink in specimen_inks(line, signer, used).values()]
