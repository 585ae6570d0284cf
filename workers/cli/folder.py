"""Commands that keep templates in a folder and need no services."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from unicodedata import normalize

from typer import Argument, BadParameter, Exit, Option, Typer

import paraph
from paraph.errors import EnrollmentError, UnknownSignerError, UnreadableError
from paraph.methods import DEFAULT_METHOD, PACKAGES
from paraph.results import Decision, Result
from paraph.workers.cli.output import print_table, printable, score_text, with_progress

if TYPE_CHECKING:
    from paraph.batch import Job
    from paraph.enrollment.reports import SampleReport

commands = Typer()

DEFAULT_STORE = Path("paraph-templates")
FILES_WORTH_A_POOL = 40
Signer = Annotated[str, Argument(help="The signer's id: any text.", callback=lambda text: normalize("NFC", text))]
Store = Annotated[Path, Option(envvar="PARAPH_STORE", file_okay=False, help="The folder of templates.")]
MethodName = Annotated[str, Option("--method", envvar="PARAPH_METHOD", help=f"One of: {', '.join(PACKAGES)}.")]
Profile = Annotated[str | None, Option(help="Where the form is signed: a name in the file PARAPH_PROFILES.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]


@commands.command()
def enroll(
    signer: Signer,
    files: Annotated[list[Path], Argument(help="Pen files, scans or both. Five samples are a good number.")],
    store: Store = DEFAULT_STORE,
    method: MethodName = DEFAULT_METHOD,
    replace: Annotated[bool, Option("--replace", help="Discard the signer's present template.")] = False,
) -> None:
    """Learn a signer's template and keep it in a folder."""
    from paraph.folder_store import FolderStore

    templates = FolderStore(store)
    if signer in templates and not replace:
        raise EnrollmentError(f"{signer!r} is enrolled already. To discard that template, add --replace.")
    template = paraph.enroll(files, method=method)
    templates.put(signer, template)
    print_enrollment(template.samples, template.warnings)
    print(f"Enrolled {printable(signer)} for the method {method}; references: {template.references}.")


@commands.command()
def verify(
    signer: Signer,
    files: Annotated[list[str], Argument(help="Crops, whole documents or cash letters.")],
    store: Store = DEFAULT_STORE,
    as_json: AsJson = False,
    profile: Profile = None,
    explain: Annotated[Path | None, Option(metavar="OUT.png", help="Draw the comparison. One scan only.")] = None,
) -> None:
    """Check scans against a signer's template. Exits with 0 only if all are accepted."""
    from paraph.batch import jobs_in, verdict_on
    from paraph.folder_store import FolderStore
    from paraph.parallel import map_on_all_cores

    jobs = [job for file in files for job in jobs_in(file)]
    if explain and len(jobs) > 1:
        raise BadParameter("It draws one comparison, so give one scan.", param_hint="--explain")
    try:
        template = FolderStore(store).get(signer)
    except UnknownSignerError as error:
        results = _report(jobs, [Result(Decision.UNKNOWN_SIGNER, str(error))] * len(jobs), as_json)
    else:
        run = map_on_all_cores if len(jobs) >= FILES_WORTH_A_POOL else map
        results = _report(jobs, run(partial(verdict_on, template, profile), jobs), as_json)
        if explain and results[0].decision is not Decision.UNREADABLE:
            paraph.explain(template, files[0], profile).save(explain, "PNG")
    if not all(Path(file).exists() for file in files):
        raise Exit(2)
    raise Exit(0 if all(result.decision is Decision.ACCEPT for result in results) else 1)


@commands.command()
def locate(files: Annotated[list[str], Argument(help="Documents.")], as_json: AsJson = False) -> None:
    """Print the box of every signature, in its page's own pixels. Exits with 2 if a file is unreadable."""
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


def _report(jobs: Sequence["Job"], verdicts: Iterable[Result], as_json: bool) -> list[Result]:
    results, rows = [], []
    for job, result in zip(jobs, with_progress(verdicts, len(jobs), "Verifying"), strict=True):
        item = job.cheque.item if job.cheque else None
        results.append(result)
        rows.append(
            (job.file + (f" #{item}" if item else ""), result.decision, score_text(result.score), result.reason)
        )
        if as_json:
            print(json.dumps({"file": job.file, "item": item, **asdict(result)}), flush=True)
    if not as_json:
        print_table(("file", "decision", "score", "reason"), rows)
    return results
