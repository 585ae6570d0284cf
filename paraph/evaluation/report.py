"""A self-contained HTML page on an evaluation."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from paraph.enrollment.specimen_files import read_specimens
from paraph.errors import UnreadableError
from paraph.evaluation.outcomes import Outcome
from paraph.evaluation.plots import det_chart, score_chart
from paraph.evaluation.trials import Kind, Trial
from paraph.html_pages import ink_url, page_named

MISTAKES = 4  # of each kind
THUMBNAIL_PX = (300, 130)


def html_report(corpus: Path, outcomes: Sequence[Outcome], protocol: str, unreadable: Mapping[Path, str]) -> str:
    return page_named(__package__, "report.html").render(
        corpus=corpus.resolve().name,
        outcomes=outcomes,
        protocol=protocol,
        unreadable={file.relative_to(corpus): cause for file, cause in unreadable.items()},
        charts=lambda outcome: (det_chart(outcome), score_chart(outcome)),
        worst=_worst,
        thumbnail=_thumbnail,
    )


def _worst(outcome: Outcome, of_genuine: bool) -> list[tuple[Trial, float]]:
    """The lowest genuine or the highest forged scores, one for each writer."""
    rows = np.flatnonzero(((outcome.table.kinds == Kind.GENUINE) == of_genuine) & outcome.table.is_scored)
    worst: dict[int, tuple[Trial, float]] = {}
    for row in sorted(rows, key=lambda row: outcome.scores[row], reverse=not of_genuine):
        worst.setdefault(outcome.table.writers[row], (outcome.table.trials[row], outcome.scores[row]))
    return list(worst.values())[:MISTAKES]


def _thumbnail(file: Path) -> str | None:
    try:
        specimen = next(filter(None, read_specimens(file)))
    except UnreadableError, StopIteration:
        return None
    return ink_url(specimen.ink.mask, THUMBNAIL_PX)
