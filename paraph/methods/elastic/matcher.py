from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from paraph.arrays import Floats
from paraph.enrollment.specimens import Specimen
from paraph.ink.ink import Ink
from paraph.methods.elastic.description import Descriptions, describe, fingerprint
from paraph.methods.elastic.distances import Comparison, compare, compare_each_other, features_of, usual_distances
from paraph.methods.elastic.frames import frame_axes, make_sheet
from paraph.methods.method import Patch
from paraph.packing import packable

TYPICAL_WINDOW_COST = 0.1  # of a typical signer, for the picture of a comparison with one reference


@packable("elastic.references")
@dataclass(frozen=True, eq=False)
class References:
    inks: Sequence[bytes]  # black-and-white PNGs, from which any later model can make the rest again
    model: str
    descriptions: Descriptions
    usual: Floats | None

    def decoded_inks(self) -> list[Ink]:
        masks = [cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE) for png in self.inks]
        return [Ink.from_mask(np.asarray(mask)) for mask in masks]


class ElasticMatcher:
    def learn(self, references: Sequence[Specimen]) -> References:
        return _learn([reference.ink for reference in references])

    def refresh(self, learned: References) -> References:
        if learned.model == self.fingerprint():
            return learned
        return _learn(learned.decoded_inks())

    def fingerprint(self) -> str:
        return f"elastic-{fingerprint()}"

    def preprocess(self, ink: Ink) -> Descriptions:
        return describe(ink)

    def overlay(self, learned: References, prepared: Descriptions) -> Comparison:
        return compare(prepared, learned.descriptions)

    def extract(self, learned: References, overlaid: Comparison) -> Floats:
        return features_of(overlaid, learned.usual)

    def explain(self, learned: References, ink: Ink) -> list[Patch]:
        """One patch for each cell that holds ink, or that should."""
        costs = self.overlay(learned, describe(ink)).costs["shape"].min(axis=0)
        deviations = np.sqrt(costs / (TYPICAL_WINDOW_COST if learned.usual is None else np.exp(learned.usual[0])) / 2)
        sheet = make_sheet(ink.mask)
        xs, ys = (
            np.interp(np.linspace(0, len(axis), cells + 1), range(len(axis)), axis) * ink.mask.shape[1] / sheet.shape[1]
            for axis, cells in zip(frame_axes(sheet), costs.shape[::-1], strict=True)
        )
        patches = []
        for row, column in product(*map(range, costs.shape)):
            (left, right), (top, bottom) = xs[column : column + 2], ys[row : row + 2]
            under = ink.mask[max(int(top), 0) : max(int(bottom), 0), max(int(left), 0) : max(int(right), 0)]
            if under.any() or deviations[row, column] > 1.5:
                corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
                patches.append(Patch(corners, deviations[row, column]))
        return patches


def _learn(inks: Sequence[Ink]) -> References:
    descriptions = [describe(ink) for ink in inks]
    options = [cv2.IMWRITE_PNG_BILEVEL, 1, cv2.IMWRITE_PNG_COMPRESSION, 6]
    pictures = [cv2.imencode(".png", ink.mask, options)[1].tobytes() for ink in inks]
    usual = usual_distances(compare_each_other(descriptions), range(len(inks)))
    return References(pictures, ElasticMatcher().fingerprint(), Descriptions.join(descriptions), usual)
