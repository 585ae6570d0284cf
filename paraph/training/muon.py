"""Muon (Jordan et al. 2024) for convolutions. PyTorch's own takes matrices only, and is slow on most CPUs."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


class Muon(torch.optim.Optimizer):
    """Momentum, made orthogonal so that every direction of a layer learns at the same rate."""

    def __init__(self, weights: Iterable[Tensor], lr: Tensor, weight_decay: float) -> None:
        by_shape = defaultdict(list)  # weights of one shape are made orthogonal in one batch
        for weight in weights:
            by_shape[weight.flatten(1).shape].append(weight)
        super().__init__([{"params": alike} for alike in by_shape.values()], {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            weights, rate = group["params"], group["lr"]
            gradients = torch.stack([weight.grad.flatten(1) for weight in weights])
            momentum = self.state[weights[0]].setdefault("momentum", torch.zeros_like(gradients))
            momentum.mul_(MOMENTUM).add_(gradients)
            updates, decay = _orthogonal(gradients + MOMENTUM * momentum).float() * rate, rate * group["weight_decay"]
            for weight, update in zip(weights, updates, strict=True):
                weight.mul_(1 - decay).sub_(update.reshape(weight.shape))


def _orthogonal(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    first, third, fifth = NEWTON_SCHULZ
    matrices = matrices.bfloat16() if matrices.is_cuda else matrices
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(
            matrices, torch.baddbmm(gram, gram, gram, beta=third, alpha=fifth), matrices, beta=first
        )
    return matrices
