"""How one member of `elastic`, a describer with its judge, learns from a corpus, and how it is exported."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor

from paraph.arrays import Floats
from paraph.training.designs import DESIGNS
from paraph.training.distortion import distorted, draw_distortions
from paraph.training.eight_bits import to_eight_bits
from paraph.training.groups import REFERENCES, Groups
from paraph.training.hands import Hand
from paraph.training.lesson import DEVICE, write_onnx
from paraph.training.matching import Matching
from paraph.training.outline_pool import HandOutlines, empty_pool

ADAPTING_STEPS, ADAPTING_GROUPS, ADAPTING_RATE = 600, 4, 0.05  # the last as a share of the usual learning rate
CALIBRATING_OUTLINES = 200


class Pool:
    """All the outlines, where the networks will run, and the way to draw groups of them."""

    def __init__(self, hands: Sequence[Hand], outlines: Iterable[HandOutlines]) -> None:
        """`outlines` has one entry for each of the hands."""
        self.groups = Groups(hands)
        self._parts = [torch.empty_like(torch.from_numpy(part), device=DEVICE) for part in empty_pool(hands)]
        row = 0
        for of_hand in outlines:
            for pooled, part in zip(self._parts, of_hand, strict=True):
                pooled[row : row + len(part)] = torch.from_numpy(part)
            row += len(of_hand.steps)

    def __len__(self) -> int:
        return len(self._parts[0])

    def __getitem__(self, rows: Tensor) -> list[Tensor]:
        """The steps, places and traits of those outlines."""
        return [part[rows] for part in self._parts]


class MatchingLesson:
    has_one_shape = True

    def __init__(self, pool: Pool, member: int, start: Path | None = None) -> None:
        """`start` is a folder of models. Their weights are then adapted gently, in place of random ones."""
        self._pool, self._member, self.name = pool, member, f"elastic-{member}"
        self._start = start and start / f"{self.name}.weights"
        self._design = design = DESIGNS[member]
        plan = (ADAPTING_STEPS, ADAPTING_GROUPS, ADAPTING_RATE) if start else (design.steps, design.groups, 1.0)
        self.steps, self._groups_per_step, self.rate = plan

    def new_network(self) -> Matching:
        network = Matching(self._design)
        if self._start:
            network.load_state_dict(torch.load(self._start, weights_only=True))
            network.keep_statistics()
        return network

    def batch(self, rng: np.random.Generator) -> list[Floats]:
        choices = Random(int(rng.integers(2**62)))  # it makes single choices far faster than NumPy does
        groups = [self._pool.groups.draw(choices) for _ in range(self._groups_per_step)]
        rows, is_imitation, *masks = map(np.array, zip(*groups, strict=True))
        distortions = [np.concatenate(part) for part in draw_distortions(is_imitation, rng)]
        return [rows.ravel(), *(mask.astype(np.float32) for mask in masks), *distortions]

    def loss(self, network: Matching, *batch: Tensor) -> Tensor:
        rows, is_other_act, is_usable, *distortions = batch
        steps, places, traits = self._pool[rows]
        return network(*distorted(steps, places, *distortions), traits, is_other_act, is_usable)

    def export(self, network: Matching, folder: Path) -> None:
        torch.save(network.state_dict(), folder / f"{self.name}.weights")
        describer, judge = (folder / f"{name}-{self._member}.onnx" for name in ("describer", "judge"))
        rows = torch.from_numpy(np.random.default_rng(0).integers(len(self._pool), size=(CALIBRATING_OUTLINES, 1)))
        outlines = [
            {name: part.cpu() for name, part in zip(HandOutlines._fields, self._pool[row], strict=True)} for row in rows
        ]
        write_onnx(network.describer, outlines[0], describer)
        feeds = ({name: part.numpy() for name, part in outline.items()} for outline in outlines)
        to_eight_bits(describer, feeds)

        windows, traits = network.describer(**outlines[0])
        of_references = {
            "matches": windows[:, None].repeat(1, REFERENCES, 1, 1),
            "usual": torch.ones(1, REFERENCES, windows.shape[1]),
            "their_traits": traits[:, None].repeat(1, REFERENCES, 1),
            "is_usable": torch.ones(1, REFERENCES),
        }
        free_axes = {name: {1: "references"} for name in of_references}
        write_onnx(network.judge, {"windows": windows, "traits": traits, **of_references}, judge, free_axes)
