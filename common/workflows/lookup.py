"""Finds the template by which a signer's scans are judged now."""

from dataclasses import dataclass

from paraph.common.records.signers import Signer
from paraph.common.stores.line import Line
from paraph.common.stores.specimens import digests_of, listing_of
from paraph.common.workflows.admission import ask_to_learn
from paraph.template import Template

NO_TEMPLATE = "The signer has not enrolled. The scan is checked as soon as they do."
DISPUTED = "The signer is disputed. The scan is checked as soon as a reviewer has started them afresh."


@dataclass(frozen=True)
class NotEnrolled:
    reason: str = NO_TEMPLATE


@dataclass(frozen=True)
class StillLearning:
    """The signer has specimens, or a template, that the line has not taken in yet."""


def template_of(line: Line, signer: Signer, trusts_events: bool) -> Template | NotEnrolled | StillLearning:
    """The signer's current template, or the reason why there is none.

    Events can be lost. So unless `trusts_events` is set, it lists the signer's specimens to see whether any is new.
    """
    if signer.is_being_erased:
        return NotEnrolled()
    if signer.is_stale:
        return StillLearning()
    if signer.template and not signer.is_copied:
        stored = line.templates.exactly(signer.name, signer.template)
    else:
        stored = line.templates.current(signer.name)
    is_known = (stored.id if stored else None) == signer.template
    if not (is_known or signer.has_failed) or (not (stored and trusts_events) and _has_new_specimens(line, signer)):
        with line.database.write() as db:
            db.signers.change(signer, is_stale=True)
        ask_to_learn(line, signer.name)
        return StillLearning()
    if stored and is_known:
        return NotEnrolled(DISPUTED) if signer.is_disputed and not stored.is_disputed else stored
    return NotEnrolled(f"The signer's specimens made no template. {signer.problem}" if signer.problem else NO_TEMPLATE)


def _has_new_specimens(line: Line, signer: Signer) -> bool:
    with line.database.read() as db:
        folders, seen = db.specimen_files.folders_of(signer.name), db.specimen_files.digests(signer.name)
    return digests_of(listing_of(line.buckets, folders)) != seen
