"""Keeping the mandates and the rules for routing numbers. A change wakes the cheques that found no signer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import ValidationError

from paraph import limits
from paraph.amounts import amount_in
from paraph.claims import needed_of
from paraph.common.records.listings import PAGE
from paraph.common.records.mandates import Changes, Mandate, Replaced, Tier
from paraph.common.records.scans import ScanJob, signers_in
from paraph.common.stores.errors import OUTAGES
from paraph.common.stores.line import Line
from paraph.common.stores.sql.database import Transaction
from paraph.common.workflows.admission import run_again
from paraph.errors import LimitError, NotFoundError, SheetError
from paraph.micr import Account, Rule
from paraph.spreadsheets import Row, Sheet

# A misspelt `up_to` must not pass for no limit, so that column is needed although its cells may be empty.
COLUMNS = ("account", "holders", "need", "up_to")
NO_LIMIT = ("", "no limit", "unlimited")
MOST_FAULTS, NAMES_SHOWN = 100, 10


def mandates_in(content: bytes) -> list[Mandate]:
    """From CSV with a row for each tier. One SheetError names all the bad rows."""
    names: dict[Account, str] = {}
    tiers: dict[Account, dict[int, Tier]] = defaultdict(dict)  # by line
    faults: list[str] = []
    for row in Sheet(content, COLUMNS, optional=["policy"]):
        try:
            account, tier = Account.named(name := row.name("account", is_needed=True)), _tier_in(row)
            if same := [line for line, other in tiers[account].items() if other.up_to == tier.up_to]:
                raise row.error(f"Line {same[0]} gives the account {name} a tier with the same up_to.")
            names.setdefault(account, name)
            tiers[account][row.line] = tier
        except SheetError as error:
            faults.append(str(error))
        if len(faults) >= MOST_FAULTS:
            break
    if faults or not names:
        raise SheetError("\n".join(["No mandate was changed.", *(faults or ["The file has no rows."])]))
    return [Mandate(account=name, tiers=tuple(tiers[account].values())) for account, name in names.items()]


def put_mandates(line: Line, mandates: Sequence[Mandate], is_trial: bool = False) -> Changes:
    """Each replaces all the tiers of its account, and other accounts stay. All are stored, or none."""
    for mandate in mandates:
        limits.SIGNERS.check(max(len(tier.holders) for tier in mandate.tiers))
    with line.database.snapshot() if is_trial else line.database.write() as db:
        changes, woken = _changes(db, mandates), []
        for some in _chunks([] if is_trial else [*changes.added, *(one.after for one in changes.changed)]):
            db.mandates.put(some)
            woken += db.results.wake_accounts([mandate.key for mandate in some])
    _wake(line, woken)
    return changes


def remove_mandates(line: Line, accounts: Sequence[str]) -> list[Mandate]:
    """All or none. Each account is its own signer again."""
    with line.database.write() as db:
        removed = [mandate_of(db, account) for account in accounts]
        for mandate in removed:
            db.mandates.remove(mandate.key)
        woken = db.results.wake_accounts([mandate.key for mandate in removed])
    _wake(line, woken)
    return removed


def mandate_of(db: Transaction, name: str) -> Mandate:
    account = Account.named(name)
    found = {mandate.key: mandate for mandate in db.mandates.with_numbers([account])}
    if account not in found:
        others = "".join(f" {mandate.account} has one." for mandate in found.values())
        raise NotFoundError(f"The account {name} has no mandate.{others}")
    return found[account]


def all_mandates(line: Line, starting: str = "") -> Iterator[Mandate]:
    after = None
    with line.database.snapshot() as db:
        while page := db.mandates.page(starting, after, PAGE):
            yield from page
            after = page[-1].account


def set_rule(line: Line, routing: str, rule: Rule | None) -> None:
    """None removes it."""
    with line.database.write() as db:
        db.routing_rules.remove(routing)
        if rule:
            db.routing_rules.put(routing, rule)
        woken = db.results.wake_routing(routing)
    _wake(line, woken)


def _wake(line: Line, jobs: Sequence[ScanJob]) -> None:
    with suppress(*OUTAGES):  # the change is stored, and the sweep finds what is due
        run_again(line, jobs)


def _tier_in(row: Row) -> Tier:
    holders, need = signers_in(row.name("holders", is_needed=True).replace("\n", ",")), row.count("need")
    if (needed := needed_of(need, len(holders))) is None:
        named = f"{len(holders)} holder{'s' * (len(holders) != 1)}"
        raise row.error(f"need is {need!r}, and must be any, all or a number. The row names {named}, split at commas.")
    try:
        limits.SIGNERS.check(len(holders))
        up_to = None if row.text("up_to").lower() in NO_LIMIT else amount_in(row.text("up_to"))
        return Tier(holders=holders, need=needed, up_to=up_to, policy=row.text("policy") or None)
    except ValidationError as error:
        raise row.error(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    except (ValueError, LimitError) as error:
        raise row.error(str(error)) from None


def _changes(db: Transaction, mandates: Sequence[Mandate]) -> Changes:
    stored = {one.key: one for some in _chunks(mandates) for one in db.mandates.with_numbers([m.key for m in some])}
    changes = Changes(warnings=_warnings(db, mandates, list(stored.values())))
    for mandate in mandates:
        if (before := stored.get(mandate.key)) is None:
            changes.added.append(mandate)
        elif before.tiers != mandate.tiers:
            changes.changed.append(Replaced(before=before, after=mandate))
        else:
            changes.unchanged += 1
    return changes


def _warnings(db: Transaction, mandates: Sequence[Mandate], stored: Sequence[Mandate]) -> list[str]:
    tiers, keys = [tier for mandate in mandates for tier in mandate.tiers], {mandate.key for mandate in mandates}
    holders = sorted({holder for tier in tiers for holder in tier.holders})
    known = {holder for some in _chunks(holders) for holder in db.signers.known_among(some)}
    concerns = {
        "Holders who have not enrolled": [holder for holder in holders if holder not in known],
        "Unknown policies, under which every cheque goes to review": sorted(
            {tier.policy for tier in tiers if tier.policy} - db.policies.all().keys()
        ),
        "Accounts on which every cheque over the last up_to goes to review": [
            mandate.account for mandate in mandates if mandate.tiers[-1].up_to
        ],
        "Mandates with a routing number, which stay and go before those without one": [
            one.account for one in stored if one.key not in keys and Account(one.key.number) in keys
        ],
    }
    return [f"{what}: {_some_of(names)}." for what, names in concerns.items() if names]


def _some_of(names: Sequence[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + f" and {more:,} more" * (more > 0)


def _chunks[Item](items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + PAGE] for start in range(0, len(items), PAGE))
