"""Commands that keep templates in a folder and need no services."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option, Typer

import paraph
from paraph.errors import EnrollmentError, UnreadableError
from paraph.methods import DEFAULT_METHOD, PACKAGES, check_method
from paraph.results import Decision
from paraph.workers.cli import options
from paraph.workers.cli.output import print_table, printable, score_text, with_progress

if TYPE_CHECKING:
    from paraph.batch.manifest import Manifest
    from paraph.batch.running import Checked
    from paraph.enrollment.reports import SampleReport
    from paraph.folder_store import FolderStore

commands = Typer()

DEFAULT_STORE = Path("paraph-templates")
SIGNERS_WORTH_A_POOL = 5
ERRORS = (Decision.UNREADABLE, Decision.FAILED)
Store = Annotated[Path, Option(envvar="PARAPH_STORE", file_okay=False, help="The folder of templates.")]
MethodName = Annotated[str, Option("--method", envvar="PARAPH_METHOD", help=f"One of: {', '.join(PACKAGES)}.")]
ReportFile = Annotated[
    Path | None,
    Option(
        dir_okay=False,
        metavar="FILE.html",
        callback=options.place_to_write,
        help="Write a page of the doubtful ones, each beside its references.",
    ),
]


@commands.command()
def enroll(
    signer: options.SignerUnlessManifest = None,
    files: Annotated[list[str] | None, Argument(help="Pen files, scans or folders. Five samples are best.")] = None,
    manifest: options.ManifestFile = None,
    store: Store = DEFAULT_STORE,
    method: MethodName = DEFAULT_METHOD,
    replace: Annotated[bool, Option("--replace", help="Discard a signer's present template.")] = False,
    out: options.CsvOut = None,
) -> None:
    """Learn a signer's template, or those of a manifest's signers, and keep it in a folder."""
    from paraph.batch.manifest import NOTHING_CLAIMED, Manifest, entries_of
    from paraph.folder_store import FolderStore

    options.check_files_or_manifest(signer, files, manifest)
    options.check_out(out, manifest)
    templates = FolderStore(store)
    if manifest:
        raise Exit(0 if _enroll_all(Manifest.read(manifest), templates, check_method(method), replace, out) else 1)
    assert signer is not None
    if signer in templates and not replace:
        raise EnrollmentError(f"{signer!r} is enrolled already. To discard that template, add --replace.")
    template = paraph.enroll([entry.path for entry in entries_of(files or (), NOTHING_CLAIMED)], method=method)
    templates.put(signer, template)
    print_enrollment(template.samples, template.warnings)
    print(f"Enrolled {printable(signer)} for the method {method}; references: {template.references}.")


@commands.command()
def verify(
    signer: options.SignerUnlessManifest = None,
    files: Annotated[list[str] | None, Argument(help="Crops, whole documents, cash letters or folders.")] = None,
    manifest: options.ManifestFile = None,
    store: Store = DEFAULT_STORE,
    as_json: options.AsJson = False,
    out: options.CsvOut = None,
    report: ReportFile = None,
    signers: options.Joint = None,
    need: options.Need = None,
    household: options.Household = None,
    profile: options.Profile = None,
    explain: Annotated[Path | None, Option(metavar="OUT.png", help="Draw the comparison. One scan only.")] = None,
) -> None:
    """Check scans against the templates in a folder. Exits with 0 only if all are accepted."""
    from paraph.batch.manifest import Manifest, entries_of
    from paraph.batch.running import check_all
    from paraph.batch.verifying import jobs_for
    from paraph.folder_store import FolderStore

    options.check_files_or_manifest(signer, files, manifest)
    options.check_out(out, manifest)
    options.check_spares(manifest, report)
    claim, templates = options.claim_of(signer, signers, need, None, profile, household), FolderStore(store)
    jobs = list(jobs_for(entries_of(files or (), claim)))
    if explain and len(jobs) != 1:
        raise BadParameter("It draws one comparison, so give one scan.", param_hint="--explain")
    if manifest:
        raise Exit(0 if _verify_all(Manifest.read(manifest, claim), templates, as_json, out, report) else 1)

    template = templates.find(claim.signer)
    outcomes = with_progress(check_all(templates, jobs, draws=bool(report)), len(jobs), "Verifying")
    rows = []
    for one in _reported(outcomes, report, claim.signer):
        rows.append((one.job.title, one.result.decision, score_text(one.result.score), one.result.reason))
        if as_json:
            _print_json(one)
    if not as_json:
        print_table(("file", "decision", "score", "reason"), rows)
    decisions = {decision for _, decision, *_ in rows}
    if explain and template and Decision.UNREADABLE not in decisions:
        paraph.explain(template, jobs[0].entry.path, profile).save(explain, "PNG")
    if Decision.FAILED in decisions or not all(job.entry.path.exists() for job in jobs):
        raise Exit(2)
    raise Exit(0 if decisions == {Decision.ACCEPT} else 1)


@commands.command()
def locate(
    files: Annotated[list[str], Argument(help="Documents or folders.")], as_json: options.AsJson = False
) -> None:
    """Print the box of every signature, in its page's own pixels. Exits with 2 if a file is unreadable."""
    from paraph.batch.manifest import NOTHING_CLAIMED, entries_of

    files = [entry.file for entry in entries_of(files, NOTHING_CLAIMED)]
    rows, is_complete = [], True
    for file in with_progress(files, len(files), "Searching"):
        try:
            rows += [{"file": file, **asdict(box)} for box in paraph.locate(file)]
        except UnreadableError as error:
            print(printable(f"Error: {file}: {error}"), file=sys.stderr)
            is_complete = False
    if as_json:
        sys.stdout.writelines(f"{json.dumps(row)}\n" for row in rows)
    elif rows:
        print_table(list(rows[0]), [list(row.values()) for row in rows])
    elif is_complete:
        print("No signature was found.")
    raise Exit(0 if is_complete else 2)


def print_enrollment(samples: Sequence["SampleReport"], warnings: Sequence[str]) -> None:
    rows = [(sample.name, sample.status, score_text(sample.fit), sample.note) for sample in samples]
    print_table(("sample", "status", "fit", "note"), rows)
    for warning in warnings:
        print(f"Warning: {warning}")


def _enroll_all(manifest: "Manifest", store: "FolderStore", method: str, replaces: bool, out: Path | None) -> bool:
    from paraph.batch.enrolling import enroll_signer
    from paraph.parallel import map_if_worth_it
    from paraph.workers.cli.listings import report_attention

    rows = manifest.rows_of_signers()
    job = partial(enroll_signer, store, method, replaces)
    standings = with_progress(
        map_if_worth_it(job, manifest.by_signer(rows), SIGNERS_WORTH_A_POOL), len(rows), "Enrolling"
    )
    return report_attention(standings, manifest.sheet.columns, out)


def _verify_all(
    manifest: "Manifest", store: "FolderStore", as_json: bool, out: Path | None, report: Path | None
) -> bool:
    """Whether all were accepted. The journal stays while there are rows to mend, so that the next run is short."""
    from paraph.batch.journal import Journal
    from paraph.batch.running import check_all
    from paraph.batch.verifying import jobs_for
    from paraph.workers.cli.listings import csv_rows

    total = sum(1 for _ in jobs_for(manifest)) if sys.stderr.isatty() else 0  # only the progress bar needs it
    journal, counts, is_done = Journal(manifest.path, store), Counter[Decision](), False
    listing = csv_rows(out, manifest.sheet.columns, ("decision", "score", "reason")) if out or not as_json else None
    try:
        outcomes = with_progress(check_all(store, jobs_for(manifest), journal, bool(report)), total, "Verifying")
        with listing or nullcontext() as write:
            for one in _reported(outcomes, report, manifest.path.name):
                result = one.result
                counts[result.decision] += 1
                if write:
                    write(one.job.entry.cells | {"file": one.job.title}, (result.decision, result.score, result.reason))
                if as_json:
                    _print_json(one)
                if result.decision in ERRORS:
                    print(printable(result.reason), file=sys.stderr)
        is_done = not counts.keys() & ERRORS
    finally:
        journal.close(is_done)
    tally = ", ".join(f"{counts[decision]:,} {decision}" for decision in Decision if counts[decision])
    resumed = f" An earlier run had checked {journal.recalled:,}." if journal.recalled else ""
    print(f"Checked {counts.total():,}: {tally}.{resumed}", file=sys.stderr)
    return counts.keys() == {Decision.ACCEPT}


def _reported(outcomes: Iterable["Checked"], file: Path | None, title: str) -> Iterator["Checked"]:
    if file is None:
        yield from outcomes
        return
    from paraph.batch.report import Report

    report = Report()
    for one in outcomes:
        report.add(one.result.decision, one.exhibit)
        yield one
    report.write(file, title)


def _print_json(one: "Checked") -> None:
    entry, item = one.job.entry, one.job.cheque.item if one.job.cheque else None
    row = {"line": entry.line, "signer": entry.claim.signer, "columns": entry.cells} if entry.line else {}
    print(json.dumps({"file": entry.file, "item": item, **row, **asdict(one.result)}), flush=True)
