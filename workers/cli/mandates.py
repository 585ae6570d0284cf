"""Commands that keep a bank's mandates, and its rules for routing numbers."""

import re
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from paraph.micr import MOST_SERIAL_DIGITS, ROUTING_PATTERN, Rule, Serial
from paraph.workers.cli.client import connected_line
from paraph.workers.cli.output import print_table, printable

mandates = Typer(name="mandates", help="Who may sign for each account, and up to which amount.", no_args_is_help=True)
routing = Typer(name="routing", help="Where a cheque's number stands beside its account.", no_args_is_help=True)
commands = Typer()
for group in (mandates, routing):
    commands.add_typer(group)


def _checked_routing(text: str) -> str:
    if not re.fullmatch(ROUTING_PATTERN, text):
        raise BadParameter("It has nine digits.")
    return text


Routing = Annotated[str, Argument(metavar="ROUTING", callback=_checked_routing)]


@mandates.command("import")
def import_mandates(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="CSV: account, holders, need, up_to, policy.")],
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would change.")] = False,
) -> None:
    """Give the file's accounts its tiers, all or nothing, and show what that changes. Other accounts stay."""
    from paraph.common.workflows.mandates import mandates_in, put_mandates

    found = mandates_in(file.read_bytes())
    with connected_line() as line:
        changes = put_mandates(line, found, dry_run)
    for mandate in changes.added:
        print(printable(f"added    {mandate.account}: {mandate}"))
    for one in changes.changed:
        print(printable(f"changed  {one.after.account}: {one.after}"), printable(f"    was  {one.before}"), sep="\n")
    for warning in changes.warnings:
        print(printable(f"Warning: {warning}"))
    counts = f"{len(changes.added):,} added, {len(changes.changed):,} changed, {changes.unchanged:,} unchanged."
    print(f"Nothing was stored. It would be: {counts}" if dry_run else f"Mandates: {counts}")


@mandates.command("list")
def list_mandates(
    starting: Annotated[str, Argument(help="Only accounts whose number starts so.")] = "",
    as_json: Annotated[bool, Option("--json", help="Print JSON, one mandate a line.")] = False,
) -> None:
    """Print the mandates, as CSV that can be imported again."""
    from paraph.common.records.scans import listing_of
    from paraph.common.workflows.mandates import COLUMNS, all_mandates
    from paraph.spreadsheets import csv_line

    write = sys.stdout.buffer.write
    with connected_line() as line:
        write(b"" if as_json else csv_line([*COLUMNS, "policy"]).encode())
        for mandate in all_mandates(line, starting):
            rows = ([mandate.account, listing_of(t.holders), t.need, t.up_to, t.policy] for t in mandate.tiers)
            write((f"{mandate.model_dump_json()}\n" if as_json else "".join(map(csv_line, rows))).encode())


@mandates.command("remove")
def remove_mandates(accounts: Annotated[list[str], Argument()]) -> None:
    """Remove mandates. Each account is then its own signer."""
    from paraph.common.workflows.mandates import remove_mandates

    with connected_line() as line:
        for mandate in remove_mandates(line, accounts):
            print(printable(f"removed  {mandate.account}: {mandate}"))


@routing.command("set")
def set_routing(
    number: Routing,
    serial: Annotated[Serial, Option(help="In 0557 1004/, `before` makes 1004 the account, and `none` 05571004.")],
    digits: Annotated[
        int | None, Option(min=1, max=MOST_SERIAL_DIGITS, help="The serial's length, where no space sets it off.")
    ] = None,
) -> None:
    """Say how this routing number's cheques are printed. Those that wait for it are checked."""
    from paraph.common.workflows.mandates import set_rule

    with connected_line() as line:
        set_rule(line, number, Rule(serial, digits))


@routing.command("list")
def list_routings() -> None:
    """Show every rule."""
    with connected_line() as line, line.database.read() as db:
        rules = db.routing_rules.all()
    print_table(("routing", "serial", "digits"), [(number, r.serial, r.digits or "") for number, r in rules.items()])


@routing.command("remove")
def remove_routing(number: Routing) -> None:
    """Remove a rule. The known accounts then settle how a cheque is read."""
    from paraph.common.workflows.mandates import set_rule

    with connected_line() as line:
        set_rule(line, number, None)
