"""Searches one page. The sorter, the finder, the checker and the marks each have a say, and none decides alone."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from paraph.arrays import Floats
from paraph.finding.fields import Frame, bare_ink, ink_near, room_around
from paraph.finding.finder import Survey, survey
from paraph.finding.glance import Glance, glance_at
from paraph.finding.lists import MOST_WORDS, is_a_list
from paraph.finding.plain_sheets import boxes_on_a_plain_sheet
from paraph.finding.skew import skew_of
from paraph.ink.ink import Ink
from paraph.results import Box
from paraph.scans import Page

PERHAPS, LIKELY, SURELY = 0.3, 0.5, 0.9
LEAST_SCORE_IN_PRINT = 0.5  # the finder's, on a page with other writing
LEAST_SCORE_IF_TURNED = 0.7  # and on one that seems to lie another way up
# The least chance of handwriting by the checker. It is lowest where a sure sorter or a cheque's layout speaks for it.
LEAST_CHANCE_IF_EXPECTED, LEAST_CHANCE, LEAST_CHANCE_IN_PRINT = 0.05, 0.3, 0.65
CHEQUE_SHAPE = 1.9  # times as wide as it is high
THINNEST_PAGE = 100  # times as long as it is wide


@dataclass(frozen=True, eq=False)
class Find:
    ink: Ink
    box: Box  # as a person would draw it: a stray stroke may reach beyond


def search(page: Page) -> list[Find]:
    """From the top down."""
    if max(page.grey.shape) > THINNEST_PAGE * min(page.grey.shape):
        return []
    glance = glance_at(page)
    if glance.is_bare > PERHAPS and (finds := _bare(page, glance)):
        return finds
    if glance.is_close_up > SURELY and (finds := _close_up(page, glance)) and not is_a_list(finds[0].ink):
        return finds
    return _surveyed(page, glance)


def _surveyed(page: Page, glance: Glance) -> list[Find]:
    document, plain = _upright_or_plain(survey(page, glance.overview))
    boxes = document.boxes[document.scores > LEAST_SCORE_IN_PRINT] if plain is None else plain
    ways = [partial(confirmed, page, document, boxes, is_printed=plain is None)]
    if unturned := document.unturned:  # the print's script may have misled the finder
        ways.append(partial(confirmed, page, unturned, unturned.boxes[unturned.scores > LEAST_SCORE_IF_TURNED]))
    if glance.is_close_up > LIKELY:
        is_alone = plain is not None and not _stand_under_each_other(plain)
        ways.insert(0 if is_alone else len(ways), partial(_close_up, page, glance))
    return next((finds for way in ways if (finds := way())), [])


def confirmed(page: Page, document: Survey, boxes: Floats, is_printed: bool = True) -> list[Find]:
    """The boxes in which the cleaner leaves ink that the checker takes for handwriting."""
    frame, finds = Frame(page, document.to_page, skew_of(document) if is_printed and len(boxes) else 0), []
    is_a_cheque = document.strokes.shape[1] > CHEQUE_SHAPE * len(document.strokes)
    least_chance = (
        LEAST_CHANCE if not is_printed else LEAST_CHANCE_IF_EXPECTED if is_a_cheque else LEAST_CHANCE_IN_PRINT
    )
    for place, box in enumerate(boxes):
        lifted = ink_near(frame, box, room_around(box, np.delete(boxes, place, axis=0)))
        if lifted and lifted.chance > least_chance:
            finds.append(Find(lifted.ink, frame.box(box)))
    return finds


def _upright_or_plain(document: Survey) -> tuple[Survey, Floats | None]:
    """With its boxes, if it is a plain sheet. On its side, one signature's words would look like a short list."""
    plain = boxes_on_a_plain_sheet(document)
    if not document.unturned or plain is None or len(plain) > MOST_WORDS:
        return document, plain
    as_it_lies = boxes_on_a_plain_sheet(document.unturned)
    return (document, plain) if as_it_lies is None else (document.unturned, as_it_lies)


def _bare(page: Page, glance: Glance) -> list[Find]:
    """The short way, for most crops: everything that is dark, if the checker and its shape bear the sorter out."""
    lifted = bare_ink(Frame.as_it_lies(page), _marks(page, glance))
    least_chance = LEAST_CHANCE_IF_EXPECTED if glance.is_bare > SURELY else LIKELY
    if lifted and lifted.chance > least_chance and not is_a_list(lifted.ink):
        return [Find(lifted.ink, lifted.ink.box)]
    return []


def _close_up(page: Page, glance: Glance) -> list[Find]:
    lifted = ink_near(Frame.as_it_lies(page), _marks(page, glance))
    return [Find(lifted.ink, lifted.ink.box)] if lifted and lifted.chance > LIKELY else []


def _marks(page: Page, glance: Glance) -> Floats:
    return glance.marks * ((page.grey.shape[1], len(page.grey) * page.pixel_height) * 2)


def _stand_under_each_other(boxes: Floats) -> bool:
    return bool((boxes[1:, 1] > boxes[:-1, 3]).any())
