"""From the engine's comparisons to a scan's result, under the bank's rules: joint accounts, policies and copies."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from paraph import steps
from paraph.common.records.policies import Policy
from paraph.common.records.scans import Match, ScanResult, Upload
from paraph.common.stores.sql.imprints import Earlier
from paraph.common.workflows.intake import Comparison
from paraph.joint import STANDING, pair_up
from paraph.results import Decision, Result
from paraph.steps import Work
from paraph.template import Template
from paraph.verification import zone_of

COPIED = "The signature is a copy of the one on an earlier document. Nobody signs twice alike."
ONE_HAND = "One of the signatures also matches another of the signers, so one person may have signed for both."
NAMED_TWICE = "The metadata `signers` names someone twice, and one person cannot count as two."
MOST_IMPRINTS = 100  # of one document, for each holder
Results = Mapping[str, Sequence[Result]]  # for each enrolled holder, one for each signature


@dataclass(frozen=True)
class Verdict:
    result: ScanResult
    imprints: dict[str, list[bytes]]  # to be remembered, by holder


def decide(
    upload: Upload,
    comparison: Comparison,
    policy: Policy | None,
    templates: Mapping[str, Template],
    works: Mapping[str, Sequence[Work]],
    earlier: Mapping[str, Earlier],
) -> Verdict:
    holders, enrolled = comparison.holders, list(templates)
    need = upload.needed_of(len(holders)) or len(holders)
    # Each signer more who would do is one more chance for a forger.
    stricter_by = (policy.stricter_by if policy else 0) + math.log10(max(len(enrolled) / need, 1))
    results = {signer: steps.classify(templates[signer], works[signer], stricter_by) for signer in enrolled}
    places = {enrolled[row]: column for row, column in pair_up(list(results.values()), need)}
    for signer, place in places.items():
        results[signer][place] = _unless_copied(results[signer][place], works[signer][place], earlier[signer])
    matched = {signer: results[signer][place] for signer, place in places.items()}

    awaits = tuple(holder for holder in holders if holder not in templates)
    result = _jointly(matched, need, awaits) if matched else steps.best_of(templates[enrolled[0]], [])
    if result.decision is Decision.ACCEPT and _may_be_one_hand(results, places):
        result = steps.in_doubt(result, ONE_HAND)
    if doubt := _doubt_about(upload, len(holders), policy, result):
        result = steps.in_doubt(result, doubt)
    matches = [Match(signer, one.decision, one.score, one.box, one.template) for signer, one in matched.items()]
    more = {"id": comparison.result_id, "matches": tuple(matches) if upload.signers else (), "awaits": awaits}
    signatures, theirs = works[enrolled[0]], {holder: _perhaps_by(holder, results) for holder in holders}
    imprints = {holder: [signatures[one].imprint.code for one in some] for holder, some in theirs.items() if some}
    return Verdict(ScanResult(**vars(upload), **vars(result), **more), imprints)


def _unless_copied(result: Result, work: Work, earlier: Earlier) -> Result:
    """The template knows its own references. These are all the signer's samples, retired ones too, and documents."""
    known = [*earlier.samples, *earlier.documents]
    original = None if result.copied_reference else work.imprint.original_among([code for _, code in known])
    if original is not None and original < len(earlier.samples):
        return steps.as_copy_of_reference(result, known[original][0])
    if original is not None and not result.copy_of:
        return replace(steps.in_doubt(result, COPIED), copy_of=known[original][0])
    return result


def _perhaps_by(holder: str, results: Results) -> list[int]:
    """The places of all the document's signatures, but for known copies and those that are plainly another holder's."""
    own, places = results.get(holder), []
    for place, column in enumerate(zip(*results.values(), strict=True)):
        is_nobodys = all(result.decision is Decision.REJECT for result in column)
        is_like_own = own is not None and own[place].decision is not Decision.REJECT
        if (is_nobodys or is_like_own) and not any(result.copy_of for result in column):
            places.append(place)
    return sorted(places, key=lambda place: -(own[place].score or 0) if own else 0)[:MOST_IMPRINTS]


def _may_be_one_hand(results: Results, places: Mapping[str, int]) -> bool:
    """Over 0, a signature is likelier that signer's than a forger's."""
    return any((results[signer][places[other]].score or 0) > 0 for signer, other in permutations(places, 2))


def _jointly(matched: Mapping[str, Result], need: int, awaits: Sequence[str]) -> Result:
    """The weakest of the needed signatures decides."""
    result = min(matched.values(), key=lambda one: (STANDING[one.decision], not one.copy_of, one.score))
    if len(matched) < need:
        reason = f"{need} signers must sign, and the document has {len(matched)} of that many signatures."
        result = replace(result, decision=Decision.REJECT, reason=reason)
    if awaits and result.decision is Decision.REJECT:
        return steps.in_doubt(result, f"{result.reason} Some of the named signers have not enrolled.")
    return result


def _doubt_about(upload: Upload, holders: int, policy: Policy | None, result: Result) -> str | None:
    if upload.policy and policy is None:
        return f"The policy {upload.policy!r} is unknown."
    if len(set(upload.signers)) < len(upload.signers):
        return NAMED_TWICE
    if upload.needed_of(holders) is None:
        return f"The metadata `need` is {upload.need!r}, and must be any, all or a number up to {holders}."
    if policy and policy.always_review and result.decision is Decision.ACCEPT:
        return f"{result.reason} The policy {upload.policy!r} has a person confirm that."
    return zone_of(upload.profile)[1]
