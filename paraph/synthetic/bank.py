"""A made-up bank's files for one night: signature cards with their manifest, mandates, and a cash letter."""

from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from paraph.amounts import in_cents
from paraph.pen import Trace
from paraph.synthetic.cash_letters import ROUTING, Item, records_of, with_lengths
from paraph.synthetic.documents import Face, card_of, cheque_of
from paraph.synthetic.signer import Signer

SOLE, JOINT = "4455667", "7788990"
HANDS = {"C-001": Signer(1), "C-002": Signer(3), f"{ROUTING}-{SOLE}": Signer(2)}
ON_A_CARD = 5
SMALL, LARGE = (Decimal("1250.00"), "Twelve hundred fifty"), (Decimal("25000.00"), "Twenty-five thousand")
MANDATES = f"""account,holders,need,up_to
00{JOINT},"C-001,C-002",1,10000.00
00{JOINT},"C-001,C-002",2,
"""


class Story(NamedTuple):
    truth: str
    face: Face
    signatures: list[Trace]


def stories() -> list[Story]:
    """The cheques in the cash letter."""
    first, second, sole = HANDS.values()
    genuine = Story("genuine", Face(*SMALL, SOLE, 101), [sole.sign(10)])
    return [
        genuine,
        Story("a skilled forgery", Face(*SMALL, SOLE, 102), [sole.forge(0)]),
        Story("signed by a stranger", Face(*SMALL, SOLE, 103), [Signer(101).sign(0)]),
        Story("not signed", Face(*SMALL, SOLE, 104), []),
        Story("one of two holders", Face(*SMALL, JOINT, 201), [first.sign(10)]),
        Story("one of two holders", Face(*LARGE, JOINT, 202), [first.sign(11)]),
        Story("both holders", Face(*LARGE, JOINT, 203), [first.sign(12), second.sign(10)]),
        genuine._replace(truth="the first again"),
        Story("no card on file", Face(*SMALL, "1122334", 301), [Signer(4).sign(0)]),
    ]


def write_files(folder: Path) -> None:
    """cards.csv with cards/, mandates.csv and night.x937."""
    (folder / "cards").mkdir(parents=True, exist_ok=True)
    manifest = ["file,signer"]
    for number, (name, hand) in enumerate(HANDS.items(), 1):
        (folder / f"cards/{number}.tif").write_bytes(card_of([*map(hand.sign, range(ON_A_CARD))], seed=number))
        manifest.append(f"cards/{number}.tif,{name}")
    (folder / "cards.csv").write_text("\n".join([*manifest, ""]), "utf-8")
    (folder / "mandates.csv").write_text(MANDATES, "utf-8")
    items = [
        Item(f"{face.account}/{face.serial}", cheque_of(signatures, face.serial, face), in_cents(face.amount))
        for _, face, signatures in stories()
    ]
    (folder / "night.x937").write_bytes(with_lengths(records_of(items)))
