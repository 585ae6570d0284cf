"""Cuts the signatures out of a card, for a clerk to look at before any of them counts. Nothing is stored."""

import base64

import cv2
from pydantic import BaseModel

from paraph import limits
from paraph.enrollment.cutouts import Cutout
from paraph.enrollment.specimen_files import read_specimens
from paraph.enrollment.specimens import Specimen
from paraph.errors import UnreadableError
from paraph.explanation import fitted
from paraph.finding.search import search
from paraph.finding.signatures import signature_at
from paraph.results import Box
from paraph.scans import Page, is_scan, read_pages
from paraph.sources import load

PAGE_PX = (1200, 1200)
PAGES_ALWAYS_SHOWN = 10  # later ones only if a signature was found on them


class CardPage(BaseModel):
    number: int
    width: int
    height: int
    pixel_height: float
    jpeg: str  # in Base64, and scaled to fit a screen


class Piece(BaseModel):
    box: Box | None  # None in a pen file, which has no pages
    cutout: Cutout


class Card(BaseModel):
    pages: list[CardPage] = []
    pieces: list[Piece] = []


def cut_up(content: bytes, name: str) -> Card:
    if not is_scan(load(content)):
        specimens = filter(None, read_specimens(content))
        return Card(pieces=[Piece(box=None, cutout=Cutout.of(specimen, name)) for specimen in specimens])
    card = Card()
    for page in read_pages(content):
        finds = search(page)
        card.pieces += [Piece(box=find.box, cutout=Cutout.of(Specimen(find.ink), name)) for find in finds]
        limits.SAMPLES.check(len(card.pieces), is_partial=True)
        if finds or page.number <= PAGES_ALWAYS_SHOWN:
            card.pages.append(_shown(page))
    return card


def cut_out(content: bytes, name: str, box: Box) -> Card:
    """The one piece in a box that the clerk drew."""
    page = next(read_pages(content, box.page), None)
    ink = signature_at(page, box) if page else None
    if ink is None:
        raise UnreadableError("There is no signature in that box.")
    return Card(pieces=[Piece(box=box, cutout=Cutout.of(Specimen(ink), name))])


def _shown(page: Page) -> CardPage:
    _, jpeg = cv2.imencode(".jpg", fitted(page.grey, *PAGE_PX, page.pixel_height), [cv2.IMWRITE_JPEG_QUALITY, 80])
    height, width = page.grey.shape
    coded = base64.b64encode(jpeg.tobytes()).decode()
    return CardPage(number=page.number, width=width, height=height, pixel_height=page.pixel_height, jpeg=coded)
