"""Searches one page. The sorter, the finder, the checker and the marks each have a say, and none decides alone."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from paraph.arrays import Floats
from paraph.finding.cheques import boxes_on_a_cheque, is_a_cheque
from paraph.finding.fields import Frame, bare_ink, ink_near, room_around
from paraph.finding.finder import Survey, survey
from paraph.finding.glance import Glance, glance_at
from paraph.finding.lists import MOST_WORDS, is_a_list
from paraph.finding.plain_sheets import boxes_on_a_plain_sheet, lone_mark_on, repeated_lines_on
from paraph.finding.skew import skew_of
from paraph.ink.ink import Ink
from paraph.results import Box
from paraph.scans import Page

PERHAPS, LIKELY, SURELY = 0.3, 0.5, 0.9
# The finder's least score on a page with other writing, and on a page that seems to lie another way up.
LEAST_SCORE_IN_PRINT, LEAST_SCORE_IF_TURNED = 0.5, 0.7
# The checker's least probability of handwriting. It is lowest where the sorter or a cheque's layout expects some.
LEAST_CHANCE_IF_EXPECTED, LEAST_CHANCE, LEAST_CHANCE_IN_PRINT = 0.05, 0.3, 0.65
# The surer the sorter is of a bare signature, the less the checker need be.
LEAST_CHANCE_IF_BARE = {PERHAPS: LIKELY, LIKELY: LEAST_CHANCE, 0.85: 0.2, SURELY: LEAST_CHANCE_IF_EXPECTED}
# Beside several sure signatures, a doubtful box is mostly the name that was filled in at the head of the card.
FEWEST_ON_A_CARD, LEAST_SCORE_ON_A_CARD = 3, 0.7
THINNEST_PAGE = 100  # times as long as it is wide


@dataclass(frozen=True, eq=False)
class Find:
    ink: Ink
    box: Box  # as a person would draw it: a stray stroke may reach beyond


def search(page: Page) -> list[Find]:
    """Gives the page's signatures from the top down. The cheap ways come first, and each falls back on the next."""
    if max(page.grey.shape) > THINNEST_PAGE * min(page.grey.shape):
        return []
    glance = glance_at(page)
    bare = _bare(page, glance) if glance.is_bare > PERHAPS else []
    if bare and not is_a_list(bare[0].ink):
        return bare
    if glance.is_close_up > SURELY and (finds := _close_up(page, glance)) and not is_a_list(finds[0].ink):
        return finds
    finds = _surveyed(page, glance)
    # What looked like a list was one name after all, if the sorter is sure of that and the finder sees no list either.
    return bare if bare and glance.is_bare > SURELY and len(finds) < 2 else finds


def _surveyed(page: Page, glance: Glance) -> list[Find]:
    document, plain = _upright_or_plain(survey(page, glance.overview))
    boxes = boxes_in_print(document, glance.is_bare > LIKELY) if plain is None else plain
    ways = [partial(confirmed, page, document, boxes, is_printed=plain is None)]
    if unturned := document.unturned:  # the print's script may have misled the finder
        ways.append(partial(confirmed, page, unturned, unturned.boxes[unturned.scores > LEAST_SCORE_IF_TURNED]))
    if document.is_ruled:
        ways.append(partial(confirmed, page, document, lone_mark_on(document)))
    if glance.is_close_up > LIKELY:
        ways.append(partial(_close_up, page, glance))
    return next((finds for way in ways if (finds := way())), [])


def boxes_in_print(document: Survey, seemed_bare: bool = False) -> Floats:
    if seemed_bare:  # the sorter saw one thing, and the checker no handwriting, so the finder must be sure
        return document.boxes[document.scores > SURELY]
    if is_a_cheque(document):
        return boxes_on_a_cheque(document, LEAST_SCORE_IN_PRINT)
    is_a_card = np.count_nonzero(document.scores > SURELY) >= FEWEST_ON_A_CARD
    return document.boxes[document.scores > (LEAST_SCORE_ON_A_CARD if is_a_card else LEAST_SCORE_IN_PRINT)]


def confirmed(
    page: Page, document: Survey, boxes: Floats, is_printed: bool = True, is_wanted: Floats | None = None
) -> list[Find]:
    """Keeps the boxes in which the cleaner leaves ink that the checker takes for handwriting.

    Boxes that are not wanted only keep their neighbours from reaching into them.
    """
    frame, finds = Frame(page, document.to_page, skew_of(document) if is_printed and len(boxes) else 0), []
    in_print = LEAST_CHANCE_IF_EXPECTED if is_a_cheque(document) else LEAST_CHANCE_IN_PRINT
    least_chance = in_print if is_printed else LEAST_CHANCE
    for place in range(len(boxes)) if is_wanted is None else np.flatnonzero(is_wanted).tolist():
        box = boxes[place]
        lifted = ink_near(frame, box, room_around(box, np.delete(boxes, place, axis=0)))
        if lifted and lifted.chance > least_chance:
            finds.append(Find(lifted.ink, frame.box(box)))
    return finds


def _upright_or_plain(document: Survey) -> tuple[Survey, Floats | None]:
    """Chooses the survey to trust, and gives its boxes too if the page is a plain sheet.

    A plain sheet is rather taken as it lies: turned on its side, one signature's words would look like a short list.
    """
    plain = boxes_on_a_plain_sheet(document)
    if plain is None:
        return document, None if is_a_cheque(document) else repeated_lines_on(document)
    if not document.unturned or len(plain) > MOST_WORDS:
        return document, plain
    as_it_lies = boxes_on_a_plain_sheet(document.unturned)
    return (document, plain) if as_it_lies is None else (document.unturned, as_it_lies)


def _bare(page: Page, glance: Glance) -> list[Find]:
    """Takes all that is dark as the signature, if it is handwriting. Most crops go this short way."""
    lifted = bare_ink(Frame.as_it_lies(page), _marks(page, glance))
    least_chance = np.interp(glance.is_bare, list(LEAST_CHANCE_IF_BARE), list(LEAST_CHANCE_IF_BARE.values()))
    return [Find(lifted.ink, lifted.ink.box)] if lifted and lifted.chance > least_chance else []


def _close_up(page: Page, glance: Glance) -> list[Find]:
    lifted = ink_near(Frame.as_it_lies(page), _marks(page, glance))
    return [Find(lifted.ink, lifted.ink.box)] if lifted and lifted.chance > LIKELY else []


def _marks(page: Page, glance: Glance) -> Floats:
    return glance.marks * ((page.grey.shape[1], len(page.grey) * page.pixel_height) * 2)
