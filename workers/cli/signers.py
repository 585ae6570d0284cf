"""Commands that keep a line's signers."""

import getpass
import json
from typing import Annotated

from typer import Argument, Option, Typer, confirm

from paraph.errors import UnknownSignerError
from workers.cli.client import connected_line
from workers.cli.folder import AsJson, Signer, print_enrollment
from workers.cli.output import printable

commands = Typer()

PAGE = 1000


@commands.command()
def signers(
    starting: Annotated[str, Option(help="Only those whose id starts so.")] = "", as_json: AsJson = False
) -> None:
    """List the signers who have specimens on the line."""
    with connected_line() as line:
        page = [""]
        while page := line.enrollments.signers(starting, page[-1], PAGE):
            print("\n".join(json.dumps({"signer": signer}) if as_json else printable(signer) for signer in page))


@commands.command()
def enrollment(
    signer: Signer,
    again: Annotated[bool, Option("--again", help="Learn the template anew, with the line's present method.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what became of each of a signer's specimens on the line."""
    with connected_line() as line:
        if again:
            line.learn_again(signer)
        is_learning, last = line.is_learning(signer), line.enrollments.last(signer)
    if as_json:
        print(json.dumps({**last.model_dump(mode="json", exclude={"digests", "rulings"}), "learning": is_learning}))
    elif last.digests:
        print_enrollment(last.samples, [*last.warnings, *filter(None, [last.problem])])
    elif not is_learning:
        raise UnknownSignerError(f"The line has no specimens of {signer!r}. Add some with `paraph submit --enroll`.")
    if is_learning and not as_json:
        print("New specimens are waiting to be learned.")


@commands.command()
def retire(signer: Signer, sample: Annotated[str, Argument(help="Its name, as `paraph enrollment` shows it.")]) -> None:
    """Take one sample out of a signer's template on the line."""
    from common import reviewing

    with connected_line() as line:
        reviewing.retire(line, signer, sample, _operator())
    print("Retired. The template is being learned without it.")


@commands.command()
def erase(signer: Signer, yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False) -> None:
    """Erase a signer from the line: every specimen, the template and the history of copies."""
    if not yes:
        confirm(f"Erase {printable(signer)}? This cannot be undone.", abort=True)
    with connected_line() as line:
        line.erase(signer, _operator())
    print(f"Erased {printable(signer)}. Their scans and results stay.")


def _operator() -> str:
    return f"command:{getpass.getuser()}"
