"""Fits and measures the cues to a trace's way up: python -m benchmarks.way_up TRAINING_CORPUS OTHER_CORPUS"""

import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from paraph.arrays import Floats
from paraph.corpus import read_corpus
from paraph.pen import read_traces
from paraph.pen.way_up import WEIGHTS, cues_in, verdict_of
from paraph.workers.cli.output import print_table

TRACES_PER_WRITER = 6
FORMS = {
    "as written": np.eye(3),
    "slanted 35° to the left": np.array([[1, 0, 0], [0.7, 1, 0], [0, 0, 1]]),
}


def cues_of(corpus: str, most: int | None = None) -> tuple[Floats, list[int]]:
    """Shape (traces, forms, cues), and each trace's writer."""
    cues, writers = [], []
    for number, writer in enumerate(read_corpus(Path(corpus))):
        for file in writer.genuine.traces[:most]:
            [trace] = read_traces(file.read_bytes())
            cues.append([cues_in([stroke @ form for stroke in trace.strokes]) for form in FORMS.values()])
            writers.append(number)
    return np.array(cues), writers


def fitted(cues: Floats) -> Floats:
    scales, weights = np.sqrt((cues[:, 0] ** 2).mean(axis=0)), []
    for upright in (cues[:, 0] / scales, np.concatenate(cues) / scales):
        both_ways, is_upright = np.vstack([upright, -upright]), np.repeat([1, 0], len(upright))
        weights.append(
            LogisticRegression(alpha=1 / 0.3, fit_intercept=False).fit(both_ways, is_upright).coef_[0] / scales
        )
    return np.array(weights)


def main() -> None:
    cues, writers = cues_of(sys.argv[1], TRACES_PER_WRITER)
    print("WEIGHTS =", fitted(cues).round(1).tolist())
    folds = GroupKFold(5).split(cues, groups=writers)
    log_odds = {
        "training, cross-validated": np.vstack([cues[held] @ fitted(cues[rest]).T for rest, held in folds]),
        "other, with the shipped weights": cues_of(sys.argv[2])[0] @ WEIGHTS.T,
    }
    rows = []
    for corpus, odds in log_odds.items():
        for place, form in enumerate(FORMS):
            verdicts = list(map(verdict_of, odds[:, place]))
            rows.append((corpus, form, *map(verdicts.count, (True, None, False))))
    print_table(("corpus", "traces", "right", "refused", "mirrored"), rows)


if __name__ == "__main__":
    main()
