"""What the commands on a labelled corpus share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from paraph.methods import PACKAGES, check_method
from paraph.workers.cli.output import with_progress

if TYPE_CHECKING:
    from paraph.evaluation.table import Table
    from paraph.evaluation.trials import Plan

CALIBRATED_COUNTS = (1, 2, 3, 5, 10)

Corpus = Annotated[Path, Argument(help="A folder of [SET/]WRITER/genuine/ and [SET/]WRITER/forged/.")]
Methods = Annotated[list[str] | None, Option("--method", help=f"May be repeated: {', '.join(PACKAGES)}, or all.")]
Counts = Annotated[list[int] | None, Option("--references", min=1, max=20, help="May be repeated.")]
Draws = Annotated[int, Option(min=1, help="Enrolments of each writer, from other samples each time.")]
VaryPens = Annotated[bool, Option(help="Redraw each scan with a random pen, which else may give the label away.")]


def tables_of(corpus: Path, methods: list[str], plan: "Plan") -> dict[str, "Table"]:
    """Methods of one package differ only in their classifier, so they share their trials."""
    from dataclasses import replace

    from paraph.corpus import read_corpus
    from paraph.evaluation.table import Table
    from paraph.evaluation.trials import run_trials

    names = list(PACKAGES) if "all" in methods else [*map(check_method, methods)]
    writers, shared = read_corpus(corpus), {}
    for package, method in {PACKAGES[name]: name for name in names}.items():
        by_writer = with_progress(run_trials(writers, replace(plan, method=method)), len(writers), package)
        shared[package] = Table.of([trial for trials in by_writer for trial in trials])
    return {name: shared[PACKAGES[name]] for name in names}
