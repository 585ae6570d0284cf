"""How the two networks of `elastic` learn from a corpus, and how they are exported."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor

from paraph.arrays import Floats
from paraph.training.distortion import distorted, draw_distortions
from paraph.training.eight_bits import to_eight_bits
from paraph.training.groups import REFERENCES, Groups
from paraph.training.hands import Hand
from paraph.training.lesson import DEVICE, write_onnx
from paraph.training.matching import Matching
from paraph.training.outline_pool import HandOutlines, empty_pool

GROUPS_PER_STEP = 4
CALIBRATING_OUTLINES = 200


class MatchingLesson:
    name, steps, has_one_shape = "elastic", 11_600, True

    def __init__(self, hands: Sequence[Hand], outlines: Iterable[HandOutlines], groups: int = GROUPS_PER_STEP) -> None:
        """`outlines` has one entry for each of the hands."""
        self._groups, self._groups_per_step = Groups(hands), groups
        self._pool = [torch.empty_like(torch.from_numpy(part), device=DEVICE) for part in empty_pool(hands)]
        row = 0
        for of_hand in outlines:
            for pooled, part in zip(self._pool, of_hand, strict=True):
                pooled[row : row + len(part)] = torch.from_numpy(part)
            row += len(of_hand.steps)

    def new_network(self) -> Matching:
        return Matching()

    def batch(self, rng: np.random.Generator) -> list[Floats]:
        choices = Random(int(rng.integers(2**62)))  # it makes single choices far faster than NumPy does
        groups = [self._groups.draw(choices) for _ in range(self._groups_per_step)]
        rows, is_imitation, *masks = map(np.array, zip(*groups, strict=True))
        distortions = [np.concatenate(part) for part in draw_distortions(is_imitation, rng)]
        return [rows.ravel(), *(mask.astype(np.float32) for mask in masks), *distortions]

    def loss(self, network: Matching, *batch: Tensor) -> Tensor:
        rows, is_other_act, is_usable, *distortions = batch
        steps, places, traits = (part[rows] for part in self._pool)
        return network(*distorted(steps, places, *distortions), traits, is_other_act, is_usable)

    def export(self, network: Matching, folder: Path) -> None:
        rows = np.random.default_rng(0).integers(len(self._pool[0]), size=(CALIBRATING_OUTLINES, 1))
        outlines = [
            {name: part[row].cpu() for name, part in zip(HandOutlines._fields, self._pool, strict=True)} for row in rows
        ]
        write_onnx(network.describer, outlines[0], folder / "describer.onnx")
        feeds = ({name: part.numpy() for name, part in outline.items()} for outline in outlines)
        to_eight_bits(folder / "describer.onnx", ("Conv", "Relu"), feeds)

        windows, traits = network.describer(**outlines[0])
        of_references = {
            "matches": windows[:, None].repeat(1, REFERENCES, 1, 1),
            "usual": torch.ones(1, REFERENCES, windows.shape[1]),
            "their_traits": traits[:, None].repeat(1, REFERENCES, 1),
            "is_usable": torch.ones(1, REFERENCES),
        }
        free_axes = {name: {1: "references"} for name in of_references}
        write_onnx(
            network.judge, {"windows": windows, "traits": traits, **of_references}, folder / "judge.onnx", free_axes
        )
