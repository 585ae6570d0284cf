"""A case's document: whose signature on it is in question, where that lies, and what the machine makes of a new box."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from paraph import steps
from paraph.common.records.cases import Case
from paraph.common.records.scans import ScanResult
from paraph.common.records.signers import KEPT_FROM
from paraph.common.stores.line import Line
from paraph.common.stores.sql.imprints import Earlier
from paraph.common.workflows.intake import fetch
from paraph.common.workflows.verdict import unless_copied
from paraph.errors import RulingError
from paraph.finding.signatures import signature_at
from paraph.household import unless_by_a_member
from paraph.ink.ink import Ink
from paraph.joint import Pairing
from paraph.results import Box, Result
from paraph.scans import Page, read_pages
from paraph.template import Template

KEPT = "This very signature is one of the references now, so its score says nothing."
SAME_SIGNATURE = 0.5  # of the smaller of two boxes, that the other must cover


def holders_of(line: Line, case: Case) -> list[str]:
    """Everyone whose signature counts, whether or not one was found for them."""
    result = case.result
    if result and result.mandate:
        return [*dict.fromkeys([*result.mandate.holders, *result.signers])]
    if result and result.signers:
        with line.database.read() as db:  # beside `signers`, the key may name a mere account
            return [name for name in result.names if name in result.signers or db.signers.get(name).is_known]
    return [case.signer] if case.signer else []


def holder_in_question(case: Case, holders: Sequence[str], chosen: str | None) -> str | None:
    """Unless one is chosen, the holder whose signature gave the document its result."""
    if chosen is not None and chosen not in holders:
        raise RulingError(f"{chosen} is not among this case's signers.")
    deciding = [match.signer for match in case.result.matches if match.box == case.result.box] if case.result else []
    return chosen or next((name for name in (*deciding, *holders) if name in holders), None)


def scan_of(line: Line, result: ScanResult) -> bytes:
    with line.database.read() as db:
        where_it_lies = db.results.job_of(result.id)
    return fetch(line, where_it_lies)


def page_of(scan: bytes, number: int) -> Page:
    with suppress(StopIteration):
        return next(read_pages(scan, number))
    raise RulingError(f"The document has no page {number}.")


def ink_in(scan: bytes, box: Box) -> Ink | None:
    """Refuses a box that is not within a page."""
    return signature_at(page_of(scan, box.page), box)


def judge_redrawn(line: Line, result: ScanResult, signer: str, template: Template, ink: Ink | None) -> Result:
    """Under the scan's policies, beside the signer's household, and with the line's knowledge of copies."""
    if ink is None:
        return steps.best_of(template, [])
    with line.database.read() as db:
        stricter_by = max((policy.stricter_by for policy in db.policies.known_among(result.policies)), default=0)
        earlier = db.imprints.earlier(signer)
    household = {member: line.templates.current(member) for member in result.members}
    works = {name: [steps.compare(theirs, ink)] for name, theirs in (household | {signer: template}).items() if theirs}
    pairing = Pairing.of({signer: template}, works, 1, stricter_by)
    judged = unless_by_a_member(pairing.result(), pairing, household, works)
    if result.copy_of and result.box and _overlap(result.box, ink.box) > SAME_SIGNATURE:
        # A box that cuts off a part of a known copy changes its imprint, and must not hide it.
        doubted = steps.in_doubt(judged, result.reason)
        return replace(doubted, copy_of=result.copy_of, copied_reference=result.copied_reference)
    return _unless_copied_from_elsewhere(judged, works[signer][0], earlier, result.id)


def _unless_copied_from_elsewhere(judged: Result, work: steps.Work, earlier: Earlier, case_id: str) -> Result:
    """A signature is no copy of itself, though its imprint is known by now, and a reviewer may have kept it."""
    own = KEPT_FROM.format(case_id)
    if (judged.copied_reference or "").startswith(own):
        return replace(judged, reason=KEPT, copy_of=None, copied_reference=None)
    samples = [(name, code) for name, code in earlier.samples if not name.startswith(own)]
    documents = [(document, code) for document, code in earlier.documents if document != case_id]
    return unless_copied(judged, work, earlier._replace(samples=samples, documents=documents))


def _overlap(one: Box, other: Box) -> float:
    width = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
    height = min(one.y + one.height, other.y + other.height) - max(one.y, other.y)
    shared = max(width, 0) * max(height, 0) if one.page == other.page else 0
    return shared / min(one.width * one.height, other.width * other.height)
