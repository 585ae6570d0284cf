"""What a person needs to see of a case. It is made from the buckets each time, and never stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.common.records.cases import Case
from paraph.common.records.scans import ScanResult
from paraph.common.records.signers import StoredSample
from paraph.common.stores.inks import InkStore
from paraph.common.stores.line import Line
from paraph.common.workflows.examining import ink_in, judge_redrawn, page_of, scan_of
from paraph.copies import Imprint
from paraph.enrollment.reports import Status
from paraph.errors import TemplateError, UnreadableError
from paraph.explanation import comparison_picture, fitted
from paraph.finding.signatures import signature_at
from paraph.ink.ink import Ink
from paraph.results import Box, Result
from paraph.scans import Page, count_pages
from paraph.steps import REFERENCE
from paraph.template import Template

PAGE_PX, ZOOMED_PAGE_PX, INK_PX = 1400, 4000, (640, 320)


@dataclass(frozen=True)
class Signature:
    picture: bytes
    frame: tuple[float, ...]  # x, y, width and height, from the ink's centre and in units of its radius of gyration

    @classmethod
    def of(cls, ink: Ink) -> Signature:
        """In their frames, two signatures lie over each other, whatever their size and margins."""
        moments = cv2.moments(ink.mask, binaryImage=True)
        mass = max(moments["m00"], 1)
        radius = max(((moments["mu20"] + moments["mu02"]) / mass) ** 0.5, 1)
        frame = (-moments["m10"] / mass, -moments["m01"] / mass, *ink.mask.shape[::-1])
        return cls(ink_picture(ink), tuple(round(length / radius, 3) for length in frame))


@dataclass(frozen=True)
class Reference:
    sample: StoredSample
    signature: Signature
    is_original: bool  # the questioned signature is a copy of it


@dataclass
class Evidence:
    """Pictures are PNG files."""

    signer: str | None
    box: Box | None = None
    is_redrawn: bool = False
    page: Page | None = None
    pages: int = 0
    page_picture: bytes | None = None
    questioned: Signature | None = None
    comparison: bytes | None = None
    references: list[Reference] = field(default_factory=list)
    template: str | None = None  # its id
    redrawn: Result | None = None  # what the machine makes of the reviewer's box
    problem: str | None = None


def evidence_for(line: Line, case: Case, signer: str | None, drawn: Box | None, page: int | None) -> Evidence:
    """`signer` is one of the case's holders, and `drawn` a box that the reviewer drew for them."""
    result, evidence, ink = case.result, Evidence(signer), None
    if result:
        found = result.match_of(signer).box if signer else None
        evidence.box, evidence.is_redrawn = drawn or found, drawn not in (None, found)
        ink = _show_document(line, result, evidence, page)
    elif signer:
        ink = next(iter(sample_inks(line, signer, lambda sample: sample.id == case.id).values()), None)
    evidence.questioned = Signature.of(ink) if ink else None
    if signer is None:
        return evidence

    if template := _template_of(line, signer, evidence):
        evidence.template = template.id
        evidence.comparison = _comparison(template, ink) if ink else None
        if result and evidence.is_redrawn:
            evidence.redrawn = judge_redrawn(line, result, signer, template, ink)
    evidence.references = _references(line, case, signer, evidence.redrawn or result, ink)
    return evidence


def zoomed_page(line: Line, result: ScanResult, number: int) -> bytes:
    return _page_picture(page_of(scan_of(line, result), number), ZOOMED_PAGE_PX)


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
    box = evidence.box
    try:
        scan = scan_of(line, result)
        evidence.pages = count_pages(scan)
        evidence.page = page_of(scan, number or (box.page if box else 1))
    except UnreadableError as error:
        evidence.problem = str(error)
        return None
    evidence.page_picture = _page_picture(evidence.page, PAGE_PX)
    if box is None:
        return None
    return signature_at(evidence.page, box) if box.page == evidence.page.number else ink_in(scan, box)


def _page_picture(page: Page, longest_px: int) -> bytes:
    side = min(longest_px, round(max(page.grey.shape[1], len(page.grey) * page.pixel_height)))
    return png(fitted(page.grey, side, side, page.pixel_height))


def _template_of(line: Line, signer: str, evidence: Evidence) -> Template | None:
    try:
        return line.templates.current(signer)
    except TemplateError as error:
        evidence.problem = str(error)
        return None


def _comparison(template: Template, ink: Ink) -> bytes:
    """Without its empty margins, so that it is shown as large as the signature above it."""
    picture = comparison_picture(template, ink)
    x, y, width, height = cv2.boundingRect(np.any(picture < 255, axis=2).astype(np.uint8))
    return png(picture[y : y + height, x : x + width])


def _references(
    line: Line, case: Case, signer: str, judged: Result | ScanResult | None, ink: Ink | None
) -> list[Reference]:
    """All that count, the newest first. The original of a copy comes before them, even if it no longer counts."""
    with line.database.read() as db:
        samples = [sample for sample in reversed(db.samples.of(signer)) if sample.imprint and sample.id != case.id]
    original = _original(samples, judged.copied_reference, ink) if judged and judged.copy_of == REFERENCE else None
    shown = [one for one in samples if one is original] + [
        one for one in samples if one is not original and one.status == Status.USED
    ]
    specimens = InkStore(line.buckets, line.ids, signer).of(shown)
    return [
        Reference(one, Signature.of(specimens[one.id].ink), one is original) for one in shown if one.id in specimens
    ]


def _original(samples: Sequence[StoredSample], name: str | None, ink: Ink | None) -> StoredSample | None:
    """A template that was copied in knows its references by other names, so there the imprint must tell."""
    if (named := next((sample for sample in samples if sample.name == name), None)) or ink is None:
        return named
    place = Imprint.of(ink).original_among([sample.imprint or b"" for sample in samples])
    return None if place is None else samples[place]
