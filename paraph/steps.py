"""The four steps of a verification. The library calls them in a row, and the line as a chain of tasks."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from paraph.calibration.scorer import shipped_scorer
from paraph.calibration.thresholds import thresholds_for
from paraph.copies import Imprint
from paraph.ink.ink import Ink
from paraph.ink.quality import flaw_of
from paraph.methods import method_named
from paraph.packing import packable
from paraph.results import Box, Decision, Result
from paraph.template import Template

packable("box")(Box)

REFERENCE = "reference"
DISPUTED = "The signer's references are not all by one hand, so a match proves nothing. Start the signer afresh."
POOR = "The signature cannot be judged with confidence, because {}."
REASONS = {
    Decision.ACCEPT: "The signature matches the references.",
    Decision.REVIEW: "The signature is like the references, but not enough to be sure.",
    Decision.REJECT: "The signature differs from the references more than this signer does.",
}


@packable("work")
@dataclass(frozen=True, eq=False)
class Work:
    """One signature on its way through the steps, against one template."""

    box: Box
    imprint: Imprint
    model: str
    value: Any
    flaw: str | None = None  # the capture's `Flaw`, if it has one


Works = Mapping[str, Sequence[Work]]  # for each signer, one for each signature


def preprocess(template: Template, ink: Ink) -> Work:
    matcher = method_named(template.method).matcher
    return Work(ink.box, Imprint.of(ink), matcher.fingerprint(), matcher.preprocess(ink), flaw_of(ink))


def preprocess_for_all(templates: Mapping[str, Template], inks: Iterable[Ink]) -> Works:
    """This step knows nothing of the signer, so templates of one method share it."""
    by_method = {template.method: template for template in templates.values()}
    prepared = [{method: preprocess(template, ink) for method, template in by_method.items()} for ink in inks]
    return {signer: [one[template.method] for one in prepared] for signer, template in templates.items()}


def fits(template: Template, work: Work) -> bool:
    """False if a process with other models began this work."""
    return work.model == method_named(template.method).matcher.fingerprint()


def overlay(template: Template, work: Work) -> Work:
    return replace(work, value=method_named(template.method).matcher.overlay(template.learned, work.value))


def extract(template: Template, work: Work) -> Work:
    return replace(work, value=method_named(template.method).matcher.extract(template.learned, work.value))


def compare(template: Template, ink: Ink) -> Work:
    """The three steps before `classify`, in a row."""
    return extract(template, overlay(template, preprocess(template, ink)))


def classify(template: Template, works: Sequence[Work], stricter_by: float = 0) -> list[Result]:
    """A result for each of a document's signatures.

    Each of n signatures had a chance of one in n to be the signer's, so its likelihood ratio is divided by n. More
    tries then give a forger no more accepts.
    """
    if not works:
        return []
    scorer = shipped_scorer(template.method)
    scores = scorer.score(np.array([work.value for work in works]), template.references, template.from_tablet)
    thresholds = thresholds_for(template.method, template.references, template.from_tablet)
    thresholds = replace(thresholds, accept=max(thresholds.accept + stricter_by, thresholds.reject))
    results = []
    for work, alone in zip(works, scores, strict=True):
        score, model = round(float(alone) - math.log10(len(works)), 4), f"{work.model}/{scorer.fingerprint}"
        decision = thresholds.decide(score, is_doubtful=template.is_disputed)
        reason = _why_review(template, work) if decision is Decision.REVIEW else REASONS[decision]
        result = Result(decision, reason, score, work.box, template.method, template.id, model, thresholds, len(works))
        if (original := work.imprint.original_among(template.imprints)) is not None:
            result = as_copy_of_reference(result, template.imprint_names[original] if template.imprint_names else None)
        results.append(result)
    return results


def _why_review(template: Template, work: Work) -> str:
    if template.is_disputed:
        return DISPUTED
    flaws = [f"{side} {flaw}" for side, flaw in (("it is", work.flaw), ("the references are", template.flaw)) if flaw]
    return POOR.format(", and ".join(flaws)) if flaws else REASONS[Decision.REVIEW]


def best_of(template: Template, results: Iterable[Result]) -> Result:
    unsigned = Result(Decision.UNSIGNED, "No signature was found.", method=template.method, template=template.id)
    return max(results, key=lambda result: result.score or 0, default=unsigned)


def in_doubt(result: Result, reason: str) -> Result:
    """Changes a result to `review` for this reason, and keeps its score."""
    return replace(result, decision=Decision.REVIEW, reason=reason)


def as_copy_of_reference(result: Result, name: str | None) -> Result:
    original = f"the reference {name}" if name else "one of the references"
    reason = f"The signature is a copy of {original}. Nobody signs twice alike."
    return replace(in_doubt(result, reason), copy_of=REFERENCE, copied_reference=name)
