"""From a reviewer's decision to its record: the box is checked, compared again, and kept where they ask for that."""

from dataclasses import replace

from paraph.common.records.cases import Review, Ruling
from paraph.common.records.scans import ScanResult
from paraph.common.stores.line import Line
from paraph.common.workflows import reviewing
from paraph.common.workflows.examining import holder_in_question, holders_of, ink_in, judge_redrawn, scan_of
from paraph.enrollment.specimens import Specimen
from paraph.errors import ConflictError, RulingError
from paraph.ink.ink import Ink
from paraph.results import Result

NOT_TO_KEEP = "Only an accepted signature on a signer's document can become a reference."


def decide_case(line: Line, case_id: str, ruling: Ruling, keeps: bool) -> Review:
    """The object store is needed only for a box that was redrawn, or a signature that `keeps` asks for."""
    with line.database.read() as db:
        if earlier := db.reviews.made_by_request(case_id, ruling):
            return earlier
    case = reviewing.find_case(line, case_id)
    holders = holders_of(line, case)
    signer = holder_in_question(case, holders, ruling.signer)
    if keeps and not (ruling.decision == "accept" and case.result and signer):
        raise ConflictError(NOT_TO_KEEP)
    if case.result is None:
        if ruling.box:
            raise RulingError("A specimen has no document on which to draw a box.")
        return reviewing.decide(line, case_id, ruling)

    found = case.result.match_of(signer).box if signer else None
    box, is_redrawn = ruling.box or found, ruling.box not in (None, found)
    if is_redrawn and ruling.signer is None and len(holders) > 1:
        signer = None  # the box may be any holder's
    ink = ink_in(scan_of(line, case.result), box) if box and (is_redrawn or keeps) else None
    if is_redrawn and signer:
        ruling = replace(ruling, redrawn=_redrawn(line, case.result, ruling, signer, ink))
    if not keeps:
        return reviewing.decide(line, case_id, ruling)
    if signer is None:
        raise RulingError("The document has several signers. Say with `signer` whose signature this is.")
    if ink is None:
        raise RulingError("There is no signature in the box. Draw one around it first.")
    return reviewing.decide_and_keep(line, case_id, ruling, signer, Specimen(ink))


def _redrawn(line: Line, result: ScanResult, ruling: Ruling, signer: str, ink: Ink | None) -> Result | None:
    """By the template that the reviewer's screen used, so that the record has the score that they saw."""
    if ruling.seen is None:
        template = line.templates.current(signer)
    elif ruling.seen.template is None:
        return None
    elif (template := line.templates.exactly(signer, ruling.seen.template)) is None:
        raise ConflictError(reviewing.OTHER_REFERENCES)
    return judge_redrawn(line, result, signer, template, ink) if template else None
