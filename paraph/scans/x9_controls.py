"""Checks a cash letter against its control records, which end each bundle, each letter and the file."""

from collections import Counter, defaultdict
from typing import NamedTuple

from paraph.amounts import from_cents
from paraph.scans.x9_records import Record

CREDIT_AMOUNTS = {"61": slice(47, 57), "62": slice(47, 61)}
ITEMS, CREDITS, CENTS, CREDIT_CENTS, RECORDS = "items", "credits", "cents", "credit cents", "records"
COUNTED_KINDS = {"10": "cash letters", "20": "bundles", "50": "images"}


class Control(NamedTuple):
    name: str
    items: slice
    total: slice
    other_counts: dict[str, slice]


CONTROLS = {  # from the innermost
    "70": Control("bundle", slice(2, 6), slice(6, 18), {"images": slice(30, 35)}),
    "90": Control("cash letter", slice(8, 16), slice(16, 30), {"bundles": slice(2, 8), "images": slice(30, 39)}),
    "99": Control("file", slice(16, 24), slice(24, 40), {"cash letters": slice(2, 8), RECORDS: slice(8, 16)}),
}


class Books:
    """Takes the records in their order. A control field that is blank or zero states nothing."""

    def __init__(self) -> None:
        self.imbalances: list[tuple[range, str]] = []  # the cheques' places, from 0, and why
        self.remarks: list[str] = []  # on counts that do not bear on any cheque
        self._all: Counter[str] = Counter()
        # Each of these is by the kind of control record.
        self._at_start: dict[str, Counter[str]] = defaultdict(Counter)
        self._explained: dict[str, Counter[str]] = defaultdict(Counter)  # by the control records within
        self._lacking: dict[str, Counter[str]] = defaultdict(Counter)

    @property
    def lacking(self) -> tuple[int, int]:
        """How many more items the control records count than there are, and for how many cents."""
        return max((level[ITEMS], level[CENTS]) for level in self._lacking.values()) if self._lacking else (0, 0)

    def enter_item(self, cents: int) -> None:
        self._all.update({ITEMS: 1, CENTS: cents})

    def enter(self, record: Record) -> None:
        self._all[RECORDS] += 1
        if record.kind in COUNTED_KINDS:
            self._all[COUNTED_KINDS[record.kind]] += 1
        elif record.kind in CREDIT_AMOUNTS:
            self._all.update({CREDITS: 1, CREDIT_CENTS: record.number(CREDIT_AMOUNTS[record.kind])})
        elif record.kind in CONTROLS:
            self._check(record, CONTROLS[record.kind], self._all - self._at_start[record.kind])
            self._at_start[record.kind], self._explained[record.kind] = self._all.copy(), Counter()

    def _check(self, record: Record, control: Control, held: Counter[str]) -> None:
        items, cents = record.number(control.items), record.number(control.total)
        # Senders differ on whether credits count, and on where a credit has its amount, which is that of its cheques.
        totals = (0, held[CENTS], held[CENTS] + held[CREDIT_CENTS], 2 * held[CENTS] * bool(held[CREDITS]))
        nearest = min(max(items, held[ITEMS]), held[ITEMS] + held[CREDITS])
        off = {ITEMS: items and items - nearest, CENTS: 0 if cents in totals else cents - held[CENTS]}
        if off[ITEMS] > 0 and off[CENTS] >= 0:
            self._lacking[record.kind].update(off)
        elif any(by not in (0, self._explained[record.kind][what]) for what, by in off.items()):
            stated = f"counts {items:,} for {from_cents(cents):,}"
            cause = f"its control record {stated}, and it holds {held[ITEMS]:,} for {from_cents(held[CENTS]):,}"
            places = range(self._all[ITEMS] - held[ITEMS], self._all[ITEMS])
            self.imbalances.append((places, f"The {control.name}'s items and total are out of balance: {cause}."))
        for what, place in control.other_counts.items():
            if not any(off.values()) and record.number(place) not in (0, held[what]):
                stated = f"{record.number(place):,} {what}"
                self.remarks.append(f"A {control.name}'s control record counts {stated}, and it holds {held[what]:,}.")
        if outer := next((kind for kind in CONTROLS if kind > record.kind), None):
            self._explained[outer].update(off)
