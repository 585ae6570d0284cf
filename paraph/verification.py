from collections.abc import Iterable

from paraph import steps
from paraph.finding.signatures import signatures_in
from paraph.ink.ink import Ink
from paraph.profiles import Zone, profiles
from paraph.results import Result
from paraph.scans import cash_letter
from paraph.sources import Source, load
from paraph.template import Template


def verify(template: Template, scan: Source, profile: str | Zone | None = None) -> Result:
    """Tells whether `scan`, a crop or a whole document, is signed by the template's signer.

    `profile` says where to look: a Zone, or the name of one in the file PARAPH_PROFILES.
    Raises UnreadableError where the scan is no document, is damaged or is past a limit.
    """
    zone, doubt = zone_of(profile)
    result = verify_inks(template, signatures_of(scan, zone))
    return steps.in_doubt(result, doubt) if doubt else result


def verify_inks(template: Template, inks: Iterable[Ink]) -> Result:
    works = [steps.extract(template, steps.overlay(template, steps.preprocess(template, ink))) for ink in inks]
    return steps.best_of(template, steps.classify(template, works))


def zone_of(profile: str | Zone | None) -> tuple[Zone | None, str | None]:
    """The zone, and for a name that is unknown the reason to doubt the result."""
    if not isinstance(profile, str):
        return profile, None
    zone = profiles().get(profile)
    return zone, None if zone else f"The profile {profile!r} is unknown, so the whole document was searched."


def signatures_of(scan: Source, zone: Zone | None = None) -> Iterable[Ink]:
    content = load(scan)
    if isinstance(content, bytes) and cash_letter.recognises(content):
        cash_letter.check_is_single(content)
    return signatures_in(content, zone)
