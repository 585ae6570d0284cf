"""Each of the page networks with its examples, its loss and the length of its training."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from torch import Tensor, nn

from paraph.arrays import Floats
from paraph.synthetic.stock import any_of
from paraph.training import page_networks
from paraph.training.page_examples import CLEANER_VIEWS, PageExamples


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], nn.Module]
    batch: Callable[[Any, np.random.Generator], list[Floats]]  # the network's input, and then what else the loss needs
    loss: Callable[..., Tensor]  # of the network's output and the batch
    steps: int
    takes_any_size: bool = False
    in_eight_bits: bool = False


def _stacked(
    draw: Callable[..., tuple[Floats, ...]], count: int, examples: PageExamples, rng: np.random.Generator
) -> list[Floats]:
    return [np.stack(part) for part in zip(*(draw(examples, rng) for _ in range(count)), strict=True)]


def _fields(examples: PageExamples, rng: np.random.Generator) -> list[Floats]:
    return _stacked(partial(PageExamples.for_cleaner, view=any_of(CLEANER_VIEWS, rng)), 6, examples, rng)


FINDING = {
    "sorter": Recipe(
        page_networks.Sorter, partial(_stacked, PageExamples.for_sorter, 24), page_networks.class_loss, 41_000
    ),
    "finder": Recipe(
        page_networks.Finder, partial(_stacked, PageExamples.for_finder, 8), page_networks.finder_loss, 44_000, True
    ),
    "cleaner": Recipe(page_networks.Cleaner, _fields, page_networks.cleaner_loss, 48_000, True),
    "checker": Recipe(
        page_networks.Checker, partial(_stacked, PageExamples.for_checker, 64), page_networks.class_loss, 37_000
    ),
}
