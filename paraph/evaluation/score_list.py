"""Every trial as a row of CSV, for the user's own analysis."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from paraph.evaluation.outcomes import Outcome
from paraph.spreadsheets import BYTE_ORDER_MARK, csv_line

COLUMNS = ("method", "set", "writer", "source", "references", "enrolled_from", "file", "kind", "score", "decision")


def score_list(corpus: Path, outcomes: Sequence[Outcome]) -> Iterator[str]:
    yield BYTE_ORDER_MARK + csv_line(COLUMNS)
    for outcome in outcomes:
        for trial, score, decision in zip(outcome.table.trials, outcome.scores, outcome.decisions, strict=True):
            enrolment = (outcome.source, trial.references_kept, ", ".join(file.name for file in trial.enrolled_from))
            scan = (trial.scan.relative_to(corpus).as_posix(), trial.kind.name.lower())
            verdict = (None, "unscored") if trial.features is None else (round(float(score), 4), decision)
            yield csv_line((outcome.method, trial.set_name, trial.writer, *enrolment, *scan, *verdict))
