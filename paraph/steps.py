"""The four steps of a verification. The library calls them in a row, and the line as a chain of tasks."""

from dataclasses import dataclass
from typing import Any

from paraph.arrays import Floats
from paraph.calibration.scorer import shipped_scorer
from paraph.calibration.thresholds import thresholds_for
from paraph.ink.ink import Ink
from paraph.ink.lifting import lift_ink
from paraph.methods import method_named
from paraph.packing import packable
from paraph.results import Box, Decision, Result
from paraph.scans import read_scan
from paraph.sources import Source, load
from paraph.template import Template

packable("box")(Box)

DISPUTED = "The signer's references are not all by one hand, so a match proves nothing. Enrol the signer again."
REASONS = {
    Decision.ACCEPT: "The signature matches the references.",
    Decision.REVIEW: "The signature is like the references, but not enough to be sure.",
    Decision.REJECT: "The signature differs from the references more than this signer does.",
}


@packable("work")
@dataclass(frozen=True, eq=False)
class Work:
    """A signature on its way through the steps."""

    box: Box
    model: str
    value: Any


def find_signature(source: Source) -> Ink | None:
    return lift_ink(read_scan(load(source)))


def preprocess(template: Template, source: Source) -> Work | None:
    """None where the scan is unsigned."""
    ink = find_signature(source)
    if ink is None:
        return None
    matcher = method_named(template.method).matcher
    return Work(ink.box, matcher.fingerprint(), matcher.preprocess(ink))


def unsigned(template: Template) -> Result:
    return Result(Decision.UNSIGNED, "No signature was found.", method=template.method, template=template.id)


def fits(template: Template, work: Work) -> bool:
    """False for work that a process with other models began."""
    return work.model == method_named(template.method).matcher.fingerprint()


def overlay(template: Template, work: Work) -> Work:
    return Work(work.box, work.model, method_named(template.method).matcher.overlay(template.learned, work.value))


def extract(template: Template, work: Work) -> Work:
    return Work(work.box, work.model, method_named(template.method).matcher.extract(template.learned, work.value))


def classify(template: Template, work: Work) -> Result:
    features: Floats = work.value
    scorer = shipped_scorer(template.method)
    score = round(float(scorer.score(features[None], template.references, template.from_tablet)[0]), 4)
    thresholds = thresholds_for(template.method, template.references, template.from_tablet)
    decision = thresholds.decide(score, is_doubtful=template.is_disputed)
    reason = DISPUTED if template.is_disputed and decision is Decision.REVIEW else REASONS[decision]
    model = f"{work.model}/{scorer.fingerprint}"
    return Result(decision, reason, score, work.box, template.method, template.id, model, thresholds)
