"""From the engine's comparisons to a scan's result, under the bank's rules: joint accounts, policies and copies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from paraph import steps
from paraph.claims import doubt_about_signers, needed_of
from paraph.common.records.policies import Policy
from paraph.common.records.scans import Match, ScanResult, Upload
from paraph.common.stores.sql.imprints import Earlier
from paraph.common.workflows.intake import Comparison
from paraph.household import unless_by_a_member
from paraph.joint import Pairing
from paraph.results import Decision, Result
from paraph.steps import Work
from paraph.template import Template
from paraph.verification import zone_of

COPIED = "The signature is a copy of the one on an earlier document. Nobody signs twice alike."
MOST_IMPRINTS = 100  # of one document, for each holder
Results = Mapping[str, Sequence[Result]]  # for each enrolled holder, one for each signature
type Policies = Mapping[str, Policy | None]  # by name. None is unknown


@dataclass(frozen=True)
class Verdict:
    result: ScanResult
    imprints: dict[str, list[bytes]]  # to be remembered, by holder


def decide(
    upload: Upload,
    comparison: Comparison,
    policies: Policies,
    templates: Mapping[str, Template],
    works: Mapping[str, Sequence[Work]],
    earlier: Mapping[str, Earlier],
) -> Verdict:
    holders = comparison.holders
    enrolled = {holder: templates[holder] for holder in holders if holder in templates}
    need = upload.needed_of(len(holders)) or len(holders)
    pairing = Pairing.of(enrolled, works, need, max((one.stricter_by for one in policies.values() if one), default=0))
    results = pairing.results
    for signer, place in pairing.places.items():
        results[signer][place] = unless_copied(results[signer][place], works[signer][place], earlier[signer])

    awaits = tuple(holder for holder in holders if holder not in templates)
    household = {member: templates.get(member) for member in upload.members}
    result = unless_by_a_member(pairing.result(awaits), pairing, household, works)
    if doubt := _doubt_about(upload, len(holders), policies, result) or _unmet_claim(upload, pairing, result):
        result = steps.in_doubt(result, doubt)
    if upload.doubts:
        result = steps.in_doubt(result, " ".join([*upload.doubts, result.reason]))
    matches = [Match(signer, one.decision, one.score, one.box, one.template) for signer, one in pairing.matched.items()]
    more = {"id": comparison.result_id, "matches": tuple(matches) if upload.is_joint else (), "awaits": awaits}
    signatures, theirs = works[next(iter(enrolled))], {holder: _perhaps_by(holder, results) for holder in holders}
    imprints = {holder: [signatures[one].imprint.code for one in some] for holder, some in theirs.items() if some}
    return Verdict(ScanResult(**vars(upload), **vars(result), **more), imprints)


def unless_copied(result: Result, work: Work, earlier: Earlier) -> Result:
    """Sends a copy to review.

    The engine has checked the template's own references. This also checks all the signer's other samples, including
    retired ones, and their earlier documents.
    """
    known = [*earlier.samples, *earlier.documents]
    original = None if result.copied_reference else work.imprint.original_among([code for _, code in known])
    if original is not None and original < len(earlier.samples):
        return steps.as_copy_of_reference(result, known[original][0])
    if original is not None and not result.copy_of:
        return replace(steps.in_doubt(result, COPIED), copy_of=known[original][0])
    return result


def _perhaps_by(holder: str, results: Results) -> list[int]:
    """The indices of the signatures to remember for this holder: all but known copies and those of other holders."""
    own, places = results.get(holder), []
    for place, column in enumerate(zip(*results.values(), strict=True)):
        is_nobodys = all(result.decision is Decision.REJECT for result in column)
        is_like_own = own is not None and own[place].decision is not Decision.REJECT
        if (is_nobodys or is_like_own) and not any(result.copy_of for result in column):
            places.append(place)
    return sorted(places, key=lambda place: -(own[place].score or 0) if own else 0)[:MOST_IMPRINTS]


def _doubt_about(upload: Upload, holders: int, policies: Policies, result: Result) -> str | None:
    if unknown := [name for name, policy in policies.items() if policy is None]:
        return f"The policy {unknown[0]!r} is unknown."
    named = len(upload.signers) if upload.mandate and upload.signers else holders
    if doubt := doubt_about_signers(upload.signers, upload.need, named):
        return doubt
    for name, policy in policies.items():
        if policy and policy.always_review and result.decision is Decision.ACCEPT:
            return f"{result.reason} The policy {name!r} has a person confirm that."
    return zone_of(upload.profile)[1]


def _unmet_claim(upload: Upload, pairing: Pairing, result: Result) -> str | None:
    """A mandate chooses the holders, and the sender's own `signers` must have signed all the same."""
    if upload.mandate and upload.signers and result.decision is Decision.ACCEPT:
        signed = pairing.places.keys() & upload.signers
        if len(signed) < (needed_of(upload.need, len(upload.signers)) or 0):
            return "The mandate is met, but not by the `signers` whom the sender asked for."
    return None
