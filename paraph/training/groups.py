"""Draws the groups that the networks learn from: a writer's references, and genuine and forged signatures to judge."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import NamedTuple

from paraph.errors import CorpusError
from paraph.training.captures import Capture
from paraph.training.hands import DEVICES, Hand
from paraph.training.outline_pool import VERSIONS, versions_of

REFERENCES, GENUINE, FORGED = 6, 4, 4
FEWEST_ACTS = 3
COUNT_SHARES = {1: 2, 2: 1, 3: 2, 4: 2, 5: 6, 6: 3}  # how many of the references a signature is judged against
STRANGER_SHARE, IMITATION_SHARE = 0.05, 0.02
TABLET_SHARE, SCREENING_SHARE = 0.55, 0.2  # enrolled from traces: of the groups with scans too, and of those without
NO_PRESSURE_SHARE = 0.35  # of the groups that are enrolled from traces
MIXED_SHARE, REPEATED_SHARE, ALIKE_SHARE = 0.06, 0.02, 0.35
REFERENCE_SHARES = {Capture.CLEAN: 85, Capture.COARSE: 5, Capture.THICK: 4, Capture.TINY: 3, Capture.TINY_BITONAL: 3}
QUESTIONED_SHARES = {Capture.CLEAN: 80, Capture.COARSE: 15, Capture.THICK: 1, Capture.TINY: 3, Capture.TINY_BITONAL: 1}
TRACES_ONLY_WORTH, NO_FORGERIES_WORTH, DEVICES_WORTH = 0.3, 0.6, 0.35
PLACES = {capture: [place for place, one in enumerate(VERSIONS) if one is capture] for capture in Capture}


class Group(NamedTuple):
    rows: list[int]  # in the pool: REFERENCES, then GENUINE, then FORGED
    is_imitation: list[bool]  # for each row: a genuine signature that other proportions must make a forgery of
    is_other_act: list[list[bool]]  # for each genuine signature, the references that are not that same signing act
    is_usable: list[list[bool]]  # for each questioned signature, the references that it is judged against


@dataclass(frozen=True, eq=False)
class _Writer:
    """Each act is given by its rows in the pool."""

    hand: Hand
    genuine: list[range]
    forged: list[range]

    @cached_property
    def on_paper(self) -> set[range]:
        return {rows for rows, act in zip(self.genuine, self.hand.genuine, strict=True) if act.scan is not None}


class Groups:
    def __init__(self, hands: Sequence[Hand]) -> None:
        """`hands` come in the pool's order."""
        writers, start = [], 0
        for hand in hands:
            ends = list(accumulate((len(versions_of(act)) for act in hand.genuine + hand.forged), initial=start))
            acts, start = list(map(range, ends[:-1], ends[1:], strict=True)), ends[-1]
            writers.append(_Writer(hand, acts[: len(hand.genuine)], acts[len(hand.genuine) :]))
        self._writers = [writer for writer in writers if len(writer.genuine) >= FEWEST_ACTS]
        if len(self._writers) < 2:
            raise CorpusError(f"Training needs two writers or more with {FEWEST_ACTS} genuine samples each.")
        self._peers = defaultdict(list)
        for writer in self._writers:
            self._peers[writer.hand.set_name, writer.hand.text].append(writer)
        # A large set must not drown out the other scripts, and real forgeries on paper teach the most.
        sizes = Counter(writer.hand.set_name for writer in self._writers)
        self._weights = list(accumulate(sizes[one.hand.set_name] ** -0.7 * _worth(one.hand) for one in self._writers))

    def draw(self, rng: Random) -> Group:
        [writer] = rng.choices(self._writers, cum_weights=self._weights)
        acts = rng.sample(writer.genuine, len(writer.genuine))
        # Where the forgeries are on paper, a genuine signature that was drawn from a trace would give itself away.
        questionable = [act for act in reversed(acts) if act in writer.on_paper] or acts[::-1]
        references, genuine = acts[:REFERENCES], (questionable * GENUINE)[:GENUINE]
        if rng.random() < REPEATED_SHARE:  # as from a card that was scanned twice
            references = references[: REFERENCES // 2] * 2
        forged, is_imitation = zip(*(self._forgery(writer, act, rng) for act in genuine), strict=True)
        is_other_act = [[*(one != act for one in references), *[False] * REFERENCES][:REFERENCES] for act in genuine]
        is_usable = [_some_of(others, rng) for others in is_other_act]
        enrolled, questioned = _captures(writer, rng)
        rows = [_row(act, one, rng) for act, one in zip(references * REFERENCES, enrolled, strict=False)]
        rows += [_row(act, questioned, rng) for act in (*genuine, *forged)]
        return Group(rows, [False] * (REFERENCES + GENUINE) + list(is_imitation), is_other_act, is_usable * 2)

    def _forgery(self, writer: _Writer, genuine: range, rng: Random) -> tuple[range, bool]:
        chance = rng.random()
        if writer.hand.text is not None:  # the same name by another writer, and on the same device where possible
            other = self._peer_of(writer, rng).genuine
            return other[writer.genuine.index(genuine) % len(other)], False
        if chance < STRANGER_SHARE:
            return rng.choice(self._peer_of(writer, rng).genuine), False
        if chance < STRANGER_SHARE + IMITATION_SHARE or not writer.forged:
            return genuine, True
        return rng.choice(writer.forged), False

    def _peer_of(self, writer: _Writer, rng: Random) -> _Writer:
        peers = self._peers[writer.hand.set_name, writer.hand.text]
        return rng.choice([one for one in (peers if len(peers) > 1 else self._writers) if one is not writer])


def _worth(hand: Hand) -> float:
    if hand.set_name == DEVICES:
        return DEVICES_WORTH
    is_on_paper = any(act.scan is not None for act in hand.genuine)
    return (1 if hand.forged else NO_FORGERIES_WORTH) * (1 if is_on_paper else TRACES_ONLY_WORTH)


def _some_of(is_other_act: list[bool], rng: Random) -> list[bool]:
    others = [place for place, is_other in enumerate(is_other_act) if is_other]
    chosen = rng.sample(others, min(_one_of(COUNT_SHARES, rng), len(others)))
    return [place in chosen for place in range(REFERENCES)]


def _captures(writer: _Writer, rng: Random) -> tuple[list[Capture], Capture]:
    """One for each reference, and one for all questioned signatures, so that it says nothing about their labels."""
    enrolled, questioned = (Capture(_one_of(shares, rng)) for shares in (REFERENCE_SHARES, QUESTIONED_SHARES))
    if rng.random() < ALIKE_SHARE:
        questioned = enrolled
    if len(writer.genuine[0]) == len(VERSIONS) and rng.random() < (
        TABLET_SHARE if writer.on_paper else SCREENING_SHARE
    ):
        enrolled = Capture.DRAWN_WITHOUT_PRESSURE if rng.random() < NO_PRESSURE_SHARE else Capture.DRAWN
        # Only real paper can teach how far ink departs from a drawn trace. Otherwise traces are judged against traces.
        if not writer.on_paper:
            questioned = enrolled
    if rng.random() < MIXED_SHARE:
        return rng.choices([enrolled, Capture.CLEAN, Capture(_one_of(REFERENCE_SHARES, rng))], k=REFERENCES), questioned
    return [enrolled] * REFERENCES, questioned


def _row(act: range, capture: Capture, rng: Random) -> int:
    places = PLACES[capture] if PLACES[capture][0] < len(act) else PLACES[Capture.CLEAN]
    return act[rng.choice(places)]


def _one_of(shares: dict[int, int] | dict[Capture, int], rng: Random) -> int:
    return rng.choices(list(shares), list(shares.values()))[0]
