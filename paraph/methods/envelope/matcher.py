"""The paper's off-line module: it lays the prototype's envelope over a scan, and measures the ink in each window."""

from collections.abc import Sequence

import numpy as np

from paraph.arrays import Floats
from paraph.enrollment.specimens import Specimen
from paraph.ink.ink import Ink
from paraph.methods.envelope.features import ASPECT, SPREAD_X, SPREAD_Y, Features, measure, standardised
from paraph.methods.envelope.foreground import Foreground, find_foreground
from paraph.methods.envelope.learning import Prototype, learn_prototype
from paraph.methods.method import Patch


class EnvelopeMatcher:
    def learn(self, references: Sequence[Specimen]) -> Prototype:
        return learn_prototype(references)

    def refresh(self, learned: Prototype) -> Prototype:
        return learned

    def fingerprint(self) -> str:
        return "envelope-1"

    def preprocess(self, ink: Ink) -> Foreground:
        return find_foreground(ink)

    def overlay(self, learned: Prototype, prepared: Foreground) -> Foreground:
        """Both are already centred and at 300 dpi. Only if either has no known physical size is the scan rescaled."""
        return prepared if learned.is_true_size and prepared.is_true_size else prepared.resized_to(learned.radius)

    def extract(self, learned: Prototype, overlaid: Foreground) -> Floats:
        """The distance of each of the seven features from the signer's mean, in standard deviations. Shape (7,)."""
        gaps = _gaps(learned, overlaid)
        if not overlaid.is_true_size:
            # Rescaling has made the spreads agree artificially, and that must not count in a forger's favour.
            gaps.overall[[SPREAD_X, SPREAD_Y]] = gaps.overall[[SPREAD_X, SPREAD_Y]].clip(max(gaps.overall[ASPECT], 1))
        return np.array([*gaps.overall, _root_mean_square(gaps.directions), _root_mean_square(gaps.densities)])

    def explain(self, learned: Prototype, ink: Ink) -> list[Patch]:
        overlaid = self.overlay(learned, self.preprocess(ink))
        gaps = _gaps(learned, overlaid)
        deviations = _root_mean_square(np.array([gaps.directions, gaps.densities]))
        sides = [window.sides for window in learned.envelope.windows]
        return [
            Patch(np.vstack([left, right[::-1]]) / overlaid.scale + overlaid.centre, deviation)
            for (left, right), deviation in zip(sides, deviations, strict=True)
        ]


def _gaps(prototype: Prototype, ink: Foreground) -> Features:
    return standardised(measure(prototype.envelope, ink), prototype.mean, prototype.deviation)


def _root_mean_square(values: Floats) -> Floats:
    return np.sqrt(np.mean(values**2, axis=0))
