"""Whose account a cheque is drawn on, which tier of its mandate applies, and whether it has been presented before."""

from typing import NamedTuple

from paraph.common.records.mandates import Mandate
from paraph.common.records.scans import Upload
from paraph.common.stores.line import Line
from paraph.common.stores.sql.database import Transaction
from paraph.micr import Account, Reading, signer_for

NO_ACCOUNT = "The cheque's on-us field names no account."
SET_A_RULE = "`paraph routing set` says where its number stands."


class Known(NamedTuple):
    """An account of the line's that a cheque may be drawn on."""

    reading: Reading
    name: str  # of its mandate, or else of its signer
    mandate: Mandate | None = None


def under_its_mandate[Cheque: Upload](db: Transaction, upload: Cheque) -> Cheque:
    """Gives the same again until a mandate, a rule or an enrolment changes it. Other scans come back as they are."""
    if not upload.is_cheque:
        return upload
    readings = upload.readings(db.routing_rules.get(upload.routing or "") if upload.item else None)
    known = [one for reading in readings for one in _known_as(db, upload.routing, reading)]
    upload = upload.model_copy(update={"mandate": None, "doubt": None})
    if len(known) > 1 or not readings:
        return _unsettled(upload, known)

    reading, name, mandate = known[0] if known else (readings[0], None, None)
    as_read = signer_for(upload.routing, reading.account)
    own = name if name and not mandate else as_read
    tier, doubt = mandate.tier_for(upload.amount) if mandate else (None, None)
    settled = {"account": reading.account, "serial": reading.serial or None, "mandate": tier, "doubt": doubt}
    if upload.item or not upload.signer:
        settled["signer"] = own
    elif not db.signers.get(upload.signer).is_known:  # the key's folder is a mere folder
        settled["signer"] = own if known and not (mandate or upload.signers) else upload.signer
    elif known and not _may_sign(upload.signer, Account.named(as_read), mandate):
        settled["doubt"] = f"The scan names {upload.signer}, who is no holder of the account {name}."
    return upload.model_copy(update=settled)


def presented[Cheque: Upload](line: Line, upload: Cheque, result_id: str) -> Cheque:
    """Notes this as the cheque's first presentment, or else says which that was."""
    if not (upload.account and upload.serial and upload.serial.strip("0")):
        return upload
    account = Account.named(upload.account, upload.routing)
    with line.database.read() as db:
        first = db.presentments.first(account, upload.serial)
    if first is None:
        with line.database.write() as db:
            db.presentments.add([(account, upload.serial, result_id)])
            first = db.presentments.first(account, upload.serial)
    return upload.model_copy(update={"presented_before": None if first == result_id else first})


def _known_as(db: Transaction, routing: str | None, reading: Reading) -> list[Known]:
    """A mandate goes before a signer, and the same routing number or spelling before any other."""
    account = Account.named(reading.account, routing)
    if mandates := [one for one in db.mandates.with_numbers([account]) if one.key.may_be(account)]:
        exact = [one for one in mandates if one.key == account]
        return [Known(reading, one.account, one) for one in exact or mandates]
    as_read = signer_for(routing, reading.account)
    signers = db.signers.known_among([as_read, *account.spellings()])
    return [Known(reading, signer) for signer in ([as_read] if as_read in signers else signers)]


def _unsettled[Cheque: Upload](upload: Cheque, known: list[Known]) -> Cheque:
    doubt = f"The cheque may be drawn on {' or on '.join(one.name for one in known)}." if known else NO_ACCOUNT
    if len({one.reading for one in known}) > 1:
        doubt += f" {SET_A_RULE}"
    unread = dict.fromkeys(("signer", "account", "serial")) if upload.item else {}
    return upload.model_copy(update={"doubt": doubt, **unread})


def _may_sign(signer: str, account: Account, mandate: Mandate | None) -> bool:
    holders = {holder for tier in mandate.tiers for holder in tier.holders} if mandate else set()
    return signer in holders or Account.named(signer).may_be(account)
