"""Commands that measure and calibrate on a labelled corpus."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option, Typer

from paraph.errors import ConfigurationError
from paraph.methods import DEFAULT_METHOD
from paraph.workers.cli.corpus_options import CALIBRATED_COUNTS, Corpus, Counts, Draws, Methods, VaryPens, tables_of
from paraph.workers.cli.options import AsJson
from paraph.workers.cli.output import print_table

if TYPE_CHECKING:
    from paraph.evaluation.outcomes import Outcome
    from paraph.evaluation.rates import Rates

commands = Typer()

SOURCES = {"both": (False, True), "scans": (False,), "tablet": (True,)}


def share(text: str) -> float:
    """A bare 0.5 could mean a half or half a percent, so the sign is required."""
    try:
        if text.endswith("%") and 0 < (percent := float(text[:-1])) < 50:
            return percent / 100
    except ValueError:
        pass
    raise BadParameter("Give a share between 0% and 50%, with its sign: 0.5%")


@commands.command()
def evaluate(
    corpus: Corpus,
    methods: Methods = None,
    references: Counts = None,
    source: Annotated[str, Option(help="Enrol from: scans, tablet or both.")] = "both",
    draws: Draws = 3,
    vary_pens: VaryPens = True,
    cross_validate: Annotated[bool, Option("--cross-validate", help="Refit scorer and thresholds in 5 folds.")] = False,
    report: Annotated[Path, Option(dir_okay=False, help="Where the HTML report goes.")] = Path("paraph-report.html"),
    as_json: AsJson = False,
) -> None:
    """Measure error rates on a corpus. The report has plots and the worst mistakes."""
    from paraph.evaluation.outcomes import outcomes_of
    from paraph.evaluation.report import html_report
    from paraph.evaluation.trials import Plan

    if source not in SOURCES:
        raise BadParameter(f"Choose from: {', '.join(SOURCES)}.", param_hint="--source")
    _check_place_for(report)
    plan = Plan(DEFAULT_METHOD, references or (5,), SOURCES[source], draws, vary_pens)
    tables = tables_of(corpus, methods or [DEFAULT_METHOD], plan)
    outcomes = [outcome for method, table in tables.items() for outcome in outcomes_of(method, table, cross_validate)]
    _print_outcomes(outcomes, as_json)
    protocol = (
        f"Enrolments of each writer: {draws}. Pens: {'varied at random' if vary_pens else 'as scanned'}. "
        f"Scorer and thresholds: {'cross-validated' if cross_validate else 'as installed'}."
    )
    report.write_text(html_report(corpus, outcomes, protocol), encoding="utf-8")
    print(f"The report is in {report}", file=sys.stderr)


@commands.command()
def calibrate(
    corpus: Corpus,
    false_accept: Annotated[float, Option(parser=share, metavar="N%", help="Skilled forgeries to accept at most.")],
    false_reject: Annotated[float | None, Option(parser=share, metavar="N%", help="Genuine ones to reject.")] = None,
    methods: Methods = None,
    references: Counts = None,
    draws: Draws = 3,
    vary_pens: VaryPens = True,
    out: Annotated[Path, Option(dir_okay=False)] = Path("paraph-thresholds.json"),
) -> None:
    """Set thresholds for your own error rates. Other methods' thresholds in the file stay."""
    from shlex import quote

    from paraph.calibration.scorer import shipped_scorer
    from paraph.calibration.thresholds import read_rules, write_rules
    from paraph.evaluation.fitting import FALSE_REJECT, fit_rules
    from paraph.evaluation.trials import Kind, Plan

    _check_place_for(out)
    earlier = read_rules(out) if out.exists() else ()
    plan = Plan(DEFAULT_METHOD, references or CALIBRATED_COUNTS, draws=draws, varies_pens=vary_pens)
    tables, rules = tables_of(corpus, methods or [DEFAULT_METHOD], plan), []
    for method, table in tables.items():
        scores = table.scores(shipped_scorer(method))
        rules += fit_rules(method, table, scores, false_accept, false_reject or FALSE_REJECT)
    write_rules([rule for rule in earlier if rule.method not in tables] + rules, out)
    rows = [(r.method, r.references, "tablet" if r.from_tablet else "scans", r.reject, r.accept) for r in rules]
    print_table(("method", "references", "from", "reject under", "accept over"), rows)
    forgeries = len({trial.scan for trial in table.trials if trial.kind is Kind.SKILLED})
    if forgeries < 3 / false_accept:
        print(f"Warning: {forgeries} forgeries cannot show a rate this low. That takes {3 / false_accept:.0f} or more.")
    print(f"For the library, the commands and the workers:\n  export PARAPH_THRESHOLDS={quote(str(out.resolve()))}")


def _check_place_for(file: Path) -> None:
    if not file.parent.is_dir():
        raise ConfigurationError(f"There is no folder {file.parent} to write {file.name} in.")


def _print_outcomes(outcomes: list["Outcome"], as_json: bool) -> None:
    for outcome in outcomes:
        if as_json:
            names = {"method": outcome.method, "references": outcome.references, "source": outcome.source}
            sets = {name: asdict(rates) for name, rates in outcome.by_set.items()}
            print(json.dumps({**names, **asdict(outcome.overall), "sets": sets}))
            continue
        print(f"\n{outcome.method}, {outcome.references} from {outcome.source}; in percent but for Cllr")
        rows = [(name, *_cells(rates)) for name, rates in (*outcome.by_set.items(), ("mean", outcome.overall))]
        headings = ("set", "skilled EER", "95% interval", "per writer", "random EER", "Cllr")
        print_table((*headings, "genuine accepted", "skilled accepted", "unscored"), rows)


def _cells(rates: "Rates") -> list[str]:
    figures = (rates.skilled_eer, rates.per_writer_eer, rates.random_eer, rates.cllr)
    figures_at_thresholds = (rates.genuine_accepted, rates.skilled_accepted, rates.unscored)
    first, *rest = ("-" if value is None else f"{value:.2f}" for value in (*figures, *figures_at_thresholds))
    return [first, "{:.1f} to {:.1f}".format(*rates.skilled_eer_interval) if rates.skilled_eer_interval else "-", *rest]
