"""Every signature in a file, be it a crop, a photo or a document of many pages."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.finding.fields import Frame, ink_near
from paraph.finding.finder import Survey, survey
from paraph.finding.search import LEAST_CHANCE, boxes_in_print, confirmed, search
from paraph.finding.skew import skew_of
from paraph.finding.thumbnails import overview_of
from paraph.ink.ink import Ink
from paraph.profiles import Zone
from paraph.results import Box
from paraph.scans import Page, read_pages
from paraph.sources import Source, load

LARGEST_FIELD = 0.2  # of the page


def locate(source: Source) -> list[Box]:
    """The signatures on every page, from the top down, in each page's own pixels.

    Raises UnreadableError where the source is no document, is damaged or is past a limit.
    """
    return [find.box for page in read_pages(load(source)) for find in search(page)]


def signatures_in(content: bytes | Image.Image, zone: Zone | None = None) -> Iterator[Ink]:
    """Yields each signature's cleaned ink. A document's is turned upright, and a close-up's is left as it is."""
    pages = read_pages(content, zone.page if zone else None)
    inks = (ink for page in pages for ink in (_inks_in_zone(page, zone) if zone else _inks_on(page)))
    for count, ink in enumerate(inks, 1):
        limits.SIGNATURES.check(count, is_partial=True)
        yield ink


def signature_at(page: Page, box: Box) -> Ink | None:
    """Gives the signature that was found with this box, or else whatever ink a pen left in it."""
    if box.x + box.width > page.grey.shape[1] or box.y + box.height > len(page.grey):
        raise UnreadableError("The box reaches past the edge of the page.")
    if found := [find.ink for find in search(page) if box in (find.box, find.ink.box)]:
        return found[0]
    document = survey(page, overview_of(page.grey))
    corners = np.linalg.solve(document.to_page, [[box.x, box.x + box.width], [box.y, box.y + box.height], [1, 1]])[:2]
    return _ink_within(page, document, np.append(corners.min(axis=1), corners.max(axis=1)), least_chance=0)


def _inks_on(page: Page) -> list[Ink]:
    return [find.ink for find in search(page)]


def _inks_in_zone(page: Page, zone: Zone) -> list[Ink]:
    """Gives the signatures that the finder sees in the zone. Failing that, a small zone gives any handwriting in it."""
    document = survey(page, overview_of(page.grey))
    edges = np.multiply(zone.edges, document.strokes.shape[::-1] * 2)
    boxes = boxes_in_print(document)
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    is_inside = ((edges[:2] <= centres) & (centres <= edges[2:])).all(axis=1)
    finds = confirmed(page, document, boxes, is_wanted=is_inside)
    if finds or zone.width * zone.height > LARGEST_FIELD:
        return [find.ink for find in finds]
    ink = _ink_within(page, document, edges, least_chance=LEAST_CHANCE)
    return [ink] if ink else []


def _ink_within(page: Page, document: Survey, edges: Floats, least_chance: float) -> Ink | None:
    """Nothing outside the edges counts."""
    lifted = ink_near(Frame(page, document.to_page, skew_of(document)), edges, room=0)
    return lifted.ink if lifted and lifted.chance >= least_chance else None
