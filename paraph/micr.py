"""Which account a cheque is drawn on, from the MICR line at its foot. A slash stands for the on-us symbol."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

ON_US_CHARACTERS, MOST_SERIAL_DIGITS = 20, 10
ROUTING_PATTERN = r"^[0-9]{9}$"
SERIAL_GROUP = r"[\d*]{3,6}"  # a star is a digit that the reader could not make out
FIRST_GROUP, LAST_GROUP = re.compile(rf"({SERIAL_GROUP})[ -]+(.+)"), re.compile(rf"(.+?)[ -]+({SERIAL_GROUP})")
USUALLY_SERIAL_FIRST = re.compile(r"\d{3,5} +[\d-]{5,}")
WITH_ROUTING = re.compile(r"(\d{9})-(.+)")


class Serial(StrEnum):
    """Where the cheque's number stands in a field that it shares with the account."""

    BEFORE = "before"
    AFTER = "after"
    NONE = "none"


@dataclass(frozen=True)
class Rule:
    """How the cheques of one routing number are printed."""

    serial: Serial
    digits: int | None = None  # of the cheque's number, for senders who drop the space beside it


class Reading(NamedTuple):
    account: str
    serial: str = ""


class Account(NamedTuple):
    """An account in the form in which two spellings of it are equal."""

    number: str
    routing: str = ""  # empty where it is not known

    @classmethod
    def named(cls, text: str, routing: str | None = None) -> Account:
        """From ACCOUNT or ROUTING-ACCOUNT."""
        if both := WITH_ROUTING.fullmatch(text.strip()):
            routing, text = both.groups()
        return cls(plain_number(text), routing.zfill(9) if routing else "")

    def may_be(self, other: Account) -> bool:
        return self.number == other.number and (self.routing == other.routing or not (self.routing and other.routing))

    def spellings(self) -> list[str]:
        """Its ids as a signer, with any number of leading zeros."""
        numbers = {self.number.zfill(width) for width in range(ON_US_CHARACTERS + 1)}
        return [signer_for(self.routing, number) for number in sorted(numbers)]


def signer_for(routing: str | None, account: str) -> str:
    return f"{routing}-{account}" if routing else account


def plain_number(text: str) -> str:
    return _bare(text).upper().lstrip("0") or "0"


def readings_of(on_us: str, auxiliary: str = "", rule: Rule | None = None) -> list[Reading]:
    """Every way to read the two on-us fields, the usual one first. There is none where they name no account.

    The account stands before the last on-us symbol. The cheque's number stands in the auxiliary field, after that
    symbol, before an earlier one, or in one field with the account, which is what leaves a choice.
    """
    *before, after = (field.strip(" -") for field in on_us.split("/"))
    *earlier, shared = [field for field in before if field] or [after]
    after = after if any(before) else ""
    if not shared:
        return []
    if serial := next((one for one in map(_bare, (auxiliary.replace("/", ""), after, *earlier)) if one.strip("0")), ""):
        return [Reading(_bare(shared), serial)]
    choices = _choices(shared, rule.digits if rule else None)
    if rule and rule.serial in choices:
        return [choices[rule.serial]]
    usual = choices[Serial.BEFORE if USUALLY_SERIAL_FIRST.fullmatch(shared) else Serial.NONE]
    return [*dict.fromkeys([usual, *choices.values()])]


def _choices(shared: str, digits: int | None) -> dict[Serial, Reading]:
    whole = _bare(shared)
    choices = {Serial.NONE: Reading(whole)}
    if first := FIRST_GROUP.fullmatch(shared):
        choices[Serial.BEFORE] = Reading(_bare(first[2]), first[1])
    if last := LAST_GROUP.fullmatch(shared):
        choices[Serial.AFTER] = Reading(_bare(last[1]), last[2])
    if digits and digits < len(whole):
        choices.setdefault(Serial.BEFORE, Reading(whole[digits:], whole[:digits]))
        choices.setdefault(Serial.AFTER, Reading(whole[:-digits], whole[-digits:]))
    return choices


def _bare(text: str) -> str:
    return re.sub(r"[\s-]", "", text)
