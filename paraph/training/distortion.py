"""Makes new writers out of old ones: each group's outlines are mirrored, turned, sheared and warped alike."""

import numpy as np
import torch
from torch import Tensor

from paraph.arrays import Floats, Indices
from paraph.methods.elastic.outline import FULL_SCALE, STEPS

WAVES = 4
WAVE_NUMBER = 1.8  # radians for each standard deviation of the ink
# Standard deviations of the turn in radians, the shear, the log of the stretch, and each wave's height.
NEW_WRITER = (0.1, 0.15, 0.12, 0.035)
ANOTHER_DAY = (0.015, 0.01, 0.015, 0)
IMITATION = (0.04, 0.15, 0.12, 0.08)
MIRRORED_SHARE, ANY_WAY_UP_SHARE = 0.2, 0.01


def draw_distortions(is_imitation: Indices, rng: np.random.Generator) -> list[Floats]:
    """For groups x samples: linear maps (2 x 2), waves (WAVES x 5), and the steps at which the paths start."""
    groups, samples = is_imitation.shape
    mirrors = np.where(rng.random((groups, 1, 1, 2)) < MIRRORED_SHARE, -1, 1)
    ways_up = _turns(rng.uniform(0, 2 * np.pi, (groups, 1)) * (rng.random((groups, 1)) < ANY_WAY_UP_SHARE))
    own = np.where(is_imitation[..., None], IMITATION, ANOTHER_DAY)
    linear = ways_up @ (_linear(np.tile(NEW_WRITER, (groups, 1, 1)), rng) * mirrors) @ _linear(own, rng)
    waves = np.where(
        is_imitation[..., None, None],
        _waves((groups, samples), IMITATION[-1], rng),
        _waves((groups, 1), NEW_WRITER[-1], rng),
    )
    return [linear.astype(np.float32), waves.astype(np.float32), rng.integers(STEPS, size=(groups, samples))]


def distorted(steps: Tensor, places: Tensor, linear: Tensor, waves: Tensor, starts: Tensor) -> tuple[Tensor, Tensor]:
    """Takes and gives the steps and places of Outline, with one more axis in front."""
    # A mirror reverses the path, so that the ink stays on the same side of it.
    sense = torch.sign(linear[:, 0, 0] * linear[:, 1, 1] - linear[:, 0, 1] * linear[:, 1, 0])[:, None]
    order = ((starts[:, None] + sense.long() * torch.arange(STEPS, device=steps.device)) % STEPS)[:, None]
    steps, places = (part.gather(2, order.expand_as(part)).float() for part in (steps, places))
    places = places - places.mean(2, keepdim=True)
    spreads = places.std(2, keepdim=True) + 1
    numbers = waves[..., :2] / spreads.mT
    heights = waves[..., 3:].mT * spreads.minimum(spreads.prod(1, keepdim=True).sqrt())
    phases = _product(numbers, places) + waves[..., 2:3]
    old = steps[:, :2] * sense[..., None]
    new = _product(linear, old + _product(heights, phases.cos() * _product(numbers, old)))
    gain = (new.square().sum(1, keepdim=True).sqrt() + 1e-3) / (old.square().sum(1, keepdim=True).sqrt() + 1e-3)
    turns = (steps[:, 2:3] / gain**3).clamp(-2 * FULL_SCALE, 2 * FULL_SCALE)
    return torch.cat([new / gain, turns, steps[:, 3:]], 1), _product(linear, places + _product(heights, phases.sin()))


def _product(small: Tensor, long: Tensor) -> Tensor:
    """A matrix product in full precision, which is also faster than the library's for such thin matrices."""
    return (small[..., None] * long[:, None]).sum(2)


def _linear(deviations: Floats, rng: np.random.Generator) -> Floats:
    angle, slant, widening = np.moveaxis(rng.normal(0, deviations[..., :3]), -1, 0)
    shaping = np.array([[np.exp(widening / 2), slant], [0 * slant, np.exp(-widening / 2)]])
    return _turns(angle) @ np.moveaxis(shaping, (0, 1), (-2, -1))


def _turns(angles: Floats) -> Floats:
    matrices = np.array([[np.cos(angles), -np.sin(angles)], [np.sin(angles), np.cos(angles)]])
    return np.moveaxis(matrices, (0, 1), (-2, -1))


def _waves(shape: tuple[int, int], height: float, rng: np.random.Generator) -> Floats:
    """Each has a wave vector (2), a phase, and a displacement (2)."""
    return rng.normal(0, (WAVE_NUMBER, WAVE_NUMBER, 10, height, height), (*shape, WAVES, 5))
