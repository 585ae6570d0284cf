"""The five global and two local features, and a signature's distance from the signer's mean in each of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.arrays import Floats
from paraph.methods.envelope.foreground import Foreground
from paraph.methods.envelope.windows import Envelope
from paraph.packing import packable

# A few references give a poor standard deviation, and a single one gives none. So each variance is shrunk towards that
# of a typical signer, which has the weight of this many references.
TYPICAL_WEIGHT = 4
ASPECT, OUTSIDE, SLANT, SPREAD_X, SPREAD_Y = range(5)
TYPICAL_OVERALL = np.array([0.13, 0.03, 0.13, 0.08, 0.11])
TYPICAL_DIRECTION = np.radians(12)
TYPICAL_DENSITY = 0.03
FURTHEST = 6.0  # distances are capped at this many standard deviations, so that one stray window cannot decide


@packable("envelope.features")
@dataclass(frozen=True, eq=False)
class Features:
    overall: Floats  # shape (5,): log aspect ratio, share outside the deviation rectangle, slant, log spread in x and y
    directions: Floats  # shape (windows,), in radians; NaN for a window without ink
    densities: Floats  # shape (windows,): each window's share of the ink


def measure(envelope: Envelope, ink: Foreground) -> Features:
    spread_x, spread_y = spread = ink.spread
    outside = ink.weights @ (np.abs(ink.places) > spread).any(axis=1)
    slant = _direction(ink.directions.sum(keepdims=True))[0]
    overall = np.array([np.log(spread_x / spread_y), outside, slant, np.log(spread_x), np.log(spread_y)])
    return Features(overall, window_directions(envelope, ink), envelope.totals(ink.places, ink.weights))


def window_directions(envelope: Envelope, ink: Foreground) -> Floats:
    """The circular mean of each window's directional probability density."""
    return _direction(envelope.totals(ink.places, ink.directions))


def turn_between(first: Floats, second: Floats) -> Floats:
    """The angle between undirected lines, so 179° and 1° are 2° apart. A window without ink gets the maximum, 90°."""
    return np.nan_to_num(np.abs((first - second + np.pi / 2) % np.pi - np.pi / 2), nan=np.pi / 2)


def mean_of(samples: Sequence[Features]) -> Features:
    overall = np.mean([sample.overall for sample in samples], axis=0)
    overall[SLANT] = _circular_mean(np.array([[sample.overall[SLANT]] for sample in samples]))[0]
    directions = _circular_mean(np.array([sample.directions for sample in samples]))
    return Features(overall, directions, np.mean([sample.densities for sample in samples], axis=0))


def deviation_of(samples: Sequence[Features], mean: Features) -> Features:
    gaps, count = [_gaps(sample, mean) for sample in samples], len(samples)

    def blended(values: list[Floats], typical: Floats | float) -> Floats:
        variance = (np.square(values).sum(axis=0) + TYPICAL_WEIGHT * typical**2) / (count - 1 + TYPICAL_WEIGHT)
        return np.asarray(np.sqrt(variance * (1 + 1 / count)))  # the factor allows for the error of the mean itself

    return Features(
        blended([gap.overall for gap in gaps], TYPICAL_OVERALL),
        blended([gap.directions for gap in gaps], TYPICAL_DIRECTION),
        blended([gap.densities for gap in gaps], TYPICAL_DENSITY),
    )


def standardised(sample: Features, mean: Features, deviation: Features) -> Features:
    """The absolute z-score of each value, capped at FURTHEST."""
    gap = _gaps(sample, mean)
    return Features(
        np.minimum(gap.overall / deviation.overall, FURTHEST),
        np.minimum(gap.directions / deviation.directions, FURTHEST),
        np.minimum(gap.densities / deviation.densities, FURTHEST),
    )


def _gaps(sample: Features, mean: Features) -> Features:
    overall = np.abs(sample.overall - mean.overall)
    overall[SLANT] = turn_between(sample.overall[SLANT], mean.overall[SLANT])
    return Features(overall, turn_between(sample.directions, mean.directions), abs(sample.densities - mean.densities))


def _direction(doubled: Floats) -> Floats:
    return np.where(doubled == 0, np.nan, np.angle(doubled) / 2)


def _circular_mean(directions: Floats) -> Floats:
    return _direction(np.nansum(np.exp(2j * directions), axis=0))
