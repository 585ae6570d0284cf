"""Soft ranking losses on the log distances that verification uses: genuine samples must lie nearer than forged."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, softplus

from paraph.methods.elastic.sliding import path_costs, window_costs
from paraph.training.groups import FORGED, GENUINE

GROUP = GENUINE + FORGED
SOFTNESS, REGION_SOFTNESS = 0.1, 0.15
REGION_CELLS, REGION_STEP = (6, 8), (6, 4)
REGION_CENTRES = [(across, down) for across in (-0.6, -0.2, 0.2, 0.6) for down in (-0.3, 0.3)]
REGION_VARIANCE = 0.2
SPREAD_SHARE = 0.5  # about how much of a signer's own spread the scorer subtracts
TINY = 1e-4


def shape_loss(cells: Tensor) -> Tensor:
    costs = torch.stack([window_costs(group, group[:GENUINE], torch) for group in cells.unflatten(0, (-1, GROUP))])
    regions = avg_pool2d(costs.flatten(1, 2), REGION_CELLS, REGION_STEP).flatten(2).unflatten(1, (GROUP, GENUINE))
    return _loss(costs.flatten(3), regions)


def hand_loss(windows: Tensor) -> Tensor:
    groups = windows.unflatten(0, (-1, GROUP))
    costs = torch.stack([path_costs(group, group[:GENUINE], torch) for group in groups])
    places = groups[..., None, -2:].detach()
    offsets = places / places.abs().flatten(0, 3).amax(0) - places.new_tensor(REGION_CENTRES)
    return _loss(costs, costs @ (-offsets.square().sum(-1) / REGION_VARIANCE).softmax(2))


def _loss(costs: Tensor, regions: Tensor) -> Tensor:
    """Both are (group, sample, reference, part): the one by window, the other by larger region."""
    whole = _within_writer((costs.mean(3) + TINY).log(), SOFTNESS)
    # Each region must tell on its own, which gives many lessons from one pair.
    by_region = _within_writer((regions.movedim(3, 1) + 0.02 * costs.mean().detach()).log(), REGION_SOFTNESS)
    # Every sample loses one reference, and a genuine one loses itself.
    left_out = torch.eye(GENUINE, device=costs.device)[torch.arange(GROUP) % GENUINE, :, None]
    patchwork = ((costs + 1e3 * left_out).amin(2).mean(2) + TINY).log()
    return whole + by_region + _across_writers(patchwork)


def _within_writer(distances: Tensor, softness: float) -> Tensor:
    """`distances` ends in (sample, reference). Each reference ranks the other genuine samples before the forged."""
    from_reference = distances.transpose(-1, -2)
    is_other = ~torch.eye(GENUINE, dtype=torch.bool, device=distances.device)
    genuine = from_reference[..., :GENUINE][..., is_other].unflatten(-1, (GENUINE, GENUINE - 1))
    return _ranking(genuine, from_reference[..., GENUINE:], softness)


def _across_writers(distances: Tensor) -> Tensor:
    """`distances` is (group, sample). One threshold must serve all writers."""
    relative = distances - SPREAD_SHARE * distances[:, :GENUINE].mean(1, keepdim=True)
    return _ranking(relative[:, :GENUINE].flatten(), relative[:, GENUINE:].flatten(), SOFTNESS)


def _ranking(near: Tensor, far: Tensor, softness: float) -> Tensor:
    return softplus((near[..., :, None] - far[..., None, :]) / softness).mean()
