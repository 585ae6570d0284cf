"""Synthetic X9.37 cash letters, with only the fields that paraph reads."""

from collections.abc import Sequence
from typing import NamedTuple

ROUTING = "000000000"  # no bank's


class Item(NamedTuple):
    on_us: str
    front: bytes | None
    cents: int = 0
    auxiliary_on_us: str = ""
    routing: str = ROUTING


def records_of(*bundles: Sequence[Item], encoding: str = "ascii") -> list[bytes]:
    """One cash letter, whose control records agree with its items. Each cheque also has a back."""

    def record(text: str, picture: bytes = b"") -> bytes:
        return text.ljust(80).encode(encoding) + picture

    def view(side: str, picture: bytes) -> list[bytes]:
        return [record("50".ljust(31, "0") + side), record("52".ljust(101) + f"{len(picture):016}", picture)]

    records, count, total = [record("01"), record("10")], 0, 0
    for bundle in bundles:
        records.append(record("20"))
        for item in bundle:
            count, total = count + 1, total + item.cents
            micr = f"{item.auxiliary_on_us:>15} {item.routing}{item.on_us:>20}"
            records += [record(f"25{micr}{item.cents:010}{count:015}"), *view("1", b"back")]
            records += view("0", item.front) if item.front else []
        records.append(record(f"70{len(bundle):04}{sum(item.cents for item in bundle):012}"))
    records.append(record(f"90{len(bundles):06}{count:08}{total:014}"))
    return [*records, record(f"99{1:06}{len(records) + 1:08}{count:08}{total:016}")]


def with_lengths(records: Sequence[bytes]) -> bytes:
    """The file, as most banks exchange it."""
    return b"".join(len(record).to_bytes(4) + record for record in records)
