"""Commands that keep templates in a folder and need no services."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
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
    from paraph.enrollment.reports import SampleReport

commands = Typer()

DEFAULT_STORE = Path("paraph-templates")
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
    out: options.ListFile = None,
) -> None:
    """Learn a signer's template, or those of a manifest's signers, and keep it in a folder."""
    from paraph.batch.manifest import NOTHING_CLAIMED, Manifest, entries_of
    from paraph.folder_store import FolderStore
    from paraph.workers.cli.folder_batches import enroll_manifest

    options.check_files_or_manifest(signer, files, manifest)
    options.check_out(out, manifest)
    templates = FolderStore(store)
    if manifest:
        is_well = enroll_manifest(Manifest.read(manifest), templates, check_method(method), replace, out)
        raise Exit(0 if is_well else 1)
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
    out: options.ListFile = None,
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
    from paraph.workers.cli.folder_batches import shown, verify_manifest

    options.check_files_or_manifest(signer, files, manifest)
    options.check_out(out, manifest)
    options.check_spares(manifest, report)
    claim, templates = options.claim_of(signer, signers, need, None, profile, household), FolderStore(store)
    jobs = list(jobs_for(entries_of(files or (), claim)))
    if explain and len(jobs) != 1:
        raise BadParameter("It draws one comparison, so give one scan.", param_hint="--explain")
    if manifest:
        raise Exit(0 if verify_manifest(Manifest.read(manifest, claim), templates, as_json, out, report) else 1)

    template = templates.find(claim.signer)
    outcomes = with_progress(check_all(templates, jobs, draws=bool(report)), len(jobs), "Verifying")
    rows = [
        (one.job.title, one.result.decision, score_text(one.result.score), one.result.reason)
        for one in shown(outcomes, as_json, report, claim.signer)
    ]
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


def print_enrollment(samples: Sequence[SampleReport], warnings: Sequence[str]) -> None:
    rows = [(sample.name, sample.status, score_text(sample.fit), sample.note) for sample in samples]
    print_table(("sample", "status", "fit", "note"), rows)
    for warning in warnings:
        print(f"Warning: {warning}")
