"""A first glance at a picture: is it one signature and nothing else, a close-up with other marks, or a document?"""

from dataclasses import dataclass
from enum import Enum

from paraph.arrays import Floats, Pixels
from paraph.finding.thumbnails import overview_of, sorter_picture
from paraph.networks import chances_of, network
from paraph.scans import Page


class Kind(Enum):
    """What a picture shows, in the order of the sorter's outputs."""

    BARE = 0  # one signature on plain paper
    FIELD = 1  # a close-up with lines, a frame or print in it
    DOCUMENT = 2


@dataclass(frozen=True, eq=False)
class Glance:
    overview: Pixels  # the page, halved until it is nearly as small as the finder wants it
    marks: Floats  # the left, top, right and bottom of all that is dark, in shares of the page's sides
    is_bare: float  # a chance
    is_close_up: float  # the chance that it is no document


def glance_at(page: Page) -> Glance:
    overview = overview_of(page.grey)
    picture, marks = sorter_picture(overview)
    [[logits]] = network("sorter").run(None, {"input": picture[None, None]})
    bare, field, _ = chances_of(logits).tolist()
    return Glance(overview, marks, bare, bare + field)
