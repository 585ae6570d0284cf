"""Scorers and thresholds from trials."""

from dataclasses import replace

import numpy as np

from paraph.arrays import Floats, Indices
from paraph.calibration.scorer import Scorer
from paraph.calibration.thresholds import Rule
from paraph.errors import CorpusError
from paraph.evaluation.table import UNSCORED, Table
from paraph.evaluation.trials import Kind

FALSE_ACCEPT, FALSE_REJECT = 0.012, 0.007  # behind the shipped thresholds
WORST_SET = 2.4  # no set's forgeries may be accepted more often than this many times the share


def fit_scorer(method: str, table: Table) -> Scorer:
    _need_forgeries(table)
    fitted_on = table[table.is_scored & (table.kinds != Kind.RANDOM)]
    is_genuine, weights = fitted_on.kinds == Kind.GENUINE, fitted_on.weights()
    weights[is_genuine] *= weights[~is_genuine].sum() / weights[is_genuine].sum()
    return Scorer.fit(method, *fitted_on.scorer_inputs(), is_genuine, weights)


def fit_rules(method: str, table: Table, scores: Floats, false_accept: float, false_reject: float) -> list[Rule]:
    """Thresholds that keep both errors within their shares, from scans and from the tablet.

    A few scans would set each cell's own threshold, and make it noisy. So a threshold is a line over 1 / references:
    all cells share its slope, and all cells of one source its height.
    """
    _need_forgeries(table)
    cells = [(count, tablet, rows & (scores > UNSCORED)) for count, tablet, rows in table.conditions()]
    cells = [cell for cell in cells if {Kind.GENUINE, Kind.SKILLED} <= set(table.kinds[cell[2]])]
    weights, is_genuine, is_skilled = table.weights(), table.kinds == Kind.GENUINE, table.kinds == Kind.SKILLED

    def slope(share: float, kind: Indices) -> float:
        return _slope(cells, [_exceeded_by(share, scores[rows & kind], weights[rows & kind]) for *_, rows in cells])

    # More references must never mean fewer accepts, so the threshold may not rise faster than genuine scores do.
    overall = _exceeded_by(false_accept, scores[is_skilled], weights[is_skilled])
    accepted = float(np.average(scores[is_genuine] > overall, weights=weights[is_genuine]))
    accept_slope = max(slope(false_accept, is_skilled), slope(accepted, is_genuine))
    reject_slope = slope(1 - false_reject, is_genuine)
    to_accept, to_reject = (scores - one / table.references for one in (accept_slope, reject_slope))
    forged = [(false_accept, is_skilled), (false_accept, table.kinds == Kind.RANDOM)]
    forged += [(WORST_SET * false_accept, is_skilled & (table.set_names == name)) for name in set(table.set_names)]

    rules = []
    for count, from_tablet, _ in cells:
        source = np.any([rows for _, tablet, rows in cells if tablet == from_tablet], axis=0)
        limits = [(share, rows & source) for share, rows in forged if any(rows & source)]
        accept = max(_exceeded_by(share, to_accept[rows], weights[rows]) for share, rows in limits)
        reject = -_exceeded_by(false_reject, -to_reject[source & is_genuine], weights[source & is_genuine])
        # A score over 0 speaks for the signer, so it is never rejected. Where the two thresholds cross, the corpus is
        # easy or small, and what lies between them is still in doubt.
        low, high = sorted([min(reject + reject_slope / count, 0.0), accept + accept_slope / count])
        rules.append(Rule(method, count, from_tablet, round(low, 3), round(high, 3)))
    return careful_on_tablets(rules)


def _slope(cells: list[tuple[int, bool, Indices]], values: list[float]) -> float:
    """By least squares over 1 / references, with an intercept for each source. 0 where each has one count only."""
    if len(cells) == len({tablet for _, tablet, _ in cells}):
        return 0.0
    terms = np.array([(1 / count, tablet, not tablet) for count, tablet, _ in cells])
    return float(np.linalg.lstsq(terms, values)[0][0])


def careful_on_tablets(rules: list[Rule]) -> list[Rule]:
    """Few writers have pen traces, so a looser threshold for them than for scans would be luck."""
    for_scans = {(rule.method, rule.references): rule.accept for rule in rules if not rule.from_tablet}
    return [replace(r, accept=max(r.accept, for_scans.get((r.method, r.references), r.accept))) for r in rules]


def _exceeded_by(share: float, values: Floats, weights: Floats) -> float:
    return float(np.quantile(values, max(1 - share, 0), weights=weights, method="inverted_cdf")) + 0.001


def _need_forgeries(table: Table) -> None:
    if Kind.SKILLED not in table.kinds[table.is_scored]:
        raise CorpusError("This needs scans in WRITER/forged/. Without any, only `calibrate --false-reject` works.")
