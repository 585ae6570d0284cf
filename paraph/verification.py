from collections.abc import Iterable, Mapping

from paraph import steps
from paraph.finding.signatures import signatures_in
from paraph.household import Household, unless_by_a_member
from paraph.ink.ink import Ink
from paraph.joint import Pairing
from paraph.profiles import Zone, profiles
from paraph.results import Result
from paraph.scans import cash_letter
from paraph.sources import Source, load
from paraph.template import Template


def verify(
    template: Template, scan: Source, profile: str | Zone | None = None, household: Household | None = None
) -> Result:
    """Tells whether `scan`, a crop or a whole document, is signed by the template's signer.

    `profile` says where to look: a Zone, or the name of one in the file PARAPH_PROFILES.
    `household` has the templates of other signers at the address, by name. A signature of theirs goes to review.
    Raises UnreadableError where the scan is no document, is damaged or is past a limit.
    """
    others = {name: one for name, one in (household or {}).items() if one is None or one.id != template.id}
    return verify_jointly({template.id: template}, 1, scan, profile, others)


def verify_jointly(
    holders: Mapping[str, Template | None], need: int, scan: Source, profile: str | Zone | None, household: Household
) -> Result:
    """`need` of the holders must each have signed. At least one of them has a template."""
    zone, doubt = zone_of(profile)
    enrolled, members = ({name: one for name, one in group.items() if one} for group in (holders, household))
    templates = members | enrolled
    works = {
        name: [steps.extract(templates[name], steps.overlay(templates[name], work)) for work in prepared]
        for name, prepared in steps.preprocess_for_all(templates, signatures_of(scan, zone)).items()
    }
    pairing = Pairing.of(enrolled, works, need)
    result = pairing.result(awaits=[holder for holder in holders if holder not in enrolled])
    result = unless_by_a_member(result, pairing, household, works)
    return steps.in_doubt(result, doubt) if doubt else result


def verify_inks(template: Template, inks: Iterable[Ink]) -> Result:
    works = [steps.compare(template, ink) for ink in inks]
    return steps.best_of(template, steps.classify(template, works))


def zone_of(profile: str | Zone | None) -> tuple[Zone | None, str | None]:
    """Returns the profile's zone.

    For an unknown name it returns no zone, and the reason to send the result to review.
    """
    if not isinstance(profile, str):
        return profile, None
    zone = profiles().get(profile)
    return zone, None if zone else f"The profile {profile!r} is unknown, so the whole document was searched."


def signatures_of(scan: Source, zone: Zone | None = None) -> Iterable[Ink]:
    content = load(scan)
    if isinstance(content, bytes) and cash_letter.recognises(content):
        cash_letter.check_is_single(content)
    return signatures_in(content, zone)
