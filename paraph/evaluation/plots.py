"""The report's charts, as coordinates in a square of 100 with y growing downward."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from paraph.arrays import Floats
from paraph.evaluation.outcomes import Outcome
from paraph.evaluation.rates import error_curve
from paraph.evaluation.table import UNSCORED
from paraph.evaluation.trials import Kind

DET_PERCENTS = (0.1, 0.5, 2, 5, 10, 20, 40)
DET_RANGE = (0.0005, 0.5)
SCORE_RANGE = (-8, 6)
BINS = 42


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    x_ticks: dict[str, float]
    y_ticks: dict[str, float]
    lines: dict[str, str]  # each line's SVG `points`, by its label


def det_chart(outcome: Outcome) -> Chart:
    """The DET curves, on normal-deviate axes. There, normally distributed scores give straight lines."""
    lines = {}
    for name in outcome.by_set:
        in_set = outcome.table.set_names == name
        genuine, forged = (outcome.scores[in_set & (outcome.table.kinds == k)] for k in (Kind.GENUINE, Kind.SKILLED))
        if len(genuine) and len(forged):
            curve = np.array(error_curve(genuine, forged))
            lines[name] = _points(*_det_place(curve[:, (curve <= DET_RANGE[1]).all(axis=0)]))
    ticks = {f"{percent:g}": float(_det_place(np.array(percent / 100))) for percent in DET_PERCENTS}
    return Chart("DET curves", "skilled forgeries accepted, %", "genuine not accepted, %", ticks, ticks, lines)


def score_chart(outcome: Outcome) -> Chart:
    shares = {}
    for kind in Kind:
        scores = outcome.scores[(outcome.table.kinds == kind) & (outcome.scores > UNSCORED)]
        if len(scores):
            shares[kind.name.lower()] = np.histogram(scores.clip(*SCORE_RANGE), BINS, SCORE_RANGE)[0] / len(scores)
    top = 1.05 * max(share.max() for share in shares.values())
    edges = np.linspace(0, 100, BINS + 1).repeat(2)
    lines = {kind: _points(edges, np.pad(100 * share.repeat(2) / top, 1)) for kind, share in shares.items()}
    x_ticks = {str(score): float(np.interp(score, SCORE_RANGE, (0, 100))) for score in range(*SCORE_RANGE, 2)}
    y_ticks = {f"{percent}": percent / float(top) for percent in range(0, int(100 * top), 5 if top < 0.4 else 20)}
    return Chart("Scores", "log10 likelihood ratio; the end bins hold the rest", "scans, %", x_ticks, y_ticks, lines)


def _det_place(shares: Floats) -> Floats:
    return np.interp(ndtri(shares.clip(*DET_RANGE)), ndtri(DET_RANGE), (0, 100))


def _points(across: Floats, up: Floats) -> str:
    points = np.column_stack([across, 100 - up]).round(1)
    return " ".join(f"{x:g},{y:g}" for x, y in points[np.diff(points, axis=0, prepend=np.inf).any(axis=1)])
