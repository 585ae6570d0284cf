"""A list of trials as a table, in which each column is an array of shape (trials,)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from paraph.arrays import Floats, Indices
from paraph.calibration.scorer import Scorer
from paraph.errors import CorpusError
from paraph.evaluation.trials import Kind, Trial

UNSCORED = -1e9  # a scan that could not be compared counts as having the lowest score


@dataclass(frozen=True, eq=False)
class Table:
    trials: Indices  # the Trial objects themselves
    set_names: Indices
    writers: Indices  # a number for each writer, unique across the sets
    references: Indices
    from_tablet: Indices
    kinds: Indices
    is_scored: Indices

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> Table:
        if not any(trial.kind is Kind.GENUINE and trial.features is not None for trial in trials):
            raise CorpusError("No writer has enough readable genuine samples to enrol and keep a scan for testing.")
        return cls(
            np.array(trials, object),
            np.array([trial.set_name for trial in trials]),
            np.unique([f"{trial.set_name}/{trial.writer}" for trial in trials], return_inverse=True)[1],
            np.array([trial.references_kept if trial.is_own else len(trial.enrolled_from) for trial in trials]),
            np.array([trial.from_tablet for trial in trials]),
            np.array([trial.kind for trial in trials]),
            np.array([trial.features is not None for trial in trials]),
        )

    def __getitem__(self, rows: Indices) -> Table:
        return Table(*(getattr(self, field.name)[rows] for field in fields(self)))

    def conditions(self) -> Iterator[tuple[int, bool, Indices]]:
        """Yields the number of references, the source and a row mask of each kind of enrolment that was tried."""
        genuine = self[self.kinds == Kind.GENUINE]
        for from_tablet, count in sorted(
            set(zip(genuine.from_tablet.tolist(), genuine.references.tolist(), strict=True))
        ):
            yield count, from_tablet, (self.references == count) & (self.from_tablet == from_tablet)

    def weights(self) -> Floats:
        """Weights that give the same total to each combination of data set, kind of enrolment and kind of scan."""
        sets = np.unique(self.set_names, return_inverse=True)[1]
        cells = np.column_stack([sets, self.references, self.from_tablet, self.kinds])
        _, cell, sizes = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
        return 1 / sizes[cell]

    def scores(self, scorer: Scorer) -> Floats:
        scores, scored = np.full(len(self.kinds), UNSCORED), self[self.is_scored]
        if len(scored.kinds):
            scores[self.is_scored] = scorer.score(*scored.scorer_inputs())
        return scores

    def scorer_inputs(self) -> tuple[Floats, Indices, Indices]:
        features = np.array([trial.features for trial in self.trials])
        return features, np.array([trial.references_kept for trial in self.trials]), self.from_tablet
