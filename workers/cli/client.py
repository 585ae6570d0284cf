"""Commands that talk to a running line."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

from paraph.errors import ParaphError
from paraph.results import Decision
from paraph.workers.cli.options import AsJson
from paraph.workers.cli.output import print_table, printable, score_text

if TYPE_CHECKING:
    from paraph.common.records.cases import ReviewedResult
    from paraph.common.records.listings import Selection
    from paraph.common.records.scans import ScanResult
    from paraph.common.stores.line import Line

commands = Typer()

FOLLOW_SECONDS = 0.25
DAY = ["%Y-%m-%d"]


@commands.command()
def results(
    signer: Annotated[str | None, Option(help="Only this signer's.")] = None,
    decision: Annotated[Decision | None, Option(help="Only those with this decision.")] = None,
    file: Annotated[str | None, Option(help="Only those of a file with this name, in any folder.")] = None,
    day: Annotated[datetime | None, Option(formats=DAY, help="Only those of this day, in UTC.")] = None,
    batch: Annotated[str | None, Option(help="Only this batch's.")] = None,
    document: Annotated[str | None, Option("--id", help="Only this document, by its id in the logs or Flower.")] = None,
    as_json: AsJson = False,
    follow: Annotated[bool, Option("--follow", help="Go on printing results as they come.")] = False,
) -> None:
    """Print the line's results, in the order in which they finished."""
    from paraph.common.records.keys import composed
    from paraph.common.records.listings import Selection

    signer, file, batch = (name and composed(name) for name in (signer, file, batch))
    selection = Selection(signer, decision, file, day.date() if day else None, batch)
    with connected_line() as line, suppress(KeyboardInterrupt):
        chosen = _of_document(line, selection, document) if document else _listed(line, selection, follow)
        if not (as_json or follow):
            print_results(chosen)
        for result in chosen:
            text = "  ".join(map(printable, _row(result)))
            print(json.dumps(result.model_dump(mode="json")) if as_json else text, flush=follow)


@commands.command()
def retry() -> None:
    """Run every failed scan again."""
    from paraph.common.workflows.admission import retry_failed

    with connected_line() as line:
        print(f"Scans sent again: {retry_failed(line)}")


@commands.command()
def status(as_json: AsJson = False) -> None:
    """Show the roles, the backlog and what is wrong. Exits with 1 if anything is."""
    from paraph.common.workflows.status import status_of, storage_problems

    with connected_line(must_be_open=False) as line:
        found = status_of(line)
        found.problems[:0] = storage_problems(line)  # first, since a full disk causes many other problems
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
        if found.to_relearn:
            print(f"Templates that are being relearned with the new model: {found.to_relearn:,}")
        if found.disputed:
            print(f"Disputed, until a reviewer starts afresh: {printable(', '.join(found.disputed[:20]))}")
        print("\n".join(found.problems) or "All is well.")
    raise Exit(1 if found.problems else 0)


def print_results(found: Iterable[ScanResult]) -> None:
    print_table(("key", "signer", "decision", "score", "reason"), map(_row, found))


def _row(result: ScanResult) -> tuple[str, ...]:
    return (
        result.key + (f" #{result.item}" if result.item else ""),
        result.signer or "",
        result.decision,
        score_text(result.score),
        result.reason,
    )


def _of_document(line: Line, selection: Selection, task_id: str) -> Iterator[ReviewedResult]:
    with line.database.read() as db:
        return iter(db.reviews.beside(db.results.of_document(task_id.partition(".")[0], selection)))


def _listed(line: Line, selection: Selection, follow: bool) -> Iterator[ReviewedResult]:
    from paraph.common.stores.errors import OUTAGES
    from paraph.common.workflows.listing import results_after

    last = 0
    while True:
        with suppress(*(OUTAGES if follow else ())):
            for position, result in results_after(line, selection, last):
                yield result
                last = position
        if not follow:
            return
        time.sleep(FOLLOW_SECONDS)


@contextmanager
def connected_line(must_be_open: bool = True) -> Iterator[Line]:
    from redis.exceptions import RedisError

    from paraph.common.stores.line import the_line

    try:
        if must_be_open:
            the_line().check_open()
        yield the_line()
    except RedisError as error:
        raise ParaphError(f"Redis does not answer ({error}). Is the line running?") from error
