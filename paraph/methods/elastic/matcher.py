"""The method's steps, and what it stores about a signer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from paraph.arrays import Floats
from paraph.enrollment.specimens import Specimen
from paraph.ink.ink import Ink
from paraph.methods.elastic.bearings import moments_of
from paraph.methods.elastic.comparison import Case, Comparison, compare, slid
from paraph.methods.elastic.description import FIRST, MEMBERS, Descriptions, fingerprint, outline_of
from paraph.methods.elastic.outline import Outline
from paraph.methods.elastic.pairwise import EachOther
from paraph.methods.elastic.panel import features_of
from paraph.methods.elastic.patches import patches_along
from paraph.methods.elastic.sheet import cover_of
from paraph.methods.elastic.verdict import judge
from paraph.methods.method import Patch
from paraph.packing import packable


@packable("elastic.references")
@dataclass(frozen=True, eq=False)
class References:
    inks: Sequence[bytes]  # PNGs, from which any later model can make the rest again
    model: str
    descriptions: Sequence[Descriptions]  # one for each member
    usual: Sequence[Floats]  # for each member (references, windows), from the pairwise learning
    moments: Floats | None = None  # of the references' common angle. Earlier models had none

    def decoded_inks(self) -> list[Ink]:
        covers = [cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE) for png in self.inks]
        return [Ink.from_mask(np.asarray(cover)) for cover in covers]


class ElasticMatcher:
    def learn(self, references: Sequence[Specimen]) -> References:
        inks = [reference.ink for reference in references]
        return _learn(inks, [_png_of(ink) for ink in inks])

    def refresh(self, learned: References) -> References:
        if learned.model == self.fingerprint():
            return learned
        return _learn(learned.decoded_inks(), learned.inks)

    def fingerprint(self) -> str:
        return f"elastic-{fingerprint()}"

    def preprocess(self, ink: Ink) -> Outline:
        return outline_of(ink)

    def overlay(self, learned: References, prepared: Outline) -> Comparison:
        assert learned.moments is not None
        return compare(prepared, learned.descriptions[0], learned.moments, near=learned.usual[0].mean(dtype=float))

    def extract(self, learned: References, overlaid: Comparison) -> Floats:
        return features_of(_cases(learned, overlaid))

    def explain(self, learned: References, ink: Ink) -> list[Patch]:
        cases = _cases(learned, self.overlay(learned, outline_of(ink)))
        return patches_along(ink, [judge(case).shares for case in cases])


def _cases(learned: References, first: Comparison) -> Iterator[Case]:
    """The first member has chosen the angle. The others look at the signature only when they are asked."""
    for member, references, usual in zip(MEMBERS, learned.descriptions, learned.usual, strict=True):
        yield Case(member, first if member == FIRST else slid(first.outline, references, member), references, usual)


def _learn(inks: Sequence[Ink], pngs: Sequence[bytes]) -> References:
    each_other = EachOther([outline_of(ink) for ink in inks])
    descriptions = [pairs.descriptions for pairs in each_other.members]
    usual = [pairs.usual_costs(range(len(inks))) for pairs in each_other.members]
    moments = np.mean([moments_of(outline) for outline in each_other.outlines], axis=0)
    return References(pngs, ElasticMatcher().fingerprint(), descriptions, usual, moments)


def _png_of(ink: Ink) -> bytes:
    cover = cover_of(ink)
    options = [cv2.IMWRITE_PNG_BILEVEL, int(cover is ink.mask), cv2.IMWRITE_PNG_COMPRESSION, 6]
    return cv2.imencode(".png", cover, options)[1].tobytes()
