"""Commands that talk to a running line."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from common.export_kinds import Format, Records
from paraph.errors import ParaphError
from paraph.results import Decision
from workers.cli.folder import AsJson, Profile, Signer
from workers.cli.output import print_table, printable, score_text, with_progress

if TYPE_CHECKING:
    from common.line import Line
    from common.records import ScanResult, Selection

commands = Typer()

FOLLOW_SECONDS = 0.25


@commands.command()
def submit(
    signer: Signer,
    files: Annotated[list[Path], Argument(exists=True, dir_okay=False)],
    enroll: Annotated[bool, Option("--enroll", help="These are specimens to enrol from, not scans to check.")] = False,
    urgent: Annotated[bool, Option("--urgent", help="Overtake the backlog.")] = False,
    signers: Annotated[list[str] | None, Option("--joint", help="A signer of this joint account. Repeat it.")] = None,
    need: Annotated[str | None, Option(help="How many must sign: any, all or a number. [default: all]")] = None,
    policy: Annotated[str | None, Option(help="The name of a policy.")] = None,
    profile: Profile = None,
) -> None:
    """Put files in the line's bucket, and print their keys."""
    from common.buckets import ENROLLMENTS, SCANS
    from common.keys import encode_signer
    from common.records import metadata_for

    metadata = metadata_for(signers or [], need, policy, profile) | ({"urgent": "true"} if urgent else {})
    bucket = ENROLLMENTS if enroll else SCANS
    with connected_line() as line:
        for file in with_progress(files, len(files), "Uploading"):
            key = f"{encode_signer(signer)}/{file.name}"
            line.buckets.put(bucket, key, file.read_bytes(), metadata)
            print(f"{bucket}/{printable(key)}")


@commands.command()
def results(
    signer: Annotated[str | None, Option(help="Only this signer's.")] = None,
    decision: Annotated[Decision | None, Option(help="Only those with this decision.")] = None,
    document: Annotated[str | None, Option("--id", help="Only this document, by its id in the logs or Flower.")] = None,
    as_json: AsJson = False,
    follow: Annotated[bool, Option("--follow", help="Go on printing results as they come.")] = False,
) -> None:
    """Print the line's results, in the order in which they finished."""
    from common.records import Selection

    with connected_line() as line, suppress(KeyboardInterrupt):
        selection = Selection(signer, decision)
        pages = [line.results.find(document.partition(".")[0])] if document else _pages(line, selection, follow)
        chosen = (result for page in pages for result in line.desk.with_reviews(page) if selection.holds(result))
        if not (as_json or follow):
            print_results(chosen)
        for result in chosen:
            text = "  ".join(map(printable, _row(result)))
            print(json.dumps(result.model_dump(mode="json")) if as_json else text, flush=follow)


@commands.command()
def export(records: Records, file_format: Annotated[Format, Option("--format")] = Format.CSV) -> None:
    """Print all results or all reviews, as CSV for a spreadsheet or as JSON lines."""
    from common.export import export
    from common.refill import refill

    with connected_line() as line:
        refill(line)
        sys.stdout.buffer.writelines(text.encode() for text in export(line, records, file_format))


@commands.command()
def retry() -> None:
    """Run every failed scan again."""
    with connected_line() as line:
        failed = [line.results.recent.get(scan) for scan in line.results.recent.open_ids(Decision.FAILED)]
        print(f"Scans sent again: {sum(line.admit(result.upload, again=True) for result in failed if result)}")


@commands.command()
def status(as_json: AsJson = False) -> None:
    """Show the roles, the backlog and what is wrong. Exits with 1 if anything is."""
    from common.status import status_of

    with connected_line() as line:
        found = status_of(line)
    if as_json:
        print(json.dumps(asdict(found)))
    else:
        queues = [(name, b.unfinished, f"{b.oldest_seconds:.0f} s") for name, b in found.backlogs.items()]
        tables: dict[tuple[str, ...], Sequence[Sequence[object]]] = {
            ("role", "running"): list(found.roles.items()),
            ("queue", "unfinished", "oldest"): queues,
            ("decision", "results"): list(found.decisions.items()),
        }
        for headings, rows in tables.items() if found.roles else ():
            print_table(headings, rows)
            print()
        print("\n".join(found.problems) or "All is well.")
    raise Exit(1 if found.problems else 0)


def print_results(found: Iterable["ScanResult"]) -> None:
    print_table(("key", "signer", "decision", "score", "reason"), map(_row, found))


def _row(result: "ScanResult") -> tuple[str, ...]:
    return (
        result.key + (f" #{result.item}" if result.item else ""),
        result.signer or "",
        result.decision,
        score_text(result.score),
        result.reason,
    )


def _pages(line: "Line", selection: "Selection", follow: bool) -> Iterator[list["ScanResult"]]:
    from common.ledger import Position
    from common.line import OUTAGES
    from common.refill import refill

    position = Position()
    while True:
        with suppress(*(OUTAGES if follow else ())):
            refill(line)
            for page in line.results.pages_after(position, selection):
                yield [result for _, result in page]
                position = page[-1][0]
        if not follow:
            return
        time.sleep(FOLLOW_SECONDS)


@contextmanager
def connected_line() -> Iterator["Line"]:
    from redis.exceptions import RedisError

    from common.line import the_line

    try:
        yield the_line()
    except RedisError as error:
        raise ParaphError(f"Redis does not answer ({error}). Is the line running?") from error
