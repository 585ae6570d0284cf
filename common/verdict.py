"""From the engine's comparisons to a scan's result, under the bank's rules: joint accounts, policies and copies."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from common.line import Line
from common.policies import Policy
from common.records import Match, ScanResult, Upload
from paraph import steps
from paraph.joint import STANDING, pair_up
from paraph.results import Decision, Result
from paraph.steps import Work
from paraph.template import Template
from paraph.verification import zone_of

COPIED = "The signature is a copy of the one on an earlier document. Nobody signs twice alike."


def decide(
    line: Line, upload: Upload, scan_id: str, templates: Mapping[str, Template], works: Mapping[str, Sequence[Work]]
) -> ScanResult:
    policy = line.policies.get(upload.policy) if upload.policy else Policy()
    signers, need = list(templates), upload.needed or len(upload.claimed)
    # Each signer more who would do is one more chance for a forger.
    stricter_by = (policy.stricter_by if policy else 0) + math.log10(max(len(signers) / need, 1))
    results = [steps.classify(templates[signer], works[signer], stricter_by) for signer in signers]
    matched = {}
    for row, column in pair_up(results, need):
        signer = signers[row]
        matched[signer] = _unless_copied(line, signer, scan_id, works[signer][column], results[row][column])

    awaits = tuple(signer for signer in upload.signers if signer not in templates)
    result = _jointly(matched, need, awaits) if matched else steps.best_of(templates[signers[0]], [])
    if doubt := _doubt_about(upload, policy, result):
        result = steps.in_doubt(result, doubt)
    matches = [Match(signer, one.decision, one.score, one.box, one.template) for signer, one in matched.items()]
    return ScanResult(
        id=scan_id, **vars(upload), **vars(result), matches=tuple(matches) if upload.signers else (), awaits=awaits
    )


def _unless_copied(line: Line, signer: str, scan_id: str, work: Work, result: Result) -> Result:
    original = None if result.copy_of else line.history.original_of(signer, scan_id, work.imprint)
    return replace(steps.in_doubt(result, COPIED), copy_of=original) if original else result


def _jointly(matched: Mapping[str, Result], need: int, awaits: Sequence[str]) -> Result:
    """The weakest of the needed signatures decides."""
    result = min(matched.values(), key=lambda one: (STANDING[one.decision], not one.copy_of, one.score))
    if len(matched) < need:
        reason = f"{need} signers must sign, and the document has {len(matched)} of that many signatures."
        result = replace(result, decision=Decision.REJECT, reason=reason)
    if awaits and result.decision is Decision.REJECT:
        return steps.in_doubt(result, f"{result.reason} Some of the named signers have not enrolled.")
    return result


def _doubt_about(upload: Upload, policy: Policy | None, result: Result) -> str | None:
    if policy is None:
        return f"The policy {upload.policy!r} is unknown."
    if upload.needed is None:
        return f"The metadata `need` is {upload.need!r}, and must be any, all or a number up to {len(upload.claimed)}."
    if policy.always_review and result.decision is Decision.ACCEPT:
        return f"{result.reason} The policy {upload.policy!r} has a person confirm that."
    return zone_of(upload.profile)[1]
