"""Scorers and thresholds from trials."""

from dataclasses import replace

import numpy as np

from paraph.arrays import Floats
from paraph.calibration.scorer import Scorer
from paraph.calibration.thresholds import Rule
from paraph.errors import CorpusError
from paraph.evaluation.table import UNSCORED, Table
from paraph.evaluation.trials import Kind

FALSE_ACCEPT, FALSE_REJECT = 0.012, 0.007  # behind the shipped thresholds


def fit_scorer(method: str, table: Table) -> Scorer:
    _need_forgeries(table)
    fitted_on = table[table.is_scored & (table.kinds != Kind.RANDOM)]
    is_genuine, weights = fitted_on.kinds == Kind.GENUINE, fitted_on.weights()
    weights[is_genuine] *= weights[~is_genuine].sum() / weights[is_genuine].sum()
    return Scorer.fit(method, *fitted_on.scorer_inputs(), is_genuine, weights)


def fit_rules(method: str, table: Table, scores: Floats, false_accept: float, false_reject: float) -> list[Rule]:
    """For each kind of enrolment, thresholds that keep both errors within their shares."""
    _need_forgeries(table)
    rules = []
    for count, from_tablet, rows in table.conditions():
        rows = rows & (scores > UNSCORED)
        part, values = table[rows], scores[rows]
        if not {Kind.GENUINE, Kind.SKILLED} <= set(part.kinds):
            continue
        weights, is_genuine = part.weights(), part.kinds == Kind.GENUINE
        forged = [part.kinds == kind for kind in (Kind.SKILLED, Kind.RANDOM) if kind in part.kinds]
        accept = max(_exceeded_by(false_accept, values[kind], weights[kind]) for kind in forged)
        # A score over 0 speaks for the signer, so it is never rejected.
        reject = min(-_exceeded_by(false_reject, -values[is_genuine], weights[is_genuine]), 0.0)
        # Where the two cross, the corpus is easy or small. What lies between them is still in doubt.
        rules.append(Rule(method, count, from_tablet, round(min(reject, accept), 3), round(max(reject, accept), 3)))
    return careful_on_tablets(rules)


def careful_on_tablets(rules: list[Rule]) -> list[Rule]:
    """Few writers have pen traces, so a looser threshold for them than for scans would be luck."""
    for_scans = {(rule.method, rule.references): rule.accept for rule in rules if not rule.from_tablet}
    return [replace(r, accept=max(r.accept, for_scans.get((r.method, r.references), r.accept))) for r in rules]


def _exceeded_by(share: float, values: Floats, weights: Floats) -> float:
    return float(np.quantile(values, 1 - share, weights=weights, method="inverted_cdf")) + 0.001


def _need_forgeries(table: Table) -> None:
    if Kind.SKILLED not in table.kinds[table.is_scored]:
        raise CorpusError("This needs skilled forgeries: scans in WRITER/forged/.")
