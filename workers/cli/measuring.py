"""Commands that measure and calibrate on a labelled corpus."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option, Typer

from paraph.methods import DEFAULT_METHOD
from paraph.workers.cli.corpus_options import (
    CALIBRATED_COUNTS,
    Corpus,
    Counts,
    Draws,
    Methods,
    VaryPens,
    name_unreadable,
    tables_of,
)
from paraph.workers.cli.options import AsJson, place_to_write
from paraph.workers.cli.output import print_table

if TYPE_CHECKING:
    from paraph.evaluation.outcomes import Outcome
    from paraph.evaluation.rates import Rates

commands = Typer()

PENS = {True: "varied at random", False: "as scanned", None: "varied at random, except beside own references"}
SOURCES = {"both": (False, True), "scans": (False,), "tablet": (True,)}


def share(text: str) -> float:
    """A bare 0.5 could mean a half or half a percent, so the sign is required."""
    try:
        if text.endswith("%") and 0 < (percent := float(text[:-1])) < 50:
            return percent / 100
    except ValueError:
        pass
    raise BadParameter("Give a share between 0% and 50%, with its sign: 0.5%")


def _file_to_write(metavar: str, text: str) -> object:
    return Option(dir_okay=False, metavar=metavar, callback=place_to_write, help=text)


@commands.command()
def evaluate(
    corpus: Corpus,
    methods: Methods = None,
    references: Counts = None,
    source: Annotated[str, Option(help="Enrol from: scans, tablet or both.")] = "both",
    draws: Draws = 3,
    vary_pens: VaryPens = None,
    cross_validate: Annotated[bool, Option("--cross-validate", help="Refit scorer and thresholds in 5 folds.")] = False,
    report: Annotated[Path, _file_to_write("FILE.html", "Where the report goes.")] = Path("paraph-report.html"),
    scores: Annotated[Path | None, _file_to_write("FILE.csv", "Write every score.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure error rates on a corpus. The report has plots and the worst mistakes."""
    from paraph.calibration.thresholds import check_rules
    from paraph.corpus import read_corpus
    from paraph.evaluation.outcomes import outcomes_of
    from paraph.evaluation.report import html_report
    from paraph.evaluation.score_list import score_list
    from paraph.evaluation.trials import Plan

    if source not in SOURCES:
        raise BadParameter(f"Choose from: {', '.join(SOURCES)}.", param_hint="--source")
    check_rules(DEFAULT_METHOD)
    writers = read_corpus(corpus)
    unreadable = name_unreadable(writers)
    plan = Plan(DEFAULT_METHOD, references or (5,), SOURCES[source], draws, vary_pens)
    tables = tables_of(writers, methods or [DEFAULT_METHOD], plan)
    outcomes = [outcome for method, table in tables.items() for outcome in outcomes_of(method, table, cross_validate)]
    _print_outcomes(outcomes, as_json)
    if scores:
        scores.write_text("".join(score_list(corpus, outcomes)), "utf-8", errors="replace", newline="")
    protocol = (
        f"Enrolments of each writer without own references: {draws}. "
        f"Pens: {PENS[vary_pens]}. "
        f"Scorer and thresholds: {'cross-validated' if cross_validate else 'as installed'}."
    )
    report.write_text(html_report(corpus, outcomes, protocol, unreadable), "utf-8", errors="replace")
    print(f"The report is in {report}", file=sys.stderr)


@commands.command()
def calibrate(
    corpus: Corpus,
    false_accept: Annotated[float | None, Option(parser=share, metavar="N%", help="Forgeries to accept.")] = None,
    false_reject: Annotated[float | None, Option(parser=share, metavar="N%", help="Genuine ones to reject.")] = None,
    methods: Methods = None,
    references: Counts = None,
    draws: Draws = 3,
    vary_pens: VaryPens = None,
    out: Annotated[Path, _file_to_write("FILE.json", "Where the thresholds go.")] = Path("paraph-thresholds.json"),
) -> None:
    """Set thresholds for your own error rates. --false-reject alone needs no forgeries, and never eases accepts."""
    from shlex import quote

    from paraph.calibration.scorer import shipped_scorer
    from paraph.calibration.thresholds import made_for, read_rules, write_rules
    from paraph.corpus import read_corpus
    from paraph.evaluation.fitting import FALSE_REJECT, fit_rules
    from paraph.evaluation.trials import Kind, Plan
    from paraph.evaluation.without_forgeries import fit_rejects

    if not (false_accept or false_reject):
        raise BadParameter("Give --false-accept, --false-reject or both.")
    os.environ.pop("PARAPH_THRESHOLDS", None)  # they may be the outdated ones that this run replaces
    false_reject, writers = false_reject or FALSE_REJECT, read_corpus(corpus)
    name_unreadable(writers)
    earlier = read_rules(out) if out.exists() else ()
    plan = Plan(DEFAULT_METHOD, references or CALIBRATED_COUNTS, draws=draws, varies_pens=vary_pens)
    tables, rules = tables_of(writers, methods or [DEFAULT_METHOD], plan), []
    for method, table in tables.items():
        scorer = shipped_scorer(method)
        if false_accept:
            rules += made_for(scorer, fit_rules(method, table, table.scores(scorer), false_accept, false_reject))
        else:
            rules += made_for(scorer, fit_rejects(method, table, table.scores(scorer), false_reject))
    write_rules([rule for rule in earlier if rule.method not in tables] + rules, out)
    rows = [(r.method, r.references, "tablet" if r.from_tablet else "scans", r.reject, r.accept) for r in rules]
    print_table(("method", "references", "from", "reject under", "accept over"), rows)
    kind, name = (Kind.SKILLED, "forgeries") if false_accept else (Kind.GENUINE, "genuine scans")
    scans, enough = len({one.scan for one in table.trials if one.kind is kind}), 3 / (false_accept or false_reject)
    if scans < enough:
        print(f"Warning: {scans} {name} cannot show a rate this low. That takes {enough:.0f} or more.")
    if not false_accept:
        print("No forgeries were measured, so accepts are at least as strict as by default.")
    print(f"For the library, the commands and the workers:\n  export PARAPH_THRESHOLDS={quote(str(out.resolve()))}")


def _print_outcomes(outcomes: list[Outcome], as_json: bool) -> None:
    for outcome in outcomes:
        if as_json:
            names = {"method": outcome.method, "references": outcome.references, "source": outcome.source}
            names["own_references"] = outcome.are_own
            sets = {name: asdict(rates) for name, rates in outcome.by_set.items()}
            print(json.dumps({**names, **asdict(outcome.overall), "sets": sets}))
            continue
        print(f"\n{outcome.title}; in percent but for Cllr")
        rows = (*outcome.by_set.items(), ("mean", outcome.overall))
        headings = ("set", "skilled EER", "95% interval", "per writer", "random EER", "Cllr", "unscored")
        print_table(headings, [(name, *_errors(rates)) for name, rates in rows])
        print()
        headings = ("set", "genuine accepted", "to review", "rejected", "skilled accepted", "to review", "rejected")
        print_table(headings, [(name, *_decisions(rates)) for name, rates in rows])


def _errors(rates: Rates) -> list[str]:
    first, *rest = _figures(rates.skilled_eer, rates.per_writer_eer, rates.random_eer, rates.cllr, rates.unscored)
    return [first, "{:.1f} to {:.1f}".format(*rates.skilled_eer_interval) if rates.skilled_eer_interval else "-", *rest]


def _decisions(rates: Rates) -> list[str]:
    genuine = _figures(rates.genuine_accepted, rates.genuine_reviewed, rates.genuine_rejected)
    return genuine + _figures(rates.skilled_accepted, rates.skilled_reviewed, rates.skilled_rejected)


def _figures(*values: float | None) -> list[str]:
    return ["-" if value is None else f"{value:.2f}" for value in values]
