"""Thresholds from genuine signatures alone, which is all that most offices have."""

import numpy as np

from paraph.arrays import Floats
from paraph.calibration.thresholds import Rule, thresholds_for
from paraph.evaluation.table import Table
from paraph.evaluation.trials import Kind

STRANGERS_ACCEPTED = 0.001
STEP = 0.001  # to which thresholds are rounded


def fit_rejects(method: str, table: Table, scores: Floats, false_reject: float) -> list[Rule]:
    """Moves the default `reject` until that share of the genuine scans lies under it, for scans and for the tablet.

    Nothing here shows how forgers would fare, so `accept` can only rise: where other writers' signatures would pass.
    """
    conditions = list(zip(table.references.tolist(), table.from_tablet.tolist(), strict=True))
    defaults = {condition: thresholds_for(method, *condition, own=()) for condition in set(conditions)}
    over_reject = scores - [defaults[condition].reject for condition in conditions]
    over_accept = scores - [defaults[condition].accept for condition in conditions]
    rules = []
    for count, from_tablet, _ in table[table.is_scored].conditions():
        source = table.is_scored & (table.from_tablet == from_tablet)
        genuine, strangers = (source & (table.kinds == kind) for kind in (Kind.GENUINE, Kind.RANDOM))
        shift = float(np.quantile(over_reject[genuine], false_reject, method="inverted_cdf")) - STEP
        if len({trial.scan for trial in table.trials[genuine]}) < 1 / false_reject:
            shift = min(shift, 0)  # more than that share of new scans would lie under the lowest of so few
        rise = np.quantile(over_accept[strangers], 1 - STRANGERS_ACCEPTED) + STEP if strangers.any() else 0
        default = defaults[count, from_tablet]
        # A score over 0 speaks for the signer, so it is never rejected.
        reject, accept = min(default.reject + shift, default.accept, 0), default.accept + max(rise, 0)
        rules.append(Rule(method, count, from_tablet, round(float(reject), 3), round(float(accept), 3), None, True))
    return rules
