"""Fits scorers and thresholds to the results of trials."""

from dataclasses import replace

import numpy as np

from paraph.arrays import Floats, Indices
from paraph.calibration.scorer import Scorer
from paraph.calibration.thresholds import Rule
from paraph.errors import CorpusError
from paraph.evaluation.table import UNSCORED, Table
from paraph.evaluation.trials import Kind

FALSE_ACCEPT, FALSE_REJECT = 0.012, 0.007  # the target rates of the shipped thresholds
WORST_SET = 2.4  # no single data set's false accept rate may exceed the target by more than this factor


def fit_scorer(method: str, table: Table) -> Scorer:
    _need_forgeries(table)
    fitted_on = table[table.is_scored & (table.kinds != Kind.RANDOM)]
    is_genuine, weights = fitted_on.kinds == Kind.GENUINE, fitted_on.weights()
    weights[is_genuine] *= weights[~is_genuine].sum() / weights[is_genuine].sum()
    return Scorer.fit(method, *fitted_on.scorer_inputs(), is_genuine, weights)


def fit_rules(method: str, table: Table, scores: Floats, false_accept: float, false_reject: float) -> list[Rule]:
    """Finds thresholds that meet the target false accept and false reject rates, for scans and for the tablet.

    A cell is one source with one number of references. A threshold for each cell alone would depend on a few scans, and
    be noisy. So the threshold is a linear function of 1 / references. All cells share its slope, and the cells of one
    source share its intercept.
    """
    _need_forgeries(table)
    cells = [(count, tablet, rows & (scores > UNSCORED)) for count, tablet, rows in table.conditions()]
    cells = [cell for cell in cells if {Kind.GENUINE, Kind.SKILLED} <= set(table.kinds[cell[2]])]
    weights, is_genuine, is_skilled = table.weights(), table.kinds == Kind.GENUINE, table.kinds == Kind.SKILLED

    def slope(share: float, kind: Indices) -> float:
        return _slope(cells, [_exceeded_by(share, scores[rows & kind], weights[rows & kind]) for *_, rows in cells])

    # More references must never lead to fewer accepts. So the threshold may not rise faster than genuine scores do.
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
        # A score above 0 is evidence for the signer, so it is never rejected. The two thresholds can cross on an easy
        # or small corpus. They are then swapped, since the scores between them are still doubtful.
        low, high = sorted([min(reject + reject_slope / count, 0.0), accept + accept_slope / count])
        rules.append(Rule(method, count, from_tablet, round(low, 3), round(high, 3)))
    return careful_on_tablets(rules)


def _slope(cells: list[tuple[int, bool, Indices]], values: list[float]) -> float:
    """The least-squares slope over 1 / references, with an intercept for each source.

    It is 0 if each source was measured with only one number of references.
    """
    if len(cells) == len({tablet for _, tablet, _ in cells}):
        return 0.0
    terms = np.array([(1 / count, tablet, not tablet) for count, tablet, _ in cells])
    return float(np.linalg.lstsq(terms, values)[0][0])


def careful_on_tablets(rules: list[Rule]) -> list[Rule]:
    """Raises each tablet threshold to at least that for scans.

    Few writers have traces, so a lower one would be luck.
    """
    for_scans = {(rule.method, rule.references): rule.accept for rule in rules if not rule.from_tablet}
    return [replace(r, accept=max(r.accept, for_scans.get((r.method, r.references), r.accept))) for r in rules]


def _exceeded_by(share: float, values: Floats, weights: Floats) -> float:
    """The threshold that at most this weighted share of the values exceeds."""
    return float(np.quantile(values, max(1 - share, 0), weights=weights, method="inverted_cdf")) + 0.001


def _need_forgeries(table: Table) -> None:
    if Kind.SKILLED not in table.kinds[table.is_scored]:
        raise CorpusError("This needs scans in WRITER/forged/. Without any, only `calibrate --false-reject` works.")
