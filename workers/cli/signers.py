"""Commands that keep a line's signers."""

import getpass
import json
from typing import Annotated

from typer import Argument, Option, Typer, confirm

from paraph.workers.cli.client import connected_line
from paraph.workers.cli.folder import print_enrollment
from paraph.workers.cli.options import AsJson, Signer
from paraph.workers.cli.output import printable

commands = Typer()

PAGE = 1000
Sample = Annotated[str, Argument(help="Its name, as `paraph enrollment` shows it.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask.")]


@commands.command()
def signers(
    starting: Annotated[str, Option(help="Only those whose id starts so.")] = "", as_json: AsJson = False
) -> None:
    """List the signers who have specimens or a template on the line."""
    from paraph.common.records.keys import composed

    with connected_line() as line, line.database.read() as db:
        page = [""]
        while page := db.signers.names(composed(starting), page[-1], PAGE):
            print("\n".join(json.dumps({"signer": signer}) if as_json else printable(signer) for signer in page))


@commands.command()
def enrollment(
    signer: Signer,
    again: Annotated[bool, Option("--again", help="Learn the template anew, with the line's present method.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what became of each of a signer's specimens on the line."""
    from paraph.common.workflows.admission import learn_again
    from paraph.common.workflows.listing import report_on

    with connected_line() as line:
        if again:
            learn_again(line, signer)
        report = report_on(line, signer)
    if as_json:
        print(json.dumps(report.model_dump(mode="json")))
        return
    print_enrollment(report.samples, [*report.warnings, *filter(None, [report.problem])])
    if report.learning:
        print("New specimens are waiting to be learned.")


@commands.command()
def retire(signer: Signer, sample: Sample) -> None:
    """Take one sample out of a signer's template on the line."""
    from paraph.common.workflows.reviewing import rule_on_sample

    with connected_line() as line:
        rule_on_sample(line, signer, sample, "reject", _operator())
    print("Retired. The template is being learned without it.")


@commands.command()
def admit(signer: Signer, sample: Sample) -> None:
    """Make a sample a reference, though it was held, left out or retired."""
    from paraph.common.workflows.reviewing import rule_on_sample

    with connected_line() as line:
        rule_on_sample(line, signer, sample, "accept", _operator())
    print("Admitted. The template is being learned with it.")


@commands.command()
def afresh(
    signer: Signer,
    samples: Annotated[list[str] | None, Argument(help="Their names, as `paraph enrollment` shows them.")] = None,
    yes: Yes = False,
) -> None:
    """Start afresh: these samples become the signer's only references, and a dispute ends."""
    from paraph.common.workflows.reviewing import start_afresh

    if not (samples or yes):
        confirm(f"With no sample chosen, whoever enrols next becomes {printable(signer)}. Go on?", abort=True)
    with connected_line() as line:
        start_afresh(line, signer, samples or [], _operator())
    print("Started afresh. All other samples are retired.")


@commands.command()
def erase(signer: Signer, yes: Yes = False) -> None:
    """Erase a signer from the line: every specimen, the template and the imprints."""
    from paraph.common.workflows.erasing import erase

    if not yes:
        staying = (
            "Their scans stay, with the signatures on them, and so do results and reviews. Their open cases close."
        )
        confirm(f"Erase {printable(signer)}? {staying} This cannot be undone.", abort=True)
    with connected_line() as line:
        erase(line, signer, _operator())
    print(f"Erased {printable(signer)}. Their scans and results stay.")


def _operator() -> str:
    return f"command:{getpass.getuser()}"
