"""Draws the groups that the networks learn from: some genuine samples of one writer, and some that are not."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from paraph.arrays import Pixels
from paraph.corpus import Writer
from paraph.enrollment.specimen_files import read_specimens
from paraph.errors import CorpusError
from paraph.training.augmentation import Distortion, on_another_paper

GENUINE, FORGED = 5, 3
STRANGER_SHARE = 0.08
IMITATION_SHARE = 0.05
TRACE_SHARE = 0.4


@dataclass(frozen=True)
class Act:
    """One signing act as packed bits, from paper or a tablet or both."""

    scan: Pixels | None
    trace: Pixels | None

    def mask(self, rng: np.random.Generator) -> Pixels:
        from_tablet = self.scan is None or (self.trace is not None and rng.random() < TRACE_SHARE)
        packed = self.trace if from_tablet else self.scan
        assert packed is not None
        return np.unpackbits(packed, axis=1) * np.uint8(255)


@dataclass(frozen=True)
class Hand:
    set_name: str
    genuine: list[Act]
    forged: list[Act]


def read_hand(writer: Writer) -> Hand:
    genuine, forged = (_acts(samples.scans, samples.traces) for samples in (writer.genuine, writer.forged))
    return Hand(writer.set_name, genuine, forged)


def _acts(scans: Iterable[Path], traces: Iterable[Path]) -> list[Act]:
    paper, tablet = (
        {
            (file.stem, place): np.packbits(specimen.ink.mask, axis=1)
            for file in files
            for place, specimen in enumerate(read_specimens(file))
            if specimen
        }
        for files in (scans, traces)
    )
    return [Act(paper.get(name), tablet.get(name)) for name in sorted(paper.keys() | tablet.keys())]


class Groups:
    def __init__(self, hands: Iterable[Hand]) -> None:
        self._hands = [hand for hand in hands if len(hand.genuine) >= GENUINE]
        if len(self._hands) < 2:
            raise CorpusError(f"Training needs two writers or more with {GENUINE} genuine samples each.")
        # A large set must not drown out the other scripts, and real forgeries teach the most.
        sizes = Counter(hand.set_name for hand in self._hands)
        weights = np.array([sizes[hand.set_name] ** -0.5 * _worth(hand) for hand in self._hands])
        self._chances = weights / weights.sum()

    def draw(self, rng: np.random.Generator) -> list[Pixels]:
        """GENUINE masks and then FORGED ones, all distorted into the same new writer."""
        hand = self._hands[rng.choice(len(self._hands), p=self._chances)]
        distortion = Distortion.new_writer(rng)
        genuine = [hand.genuine[place] for place in rng.permutation(len(hand.genuine))]
        samples = [(act, distortion) for act in genuine[:GENUINE]]
        forged = [hand.forged[place] for place in rng.permutation(len(hand.forged))[:FORGED]]
        for _ in range(FORGED):
            chance = rng.random()
            if chance < STRANGER_SHARE:
                samples.append((_any(self._stranger_to(hand, rng).genuine, rng), distortion))
            elif chance < STRANGER_SHARE + IMITATION_SHARE or not forged:
                samples.append((_any(genuine[GENUINE:] or genuine, rng), distortion.imitated(rng)))
            else:
                samples.append((forged.pop(), distortion))
        return [on_another_paper(way.another_day(rng).apply(act.mask(rng)), rng) for act, way in samples]

    def _stranger_to(self, hand: Hand, rng: np.random.Generator) -> Hand:
        others = [other for other in self._hands if other is not hand]
        alike = [other for other in others if other.set_name == hand.set_name] or others
        return alike[rng.integers(len(alike))]


def _worth(hand: Hand) -> float:
    on_paper = any(act.scan is not None for act in hand.genuine)
    return (1 if hand.forged else 0.5) * (1 if on_paper else 0.6)


def _any(acts: list[Act], rng: np.random.Generator) -> Act:
    return acts[rng.integers(len(acts))]
