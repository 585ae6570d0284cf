"""Commands that keep templates in a folder and need no services."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option, Typer

import paraph
from paraph.errors import EnrollmentError, UnknownSignerError
from paraph.methods import DEFAULT_METHOD, PACKAGES
from paraph.results import Decision, Result
from workers.cli.output import print_table, printable, score_text, with_progress

if TYPE_CHECKING:
    from paraph.template import SampleReport

commands = Typer()

DEFAULT_STORE = Path("paraph-templates")
FILES_WORTH_A_POOL = 40
Signer = Annotated[str, Argument(help="The signer's id: any text.")]
Store = Annotated[Path, Option(envvar="PARAPH_STORE", file_okay=False, help="The folder of templates.")]
MethodName = Annotated[str, Option("--method", envvar="PARAPH_METHOD", help=f"One of: {', '.join(PACKAGES)}.")]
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
    files: Annotated[list[str], Argument(help="Scans of the signature.")],
    store: Store = DEFAULT_STORE,
    as_json: AsJson = False,
    explain: Annotated[Path | None, Option(metavar="OUT.png", help="Draw the comparison. One scan only.")] = None,
) -> None:
    """Check scans against a signer's template. Exits with 0 only if all are accepted."""
    from paraph.folder_store import FolderStore
    from paraph.parallel import map_on_all_cores
    from paraph.verification import verdict_on

    if explain and len(files) > 1:
        raise BadParameter("It draws one comparison, so give one scan.", param_hint="--explain")
    try:
        template = FolderStore(store).get(signer)
    except UnknownSignerError as error:
        results = _report(files, [Result(Decision.UNKNOWN_SIGNER, str(error))] * len(files), as_json)
    else:
        run = map_on_all_cores if len(files) >= FILES_WORTH_A_POOL else map
        results = _report(files, run(partial(verdict_on, template), files), as_json)
        if explain and results[0].decision is not Decision.UNREADABLE:
            paraph.explain(template, files[0]).save(explain, "PNG")
    if not all(Path(file).exists() for file in files):
        raise Exit(2)
    raise Exit(0 if all(result.decision is Decision.ACCEPT for result in results) else 1)


def print_enrollment(samples: Sequence["SampleReport"], warnings: Sequence[str]) -> None:
    rows = [(sample.name, sample.status, score_text(sample.fit), sample.note) for sample in samples]
    print_table(("sample", "status", "fit", "note"), rows)
    for warning in warnings:
        print(f"Warning: {warning}")


def _report(files: list[str], verdicts: Iterable[Result], as_json: bool) -> list[Result]:
    results = []
    for file, result in zip(files, with_progress(verdicts, len(files), "Verifying"), strict=True):
        results.append(result)
        if as_json:
            print(json.dumps({"file": file, **asdict(result)}), flush=True)
    if not as_json:
        rows = [(file, r.decision, score_text(r.score), r.reason) for file, r in zip(files, results, strict=True)]
        print_table(("file", "decision", "score", "reason"), rows)
    return results
