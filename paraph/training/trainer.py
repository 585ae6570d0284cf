"""Trains one network. Each step's batch follows from the seed and the step, so a resumed run ends the same."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from paraph.errors import ConfigurationError
from paraph.training.lesson import DEVICE, Lesson
from paraph.training.muon import Muon

LEARNING_RATE, ADAM_SHARE = 0.015, 0.2
WEIGHT_DECAY = 0.02
WARM_UP_STEPS = 30
LARGEST_GRADIENT = 2.0
CHECKPOINT_STEPS = 500
NARROWEST_MATRIX = 4  # a layer with fewer inputs or outputs has no directions to even out, and is left to Adam
STEPS_BEFORE_CAPTURE = 3
HAS_BFLOAT16 = DEVICE.type == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)


class Trainer:
    def __init__(self, lesson: Lesson, folder: Path, seed: int, steps: int | None = None) -> None:
        self._lesson, self._folder, self._seed = lesson, folder, seed
        self._checkpoint = folder / f"{lesson.name}.checkpoint"
        self.steps, self.step = steps or lesson.steps, 0
        self._plan = (seed, self.steps, lesson.rate)
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        self._network = lesson.new_network().to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
        weights = list(self._network.parameters())
        # The rates are tensors, so that a captured step sees them change.
        rates, on_gpu = torch.zeros(2, device=DEVICE), DEVICE.type == "cuda"
        others = [weight for weight in weights if not _is_matrix(weight)]
        self._optimisers = (
            Muon(filter(_is_matrix, weights), rates[0].clone(), WEIGHT_DECAY),
            torch.optim.AdamW(others, rates[1].clone(), weight_decay=0, capturable=on_gpu, fused=on_gpu),
        )
        if self._checkpoint.exists():
            self._resume()

    def run(self) -> Iterator[float]:
        """Yields each step's loss, and writes the ONNX models at the end."""
        learn = (
            _replayed(self._learn_from) if DEVICE.type == "cuda" and self._lesson.has_one_shape else self._learn_from
        )
        batch = self._batch(self.step)
        while self.step < self.steps:
            self._set_rates()
            loss = learn([part.to(DEVICE) for part in batch])
            self.step += 1
            batch = self._batch(self.step)  # while a GPU is still busy with the step
            if self.step % CHECKPOINT_STEPS == 0 or self.step == self.steps:
                self.save()
            yield loss.item()
        self._lesson.export(self._network.cpu().eval(), self._folder)

    def save(self) -> None:
        states = [part.state_dict() for part in (self._network, *self._optimisers)]
        draft = self._checkpoint.with_suffix(".draft")
        torch.save({"plan": self._plan, "step": self.step, "states": states}, draft)
        draft.replace(self._checkpoint)

    def _resume(self) -> None:
        saved = torch.load(self._checkpoint, DEVICE, weights_only=True)
        if saved["plan"] != self._plan:
            raise ConfigurationError(
                f"{self._checkpoint} is from a run with another seed, length or start. Remove it first."
            )
        self.step = saved["step"]
        for part, state in zip((self._network, *self._optimisers), saved["states"], strict=True):
            part.load_state_dict(state)
        for group in self._optimisers[1].param_groups:  # the run may have begun on another kind of machine
            group["capturable"] = group["fused"] = DEVICE.type == "cuda"

    def _batch(self, step: int) -> list[Tensor]:
        return [torch.from_numpy(part) for part in self._lesson.batch(np.random.default_rng([self._seed, step]))]

    def _set_rates(self) -> None:
        rate = self._lesson.rate * LEARNING_RATE * min((self.step + 1) / WARM_UP_STEPS, 1 - self.step / self.steps)
        for optimiser, share in zip(self._optimisers, (1, ADAM_SHARE), strict=True):
            for group in optimiser.param_groups:
                group["lr"].fill_(rate * share)

    def _learn_from(self, batch: Sequence[Tensor]) -> Tensor:
        self._network.zero_grad()
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=HAS_BFLOAT16, cache_enabled=False):
            loss = self._lesson.loss(self._network, *batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), LARGEST_GRADIENT)
        for optimiser in self._optimisers:
            optimiser.step()
        return loss.detach()


def _is_matrix(weight: Tensor) -> bool:
    return weight.ndim > 1 and min(weight.flatten(1).shape) >= NARROWEST_MATRIX


def _replayed(learn: Callable[[Sequence[Tensor]], Tensor]) -> Callable[[Sequence[Tensor]], Tensor]:
    """Captures a step as a CUDA graph. Launching its small kernels one by one takes longer than running them."""
    graph, side = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    inputs: list[Tensor] = []
    losses: list[Tensor] = []

    def step(batch: Sequence[Tensor]) -> Tensor:
        if len(losses) < STEPS_BEFORE_CAPTURE:  # PyTorch wants a few steps on another stream first
            side.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(side):
                losses.append(learn(batch))
            torch.cuda.synchronize()
            return losses[-1]
        if not inputs:
            inputs.extend(part.clone() for part in batch)
            with torch.cuda.graph(graph):
                losses.append(learn(inputs))
        for fixed, part in zip(inputs, batch, strict=True):
            fixed.copy_(part)
        graph.replay()
        return losses[-1]

    return step
