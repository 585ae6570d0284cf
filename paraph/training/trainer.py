"""Trains one network. Each step's batch follows from the seed and the step, so a resumed run ends the same."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from paraph.errors import ConfigurationError
from paraph.training.eight_bits import to_eight_bits
from paraph.training.groups import Groups
from paraph.training.muon import Muon
from paraph.training.page_examples import PageExamples
from paraph.training.recipes import RECIPES

LEARNING_RATE = 0.025
WEIGHT_DECAY = 0.02
WARM_UP_STEPS = 20
LARGEST_GRADIENT = 2.0
CHECKPOINT_STEPS = 100


class Trainer:
    def __init__(
        self, name: str, examples: Groups | PageExamples, folder: Path, seed: int, steps: int | None = None
    ) -> None:
        self._recipe, self._examples, self._seed = RECIPES[name], examples, seed
        self._checkpoint, self._model = folder / f"{name}.checkpoint", folder / f"{name}.onnx"
        self.steps, self.step = steps or self._recipe.steps, 0
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        self._network = self._recipe.network().to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        weights = list(self._network.parameters())
        self._optimisers = (
            Muon([weight for weight in weights if weight.ndim > 1], LEARNING_RATE, WEIGHT_DECAY),
            torch.optim.AdamW([weight for weight in weights if weight.ndim == 1], LEARNING_RATE / 5, weight_decay=0),
        )
        if self._checkpoint.exists():
            self._resume()

    def run(self) -> Iterator[float]:
        """Yields each step's loss, and writes the ONNX model at the end."""
        while self.step < self.steps:
            loss = self._learn_from(self._batch())
            self.step += 1
            if self.step % CHECKPOINT_STEPS == 0 or self.step == self.steps:
                self.save()
            yield loss
        self.export()

    def save(self) -> None:
        states = [part.state_dict() for part in (self._network, *self._optimisers)]
        draft = self._checkpoint.with_suffix(".draft")
        torch.save({"plan": (self._seed, self.steps), "step": self.step, "states": states}, draft)
        draft.replace(self._checkpoint)

    def export(self) -> None:
        axes = {"input": {2: "height", 3: "width"}} if self._recipe.takes_any_size else None
        example = (self._batch()[0][:1],)
        with warnings.catch_warnings(action="ignore"):  # that this exporter is old; the new one needs more packages
            torch.onnx.export(
                self._network, example, self._model, input_names=["input"], dynamic_axes=axes, dynamo=False
            )
        if self._recipe.in_eight_bits:
            batches = (self._recipe.batch(self._examples, np.random.default_rng(seed)) for seed in range(3))
            to_eight_bits(self._model, self._recipe.in_eight_bits, np.concatenate([batch[0] for batch in batches]))

    def _resume(self) -> None:
        saved = torch.load(self._checkpoint, self._device, weights_only=True)
        if saved["plan"] != (self._seed, self.steps):
            raise ConfigurationError(f"{self._checkpoint} is from a run with another seed or length. Remove it first.")
        self.step = saved["step"]
        for part, state in zip((self._network, *self._optimisers), saved["states"], strict=True):
            part.load_state_dict(state)

    def _batch(self) -> list[Tensor]:
        inputs, *rest = map(
            torch.from_numpy, self._recipe.batch(self._examples, np.random.default_rng([self._seed, self.step]))
        )
        return [inputs.to(self._device, memory_format=torch.channels_last), *(part.to(self._device) for part in rest)]

    def _learn_from(self, batch: list[Tensor]) -> float:
        loss = self._recipe.loss(self._network(batch[0]), *batch)
        self._network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), LARGEST_GRADIENT)
        pace = min((self.step + 1) / WARM_UP_STEPS, 1 - self.step / self.steps)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = pace * optimiser.defaults["lr"]
            optimiser.step()
        return loss.item()
