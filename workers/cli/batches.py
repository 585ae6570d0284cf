"""Commands that show a line's batches."""

import sys
import time
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from paraph.errors import NotFoundError
from paraph.workers.cli.client import connected_line
from paraph.workers.cli.output import print_table, printable
from paraph.workers.cli.tables import OutputFile, TableFormat, table_file

if TYPE_CHECKING:
    from paraph.common.records.batches import Batch, Tally
    from paraph.common.stores.line import Line

commands = Typer()

POLL_SECONDS = 0.5
ARRIVAL_SECONDS = 30  # for a batch's first file to be noticed, after which its name is taken for a slip
NEWS_SECONDS = 30


@commands.command()
def batch(
    name: Annotated[str, Argument(help="Its name, or a cash letter's key.")],
    wait: Annotated[bool, Option("--wait", help="First wait until every item has its result.")] = False,
    timeout: Annotated[float | None, Option(min=0, help="Seconds after which to stop waiting.")] = None,
    expect: Annotated[int | None, Option(min=0, max=10**9, help="Declare how many files the batch has.")] = None,
    file_format: TableFormat = None,
    output: OutputFile = None,
) -> None:
    """Print one CSV row for each item, with its outcome, and on standard error the counts and amounts.

    Exits with 1 if the batch is not complete.
    """
    from paraph.common.workflows.batches import declare, full_name
    from paraph.common.workflows.export import export_batch

    with table_file(output, file_format, has_mark=output is not None) as (file, file_format), connected_line() as line:
        if expect is not None:
            declare(line, name, expect)
        if wait:
            _wait_for(line, name, timeout)
        found = export_batch(line, full_name(line, name), file_format, file)
    print(*summary_lines(found), sep="\n", file=sys.stderr)
    raise Exit(0 if found.is_complete else 1)


@commands.command()
def batches(count: Annotated[int, Option(min=1, max=10**6, help="How many.")] = 20) -> None:
    """Show the newest batches."""
    from paraph.common.workflows.batches import newest

    with connected_line() as line:
        found = newest(line, 0, count)
    print_table(
        ("batch", "opened (UTC)", "state", "expected", "finished", "waiting for a person"),
        map(_row, found),
    )


def _row(found: Batch) -> tuple[object, ...]:
    counts = (found.expected.count, found.finished.count, found.waiting.count)
    return found.name, f"{found.opened_at:%Y-%m-%d %H:%M}", found.progress, *counts


def summary_lines(found: Batch) -> list[str]:
    def row(label: str, tally: Tally) -> str:
        amount = f"{tally.amount:>18,}" if found.has_amounts else ""
        unknown = f"  ({tally.without_amount:,} without an amount)" if amount and tally.without_amount else ""
        return f"  {label:24}{tally.count:>8,}{amount}{unknown}"

    heading = f"Batch {found.name}: {found.progress}"
    rows = [row("  " * depth + label, tally) for depth, _, label, tally in found.rows]
    return [printable(line) for line in (heading, *rows, *found.problems)]


def _wait_for(line: Line, name: str, timeout: float | None) -> None:
    """Outlasts an outage, and says now and then how far the batch has come."""
    from paraph.common.stores.errors import OUTAGES
    from paraph.common.workflows.batches import is_idle, summary

    began = told = time.monotonic()
    while (asked := time.monotonic()) - began <= (float("inf") if timeout is None else timeout):
        try:
            if (found := summary(line, name)).is_complete:
                return
            news = f"{found.finished.count:,} of {found.expected.count:,} have finished. {' '.join(found.problems[:1])}"
        except NotFoundError:
            if timeout is None and asked - began > ARRIVAL_SECONDS and is_idle(line):
                raise
            news = "The batch has not arrived."
        except OUTAGES as error:
            news = str(error)
        if asked - told > (POLL_SECONDS * 4 if told == began else NEWS_SECONDS):
            print(printable(f"Waiting: {news}"), file=sys.stderr, flush=True)
            told = asked
        time.sleep(max(POLL_SECONDS, 5 * (time.monotonic() - asked)))  # counting a long batch must not hold it up
