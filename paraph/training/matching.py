"""The describer and the judge, trained as one network through the same matching that verification uses."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from paraph.methods.elastic.sliding import best_matches, keys_of
from paraph.training.describer import Describer
from paraph.training.designs import Design
from paraph.training.groups import GENUINE, REFERENCES
from paraph.training.judge import Judge

SOFTNESS, REGION_SOFTNESS = 0.1, 0.15
REGION_CENTRES = [(across, down) for across in (-0.6, -0.2, 0.2, 0.6) for down in (-0.3, 0.3)]
REGION_VARIANCE = 0.2
TINY = 1e-4


class Matching(nn.Module):
    """In the shapes, g counts groups, q questioned signatures, r references and w windows."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.describer, self.judge = Describer(design), Judge(design.channels)
        self.centres = nn.Buffer(torch.tensor(REGION_CENTRES), persistent=False)

    def keep_statistics(self) -> None:
        """Freezes batch normalisation. A small corpus would otherwise replace what was learned from a large one."""
        for module in self.modules():
            if isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d):
                module.eval()

    def forward(self, steps: Tensor, places: Tensor, traits: Tensor, is_other_act: Tensor, is_usable: Tensor) -> Tensor:
        """The loss. The outlines come group after group. The last two are as in Group, with g in front."""
        windows, traits = (part.unflatten(0, (len(is_usable), -1)) for part in self.describer(steps, places, traits))
        ours, theirs = ((windows[:, side], traits[:, side]) for side in (slice(REFERENCES, None), slice(REFERENCES)))
        verdicts, costs = self.verdicts(*ours, *theirs, is_usable)
        genuine, forged = verdicts[:, :GENUINE].flatten(), verdicts[:, GENUINE:].flatten()
        ranking = softplus(forged[:, None] - genuine).mean()  # one threshold must serve all writers
        logistic = (softplus(-genuine).mean() + softplus(forged).mean()) / 2
        return ranking + logistic + self._metric_loss(costs, ours[0], is_other_act)

    def verdicts(
        self, questioned: Tensor, traits: Tensor, references: Tensor, their_traits: Tensor, is_usable: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The judge's verdicts (g, q), and the windows' costs (g, q, r, w)."""
        with torch.no_grad(), torch.autocast(questioned.device.type, enabled=False):
            places, _ = _best_matches(questioned, references)
            usual = _usual_costs(references, is_usable).gather(3, places)
        count = questioned.shape[1]
        rows = places.movedim(1, 2).flatten(2)[..., None].expand(-1, -1, -1, references.shape[3])
        matches = references.gather(2, rows).unflatten(2, (count, -1)).movedim(2, 1)
        inputs = (questioned, traits, matches, usual, their_traits[:, None].expand(-1, count, -1, -1), is_usable)
        verdicts, *_ = self.judge(*(part.flatten(0, 1) for part in inputs))
        return verdicts.reshape(-1, count), (matches - questioned[:, :, None]).square().sum(4)

    def _metric_loss(self, costs: Tensor, questioned: Tensor, is_other_act: Tensor) -> Tensor:
        """By plain distance too, each reference must lie nearer to genuine signatures than to forged ones.

        Each region of a signature must also tell on its own, which gives many lessons from one pair.
        """
        places = questioned[..., None, -2:].detach()
        offsets = places / places.abs().flatten(0, 3).amax(0) - self.centres
        by_region = (costs @ (-offsets.square().sum(-1) / REGION_VARIANCE).softmax(2)).float()
        whole = (costs.mean(3, keepdim=True) + TINY).log() / SOFTNESS
        regions = (by_region + 0.02 * costs.mean().detach()).log() / REGION_SOFTNESS
        counts = is_other_act[:, :, None, :, None]
        losses = [softplus(one[:, :GENUINE, None] - one[:, None, GENUINE:]) for one in (whole, regions)]
        return sum((loss * counts).mean() for loss in losses) / counts.mean()


def _best_matches(questioned: Tensor, references: Tensor) -> list[Tensor]:
    """Each window's match in each reference, and its cost: two of (g, q, r, w)."""
    keys = keys_of(references, torch)
    if questioned.is_cuda:
        return list(best_matches(questioned, keys[:, None], torch))
    # On a CPU, NumPy is three times as fast, with one signature at a time so that its distances stay in the cache.
    groups = zip(questioned.detach().numpy(), keys.numpy(), strict=True)
    found = [best_matches(signature, theirs) for ours, theirs in groups for signature in ours]
    return [torch.from_numpy(np.array(part)).unflatten(0, questioned.shape[:2]) for part in zip(*found, strict=True)]


def _usual_costs(references: Tensor, is_usable: Tensor) -> Tensor:
    """The pairwise learning (g, q, r, w), among the references that each questioned signature is judged against."""
    _, costs = _best_matches(references, references)
    costs = costs * (1 - torch.eye(references.shape[1], device=costs.device))[..., None]
    return (is_usable[:, None] @ costs).movedim(1, 2) / (is_usable.sum(2) - 1).clamp(min=1)[..., None, None]
