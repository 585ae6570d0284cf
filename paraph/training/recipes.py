"""Each network with its loss and the length of its training."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor, nn

from paraph.training.losses import hand_loss, shape_loss
from paraph.training.networks import HandNetwork, ShapeNetwork


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], nn.Module]
    loss: Callable[[Tensor], Tensor]
    steps: int


RECIPES = {"shape": Recipe(ShapeNetwork, shape_loss, 11_000), "hand": Recipe(HandNetwork, hand_loss, 5_500)}
