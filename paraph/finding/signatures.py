"""Every signature in a file, be it a crop or a document of many pages."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from paraph import limits
from paraph.errors import UnreadableError
from paraph.finding.fields import box_on, ink_near, ink_within
from paraph.finding.finder import Survey, survey
from paraph.finding.kinds import Kind, chances_of_kinds
from paraph.finding.skew import skew_of
from paraph.ink.ink import Ink
from paraph.profiles import Zone
from paraph.results import Box
from paraph.scans import Page, read_pages
from paraph.sources import Source, load

MAYBE_A_DOCUMENT, SURELY_A_DOCUMENT = 0.5, 0.9
SURELY_A_SIGNATURE = 0.9  # below this score of the finder's, the cleaner must agree
THINNEST_CROP = 100  # times as long as it is wide
LARGEST_FIELD = 0.2  # of the page
SURELY_PRINT, PLAIN_PAPER = 0.1, 0.3  # chances of a bare signature. Below the second, a crop is cleaned


def locate(source: Source) -> list[Box]:
    """The signatures on every page, from the top down, in each page's own pixels.

    Raises UnreadableError where the source is no document, is damaged or is past a limit.
    """
    boxes = []
    for page in read_pages(load(source)):
        chances = chances_of_kinds(page.grey)
        if document := _as_document(page, chances):
            for place, (edges, score) in enumerate(zip(document.boxes, document.scores, strict=True)):
                if score > SURELY_A_SIGNATURE or ink_near(page, document, place, skew=0):
                    boxes.append(box_on(page, document.to_page, edges))
        elif ink := _ink_of_crop(page, chances):
            boxes.append(ink.box)
    return boxes


def signatures_in(content: bytes | Image.Image, zone: Zone | None = None) -> Iterator[Ink]:
    """Each one cleaned and upright."""
    pages = read_pages(content, zone.page if zone else None)
    inks = (ink for page in pages for ink in (_inks_in_zone(page, zone) if zone else _inks_on(page)) if ink)
    for count, ink in enumerate(inks, 1):
        limits.SIGNATURES.check(count, is_partial=True)
        yield ink


def signature_at(page: Page, box: Box) -> Ink | None:
    """The one that was found with this box, or else whatever a pen left in it."""
    if box.x + box.width > page.grey.shape[1] or box.y + box.height > len(page.grey):
        raise UnreadableError("The box reaches past the edge of the page.")
    if found := [ink for ink in _inks_on(page) if ink and ink.box == box]:
        return found[0]
    document = survey(page)
    corners = np.linalg.solve(document.to_page, [[box.x, box.x + box.width], [box.y, box.y + box.height], [1, 1]])[:2]
    return ink_within(page, document.to_page, np.append(corners.min(axis=1), corners.max(axis=1)), skew_of(document))


def _inks_on(page: Page) -> list[Ink | None]:
    chances = chances_of_kinds(page.grey)
    document = _as_document(page, chances)
    if document is None:
        return [_ink_of_crop(page, chances)]
    skew = skew_of(document) if len(document.boxes) else 0
    return [ink_near(page, document, place, skew) for place in range(len(document.boxes))]


def _inks_in_zone(page: Page, zone: Zone) -> list[Ink | None]:
    """Those that the finder sees there, or else, if the zone is one field, whatever a pen left in it."""
    document = survey(page)
    edges, skew = np.multiply(zone.edges, document.strokes.shape[::-1] * 2), skew_of(document)
    centres = (document.boxes[:, :2] + document.boxes[:, 2:]) / 2
    inside = np.flatnonzero(((edges[:2] <= centres) & (centres <= edges[2:])).all(axis=1))
    found = [ink_near(page, document, place, skew) for place in inside.tolist()]
    if any(found) or zone.width * zone.height > LARGEST_FIELD:
        return found
    return [ink_within(page, document.to_page, edges, skew)]


def _as_document(page: Page, chances: dict[Kind, float]) -> Survey | None:
    if chances[Kind.DOCUMENT] < MAYBE_A_DOCUMENT:
        return None
    document = survey(page)
    return document if len(document.boxes) or chances[Kind.DOCUMENT] > SURELY_A_DOCUMENT else None


def _ink_of_crop(page: Page, chances: dict[Kind, float]) -> Ink | None:
    height, width = page.grey.shape
    if max(height, width) > THINNEST_CROP * min(height, width):
        return None
    to_page, whole = np.diag([1, 1 / page.pixel_height, 1]), np.array([0, 0, width, height * page.pixel_height])
    ink = ink_within(page, to_page, whole) if chances[Kind.SIGNATURE] < PLAIN_PAPER else None
    if ink is None and chances[Kind.SIGNATURE] > SURELY_PRINT:  # the cleaner can take a neat hand for print
        return ink_within(page, to_page, whole, has_print=False)
    return ink
