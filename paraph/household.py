"""People at one address sign each other's envelopes by mistake, and their signatures share a surname."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from paraph import steps
from paraph.joint import Pairing
from paraph.results import Decision, Result
from paraph.template import Template

type Household = Mapping[str, Template | None]  # by name, with None for a member who has not enrolled

CLEAR_LEAD = 1  # an accepted signature must be ten times likelier the signer's than a member's


def unless_by_a_member(result: Result, pairing: Pairing, household: Household, works: steps.Works) -> Result:
    """Hands the result to a person where one of the household may have signed in the signer's place."""
    likely = [
        (theirs.score or 0, member)
        for member, template in household.items()
        if template
        for theirs in _rivals(steps.classify(template, works[member]), pairing, result)
    ]
    if likely:
        _, member = max(likely)
        reason = f"The document seems to be signed by {member}, of the same household."
        return replace(steps.in_doubt(result, reason), signed_by=member)
    unknown = ", ".join(member for member, template in household.items() if template is None)
    if unknown and result.decision is Decision.ACCEPT:
        return steps.in_doubt(result, f"{result.reason} But not all of the household have enrolled: {unknown}.")
    return result


def _rivals(members_results: list[Result], pairing: Pairing, result: Result) -> Iterator[Result]:
    """A member may well sign as a witness, so further signatures count only where the signer's own is missing."""
    taken = {place: pairing.results[holder][place] for holder, place in pairing.places.items()}
    for place, theirs in enumerate(members_results):
        own = taken.get(place, result if result.decision is Decision.REJECT else None)
        if own is None or theirs.decision is Decision.REJECT:
            continue
        to_beat = (own.score or 0) - (CLEAR_LEAD if own.decision is Decision.ACCEPT else 0)
        if theirs.decision is Decision.ACCEPT or (theirs.score or 0) > to_beat:
            yield theirs
