"""Searches one page. The sorter, the finder, the checker and the marks each have a say, and none decides alone."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from paraph.arrays import Floats
from paraph.finding.fields import Frame, bare_ink, ink_near, room_around
from paraph.finding.finder import Survey, survey
from paraph.finding.glance import Glance, glance_at
from paraph.finding.plain_sheets import boxes_on_a_plain_sheet
from paraph.finding.skew import skew_of
from paraph.ink.ink import Ink
from paraph.results import Box
from paraph.scans import Page

LIKELY, SURELY = 0.5, 0.9
LEAST_SCORE_IN_PRINT = 0.5  # the finder's, on a page with other writing
LEAST_SCORE_IF_TURNED = 0.7  # and on one that seems to lie another way up
# The least chance of handwriting by the checker: where the sorter sees a bare signature, and anywhere else.
LEAST_CHANCE_IF_BARE, LEAST_CHANCE = 0.03, 0.35
MOST_WORDS = 4  # in one signature
THINNEST_PAGE = 100  # times as long as it is wide
LOWEST_LINE = 0.5  # of the tallest line of ink; a lower one is an underline or an accent
TALLEST_LINE = 0.75  # of the ink's width; a taller one is a word that lies on its side


@dataclass(frozen=True, eq=False)
class Find:
    ink: Ink
    box: Box  # as a person would draw it: a stray stroke may reach beyond


def search(page: Page) -> list[Find]:
    """From the top down."""
    if max(page.grey.shape) > THINNEST_PAGE * min(page.grey.shape):
        return []
    glance = glance_at(page)
    if glance.is_bare > LIKELY and (finds := _bare(page, glance)):
        return finds
    document, plain = _upright_or_plain(survey(page, glance.overview))
    boxes = document.boxes[document.scores > LEAST_SCORE_IN_PRINT] if plain is None else plain
    ways = [partial(confirmed, page, document, boxes, has_lines=plain is None)]
    if unturned := document.unturned:  # the print's script may have misled the finder
        ways.append(partial(confirmed, page, unturned, unturned.boxes[unturned.scores > LEAST_SCORE_IF_TURNED]))
    if glance.is_close_up > LIKELY:
        is_sure = glance.is_close_up > SURELY or plain is not None
        is_a_list = _stand_under_each_other(boxes) and not unturned
        ways.insert(0 if is_sure and not is_a_list else len(ways), partial(_close_up, page, glance))
    return next((finds for way in ways if (finds := way())), [])


def confirmed(page: Page, document: Survey, boxes: Floats, has_lines: bool = True) -> list[Find]:
    """The boxes in which the cleaner leaves ink that the checker takes for handwriting."""
    frame, finds = Frame(page, document.to_page, skew_of(document) if has_lines and len(boxes) else 0), []
    for place, box in enumerate(boxes):
        lifted = ink_near(frame, box, room_around(box, np.delete(boxes, place, axis=0)))
        if lifted and lifted.chance > LEAST_CHANCE:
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
    least_chance = LEAST_CHANCE_IF_BARE if glance.is_bare > SURELY else LIKELY
    if lifted and lifted.chance > least_chance and not _is_a_list(lifted.ink):
        return [Find(lifted.ink, lifted.ink.box)]
    return []


def _close_up(page: Page, glance: Glance) -> list[Find]:
    lifted = ink_near(Frame.as_it_lies(page), _marks(page, glance))
    return [Find(lifted.ink, lifted.ink.box)] if lifted and lifted.chance > LEAST_CHANCE else []


def _marks(page: Page, glance: Glance) -> Floats:
    return glance.marks * ((page.grey.shape[1], len(page.grey) * page.pixel_height) * 2)


def _stand_under_each_other(boxes: Floats) -> bool:
    return bool((boxes[1:, 1] > boxes[:-1, 3]).any())


def _is_a_list(ink: Ink) -> bool:
    """True for signatures under each other."""
    *_, second, tallest = 0, *sorted(map(len, ink.mask.max(axis=1).tobytes().split(b"\0")))  # runs of rows with ink
    return LOWEST_LINE * tallest < second < TALLEST_LINE * ink.mask.shape[1]
