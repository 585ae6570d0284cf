"""What the trainer needs to know about a network."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from paraph.arrays import Floats

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Lesson(Protocol):
    name: str
    steps: int  # as for the shipped model
    rate: float  # a share of the usual learning rate
    has_one_shape: bool  # all batches have the same shapes, and the loss never waits for the GPU

    def new_network(self) -> nn.Module: ...

    def batch(self, rng: np.random.Generator) -> list[Floats]: ...

    def loss(self, network: Any, *batch: Tensor) -> Tensor: ...

    def export(self, network: Any, folder: Path) -> None:
        """Writes the ONNX models that the engine runs."""


def write_onnx(
    network: nn.Module,
    inputs: Mapping[str, Tensor],
    file: Path,
    free_axes: Mapping[str, Mapping[int, str]] | None = None,
) -> None:
    with warnings.catch_warnings(action="ignore"):  # that this exporter is old; the new one needs more packages
        example = tuple(inputs.values())
        torch.onnx.export(network, example, file, input_names=list(inputs), dynamic_axes=free_axes, dynamo=False)
