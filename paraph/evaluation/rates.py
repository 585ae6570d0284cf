"""Error rates, all in percent."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from paraph.arrays import Floats, Indices
from paraph.evaluation.table import UNSCORED, Table
from paraph.evaluation.trials import Kind
from paraph.results import Decision

RESAMPLES = 300
CLEAREST_SCORE = 6


@dataclass(frozen=True)
class Rates:
    """Each figure is a mean over the data sets. It is None if no set has the scans that it needs."""

    writers: int
    skilled_eer: float | None  # with one threshold for all writers of a set
    skilled_eer_interval: tuple[float, float] | None  # 95%, by a bootstrap over the writers
    per_writer_eer: float | None  # with the best threshold for each enrolment
    per_writer_eer_interval: tuple[float, float] | None
    random_eer: float | None
    random_eer_interval: tuple[float, float] | None
    cllr: float | None  # in bits: 0 is perfect, and 1 is no better than knowing nothing
    genuine_accepted: float | None
    genuine_reviewed: float | None
    genuine_rejected: float | None
    skilled_accepted: float | None
    skilled_reviewed: float | None
    skilled_rejected: float | None
    random_accepted: float | None
    unscored: float


def error_curve(genuine: Floats, forged: Floats) -> tuple[Floats, Floats]:
    """The false accept and the false reject rate at every threshold, in rising order.

    Each has the shape (thresholds,).
    """
    thresholds = np.append(np.unique(np.concatenate([genuine, forged])), np.inf)
    false_rejects, rejected = (
        np.searchsorted(np.sort(scores), thresholds) / len(scores) for scores in (genuine, forged)
    )
    return 1 - rejected, false_rejects


def equal_error_rate(genuine: Floats, forged: Floats) -> float:
    false_accepts, false_rejects = error_curve(genuine, forged)
    return 100 * float(np.interp(0, false_rejects - false_accepts, false_accepts))


def cllr(genuine: Floats, forged: Floats) -> float:
    """The log-likelihood-ratio cost, which also measures calibration (Brümmer and du Preez 2006)."""
    against_truth = (-genuine.clip(-CLEAREST_SCORE, CLEAREST_SCORE), forged.clip(-CLEAREST_SCORE, CLEAREST_SCORE))
    return float(np.mean([np.log2(1 + 10**scores).mean() for scores in against_truth]))


def rates_of(table: Table, scores: Floats, decisions: Indices) -> Rates:
    by_writer = {writer: np.flatnonzero(table.writers == writer) for writer in np.unique(table.writers)}
    sets = [np.unique(table.writers[table.set_names == name]) for name in np.unique(table.set_names)]

    def against(kind: Kind, measure: Callable[[Floats, Floats], float], rows: Indices) -> float:
        genuine, forged = (scores[rows[table.kinds[rows] == one]] for one in (Kind.GENUINE, kind))
        return measure(genuine, forged) if len(genuine) and len(forged) else np.nan

    def pooled(kind: Kind, measure: Callable[[Floats, Floats], float]) -> Callable[[Indices], float]:
        return lambda writers: against(kind, measure, np.concatenate([by_writer[writer] for writer in writers]))

    def own_eer(rows: Indices) -> float:
        enrolments = np.array([hash(trial.enrolled_from) for trial in table.trials[rows]])
        return _mean([against(Kind.SKILLED, equal_error_rate, rows[enrolments == one]) for one in set(enrolments)])

    def share(kind: Kind, decision: Decision) -> float | None:
        chosen = table.kinds == kind
        return (
            _rounded(100 * np.average(decisions[chosen] == decision, weights=weights[chosen])) if any(chosen) else None
        )

    weights, own_eers = table.weights(), {writer: own_eer(rows) for writer, rows in by_writer.items()}
    return Rates(
        len(by_writer),
        *_with_interval(pooled(Kind.SKILLED, equal_error_rate), sets),
        *_with_interval(lambda writers: _mean([own_eers[writer] for writer in writers]), sets),
        *_with_interval(pooled(Kind.RANDOM, equal_error_rate), sets),
        _rounded(_mean([pooled(Kind.SKILLED, cllr)(writers) for writers in sets])),
        share(Kind.GENUINE, Decision.ACCEPT),
        share(Kind.GENUINE, Decision.REVIEW),
        share(Kind.GENUINE, Decision.REJECT),
        share(Kind.SKILLED, Decision.ACCEPT),
        share(Kind.SKILLED, Decision.REVIEW),
        share(Kind.SKILLED, Decision.REJECT),
        share(Kind.RANDOM, Decision.ACCEPT),
        round(100 * max(float(np.mean(scores[table.kinds == kind] == UNSCORED)) for kind in set(table.kinds)), 3),
    )


def _with_interval(
    measure: Callable[[Indices], float], sets: list[Indices]
) -> tuple[float | None, tuple[float, float] | None]:
    """A figure and its 95% bootstrap interval. Whole writers are resampled, since one writer's scans are correlated."""
    value = _rounded(_mean([measure(writers) for writers in sets]))
    if value is None or max(map(len, sets)) < 2:
        return value, None
    rng = np.random.default_rng(0)
    resampled = [_mean([measure(rng.choice(writers, len(writers))) for writers in sets]) for _ in range(RESAMPLES)]
    low, high = np.nanpercentile(resampled, (2.5, 97.5)).round(3).tolist()
    return value, (low, high)


def _mean(values: list[float]) -> float:
    known = [value for value in values if not np.isnan(value)]
    return float(np.mean(known)) if known else np.nan


def _rounded(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 3)
