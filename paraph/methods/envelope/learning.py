"""Step 6 of the paper: the pairwise learning, which chooses each window's width and the prototype."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np

from paraph.enrollment.specimens import Specimen
from paraph.errors import EnrollmentError
from paraph.methods.envelope.features import Features, deviation_of, mean_of, measure, turn_between, window_directions
from paraph.methods.envelope.foreground import Foreground, find_foreground
from paraph.methods.envelope.windows import WIDTHS_PX, Envelope
from paraph.packing import packable
from paraph.pen.smoothing import BELIEVABLE_RADIUS_MM, USUAL_RADIUS_MM, resample
from paraph.units import PX_PER_MM


@packable("envelope.prototype")
@dataclass(frozen=True, eq=False)
class Prototype:
    """Everything that the template stores. It holds no picture of a reference."""

    envelope: Envelope
    mean: Features
    deviation: Features
    radius: float
    is_true_size: bool


def learn_prototype(references: Sequence[Specimen]) -> Prototype:
    inks = _at_one_resolution([find_foreground(reference.ink) for reference in references])
    envelopes = {place: _envelope_of(*pair) for place, pair in enumerate(zip(references, inks, strict=True))}
    envelopes = {place: envelope for place, envelope in envelopes.items() if envelope.windows}
    if not envelopes:
        raise EnrollmentError("No sample has a steady stroke that could carry a window. Use the method elastic.")
    envelope = _most_distant(envelopes, inks)
    samples = [measure(envelope, ink) for ink in inks]
    mean = mean_of(samples)
    radius = float(np.median([ink.radius for ink in inks]))
    return Prototype(envelope, mean, deviation_of(samples, mean), radius, all(ink.is_true_size for ink in inks))


def _most_distant(envelopes: dict[int, Envelope], inks: Sequence[Foreground]) -> Envelope:
    """Fits each reference's envelope to each other reference, and keeps the pair whose best fit is the worst.

    That envelope allows for the most variation.
    """
    directions = {
        owner: [window_directions(envelope, ink).reshape(-1, len(WIDTHS_PX)) for ink in inks]
        for owner, envelope in envelopes.items()
    }
    pairs = [pair for pair in permutations(range(len(inks)), 2) if pair[0] in envelopes] or [(0, 0)]
    turns = {(one, other): turn_between(directions[one][one], directions[one][other]) for one, other in pairs}
    # The distance is a sum over windows. So taking each window's best width gives the result of the paper's search.
    owner, other = max(turns, key=lambda pair: turns[pair].min(axis=1).sum())
    widths = turns[owner, other].argmin(axis=1)
    return Envelope([envelopes[owner].windows[place * len(WIDTHS_PX) + width] for place, width in enumerate(widths)])


def _at_one_resolution(inks: list[Foreground]) -> list[Foreground]:
    """Scales the samples whose physical size is unknown to the median size of the others."""
    least, most = np.multiply(BELIEVABLE_RADIUS_MM, PX_PER_MM)
    known = [ink for ink in inks if ink.is_true_size and least <= ink.radius <= most]
    radius = float(np.median([ink.radius for ink in known])) if known else USUAL_RADIUS_MM * PX_PER_MM
    return [ink if ink in known else ink.resized_to(radius) for ink in inks]


def _envelope_of(reference: Specimen, ink: Foreground) -> Envelope:
    if reference.strokes is None:
        from paraph.methods.envelope.thinning import centre_lines  # scikit-image is slow to import

        cover = cv2.resize(reference.ink.mask, None, fx=ink.scale, fy=ink.scale, interpolation=cv2.INTER_AREA)
        return Envelope.around([path - ink.centre * ink.scale for path in centre_lines(cover > 127)])
    return Envelope.around([resample((stroke - ink.centre) * ink.scale) for stroke in reference.strokes])
