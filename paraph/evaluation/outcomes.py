"""Scores and decisions for trials, and their error rates by kind of enrolment."""

from dataclasses import dataclass, replace

import numpy as np

from paraph.arrays import Floats, Indices
from paraph.calibration.scorer import shipped_scorer
from paraph.calibration.thresholds import Rule, thresholds_for
from paraph.errors import CorpusError
from paraph.evaluation.fitting import FALSE_ACCEPT, FALSE_REJECT, fit_rules, fit_scorer
from paraph.evaluation.rates import Rates, rates_of
from paraph.evaluation.table import UNSCORED, Table
from paraph.results import Decision

FOLDS = 5
AS_ENROLLED = 0  # stands in for the number of references, to group all writers who have their own


@dataclass(frozen=True, eq=False)
class Outcome:
    """The results of one method with one kind of enrolment."""

    method: str
    references: int  # the median number, if the writers have their own
    are_own: bool
    source: str
    table: Table
    scores: Floats
    decisions: Indices
    overall: Rates
    by_set: dict[str, Rates]

    @property
    def title(self) -> str:
        references = f"own references (median {self.references})" if self.are_own else self.references
        return f"{self.method}, {references} from {self.source}"


def outcomes_of(method: str, table: Table, cross_validates: bool = False) -> list[Outcome]:
    if cross_validates:
        scores, decisions = _cross_validated(method, table)
    else:
        scores = table.scores(shipped_scorer(method))
        decisions = _decided(method, table, scores, None)
    counts = table.references
    table = replace(table, references=np.where([trial.is_own for trial in table.trials], AS_ENROLLED, counts))

    def rates(rows: Indices) -> Rates:
        return rates_of(table[rows], scores[rows], decisions[rows])

    return [
        Outcome(
            method,
            round(float(np.median(counts[rows]))),
            count == AS_ENROLLED,
            "tablet" if from_tablet else "scans",
            table[rows],
            scores[rows],
            decisions[rows],
            rates(rows),
            {str(name): rates(rows & (table.set_names == name)) for name in np.unique(table.set_names[rows])},
        )
        for count, from_tablet, rows in table.conditions()
    ]


def _cross_validated(method: str, table: Table) -> tuple[Floats, Indices]:
    """K-fold cross-validation: each writer is judged by a scorer and thresholds that were fitted on others."""
    if len(np.unique(table.writers)) < FOLDS:
        raise CorpusError(f"Cross-validation needs {FOLDS} writers or more.")
    scores, decisions = np.empty(len(table.kinds)), np.empty(len(table.kinds), object)
    for fold in range(FOLDS):
        held_out = table.writers % FOLDS == fold
        others = table[~held_out]
        scorer = fit_scorer(method, others)
        rules = tuple(fit_rules(method, others, others.scores(scorer), FALSE_ACCEPT, FALSE_REJECT))
        scores[held_out] = table[held_out].scores(scorer)
        decisions[held_out] = _decided(method, table[held_out], scores[held_out], rules)
    return scores, decisions


def _decided(method: str, table: Table, scores: Floats, rules: tuple[Rule, ...] | None) -> Indices:
    conditions = {(trial.references_kept, trial.from_tablet) for trial in table.trials}
    thresholds = {condition: thresholds_for(method, *condition, rules) for condition in conditions}
    decisions = [
        Decision.FAILED
        if score == UNSCORED
        else thresholds[trial.references_kept, trial.from_tablet].decide(score, trial.is_disputed)
        for trial, score in zip(table.trials, scores, strict=True)
    ]
    return np.array(decisions, object)
