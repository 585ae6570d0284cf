"""What the commands on a labelled corpus share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from paraph.methods import PACKAGES, check_method
from paraph.workers.cli.output import printable, with_progress

if TYPE_CHECKING:
    from paraph.corpus import Writer
    from paraph.evaluation.table import Table
    from paraph.evaluation.trials import Plan

CALIBRATED_COUNTS = (1, 2, 3, 5, 10)

Corpus = Annotated[Path, Argument(help="A folder of [SET/]WRITER/, with genuine/, forged/ and references/.")]
Methods = Annotated[list[str] | None, Option("--method", help=f"May be repeated: {', '.join(PACKAGES)}, or all.")]
Counts = Annotated[list[int] | None, Option("--references", min=1, max=20, help="May be repeated.")]
Draws = Annotated[int, Option(min=1, help="Enrolments of each writer, from other samples each time.")]
VaryPens = Annotated[
    bool | None,
    Option(help="Redraw scans with random pens, which else may give the label away. [default: if no references/]"),
]


def name_unreadable(writers: list[Writer]) -> dict[Path, str]:
    from paraph.evaluation.unreadable import unreadable_among

    unreadable = unreadable_among(writers)
    for file, cause in unreadable.items():
        print(printable(f"Unreadable: {file}: {cause}"), file=sys.stderr)
    return unreadable


def tables_of(writers: list[Writer], methods: list[str], plan: Plan) -> dict[str, Table]:
    """Runs the trials of each method. Methods that differ only in their classifier share one run."""
    from dataclasses import replace

    from paraph.evaluation.table import Table
    from paraph.evaluation.trials import run_trials

    names = list(PACKAGES) if "all" in methods else [*map(check_method, methods)]
    shared = {}
    for package, method in {PACKAGES[name]: name for name in names}.items():
        by_writer = with_progress(run_trials(writers, replace(plan, method=method)), len(writers), package)
        shared[package] = Table.of([trial for trials in by_writer for trial in trials])
    return {name: shared[PACKAGES[name]] for name in names}
