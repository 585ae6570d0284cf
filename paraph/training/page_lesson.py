"""How one of the page networks learns by its recipe, and how it is exported."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from paraph.arrays import Floats
from paraph.training.eight_bits import to_eight_bits
from paraph.training.lesson import write_onnx
from paraph.training.page_examples import PageExamples
from paraph.training.recipes import FINDING

CALIBRATING_BATCHES = 3


class PageLesson:
    rate, has_one_shape = 1.0, False

    def __init__(self, name: str, examples: PageExamples) -> None:
        self._recipe, self._examples = FINDING[name], examples
        self.name, self.steps = name, self._recipe.steps

    def new_network(self) -> nn.Module:
        return self._recipe.network()

    def batch(self, rng: np.random.Generator) -> list[Floats]:
        return self._recipe.batch(self._examples, rng)

    def loss(self, network: nn.Module, *batch: Tensor) -> Tensor:
        return self._recipe.loss(network(batch[0].contiguous(memory_format=torch.channels_last)), *batch)

    def export(self, network: nn.Module, folder: Path) -> None:
        pictures = [one for seed in range(CALIBRATING_BATCHES) for one in self.batch(np.random.default_rng(seed))[0]]
        file, free_axes = folder / f"{self.name}.onnx", {"input": {2: "height", 3: "width"}}
        example = {"input": torch.from_numpy(pictures[0][None])}
        write_onnx(network, example, file, free_axes if self._recipe.takes_any_size else None)
        if self._recipe.in_eight_bits:
            to_eight_bits(file, ({"input": picture[None]} for picture in pictures))
