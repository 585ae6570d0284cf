"""The network that judges a signature from its windows' best matches in each reference.

In the shapes, b counts signatures, r references, w windows and c channels.
"""

import torch
from torch import Tensor, nn

from paraph.training.describer import TRAITS

WIDTH = 96
# Added before a logarithm is taken, so that a near copy earns no more than a good signature.
COST_FLOOR, CHANNEL_FLOOR, FLOOR = 0.004, 3e-4, 1e-3
SHARPNESS = 3  # of the soft choice of each window's nearest reference
NEIGHBOURS_ALONG = 5
SIGNATURE_FACTS = 5 * TRAITS + 7
OUT_OF_REACH = 100


class Judge(nn.Module):
    """Gives each window an opinion and an attention weight. The verdict is the weighted sum, in natural log odds."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        window_facts = 4 * channels + 9
        self.from_window = nn.Sequential(_Standardise(window_facts), nn.Linear(window_facts, WIDTH))
        self.standardise = _Standardise(SIGNATURE_FACTS)
        self.from_signature = nn.Linear(SIGNATURE_FACTS, WIDTH)
        self.weigh = nn.Sequential(nn.ReLU(), nn.Linear(WIDTH, WIDTH // 2), nn.ReLU(), nn.Linear(WIDTH // 2, 2))
        # Poor captures, few references and a wide spread all make the windows' opinions count for less.
        self.temper = nn.Sequential(nn.Linear(SIGNATURE_FACTS, 16), nn.ReLU(), nn.Linear(16, 2))

    def forward(
        self, windows: Tensor, traits: Tensor, matches: Tensor, usual: Tensor, their_traits: Tensor, is_usable: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Gives verdicts (b), opinions (b, w) and weights (b, w).

        Takes windows (b, w, c), traits (b, TRAITS), matches (b, r, w, c), what those matches usually cost among the
        references (b, r, w), their_traits (b, r, TRAITS), and is_usable (b, r), which is 0 or 1.
        """
        references = _References(is_usable)
        of_windows, of_costs = _facts_of_matches(windows, matches, usual + COST_FLOOR, references)
        of_counts = [1 / references.count, (references.count > 1.5).float()]
        of_traits = _facts_of_traits(traits, their_traits, references)
        of_signature = self.standardise(torch.cat([of_traits, of_costs, *of_counts], 1))

        hidden = self.from_window(of_windows.flatten(0, 1)).reshape(-1, windows.shape[1], WIDTH)
        opinions, attention = self.weigh(hidden + self.from_signature(of_signature)[:, None]).float().unbind(2)
        gain, bias = self.temper(of_signature).float().split(1, 1)
        opinions, weights = opinions * (4 * gain.sigmoid()) + bias, attention.softmax(1)
        return (opinions * weights).sum(1), opinions, weights


class _Standardise(nn.BatchNorm1d):
    """Batch normalisation by its running statistics alone.

    A batch has few writers. Its own statistics would take away just what tells a steady hand from a varied one.
    """

    def __init__(self, features: int) -> None:
        super().__init__(features, affine=False, momentum=0.005)

    def forward(self, facts: Tensor) -> Tensor:
        if self.training:
            super().forward(facts.detach())
        return nn.functional.batch_norm(facts, self.running_mean, self.running_var)


class _References:
    """Reduces values (b, r, n) over the usable references, to (b, n)."""

    def __init__(self, is_usable: Tensor) -> None:
        self.count = is_usable.sum(1, keepdim=True)
        self._shares, self._penalties = (is_usable / self.count)[:, None], (1 - is_usable[..., None]) * OUT_OF_REACH

    def mean(self, values: Tensor) -> Tensor:
        with torch.autocast(values.device.type, enabled=False):  # variances are differences of these means
            return (self._shares @ values)[:, 0]

    def least(self, values: Tensor) -> Tensor:
        return (values + self._penalties).amin(1)

    def nearness(self, log_costs: Tensor) -> Tensor:
        """Weights (b, r, n) that sum to 1 over the references."""
        return (log_costs * -SHARPNESS - self._penalties).softmax(1)


def _facts_of_matches(
    windows: Tensor, matches: Tensor, usual: Tensor, references: _References
) -> tuple[Tensor, Tensor]:
    """For each window (b, w, 4c + 9), and for the whole signature (b, 5)."""
    gaps = matches - windows[:, None]
    squares = gaps * gaps
    costs = squares.sum(3) + COST_FLOOR
    log_costs, least = costs.log(), references.least(costs)
    nearness = references.nearness(log_costs)

    mean_gaps, mean_squares = (references.mean(values.flatten(2)).reshape(windows.shape) for values in (gaps, squares))
    to_nearest, to_mean = (squares * nearness[..., None]).sum(1), mean_gaps * mean_gaps
    variances = (mean_squares - to_mean).relu()
    by_channel = (torch.cat([to_nearest, to_mean, variances], 2) + CHANNEL_FLOOR).log()

    mean_costs, mean_usual = references.mean(costs), references.mean(usual)
    facts = [least.log(), mean_costs.log(), mean_usual.log()]
    for values in (log_costs, usual.log(), _log_strays(gaps[..., -2:])):
        facts += [references.mean(values), (values * nearness).sum(1)]

    nearest_reference = references.least(costs.mean(2, keepdim=True))
    overall = [least, mean_costs, nearest_reference, mean_usual, variances.sum(2) + COST_FLOOR]
    of_signature = torch.stack([values.mean(1) for values in overall], 1).log()
    return torch.cat([windows, by_channel, torch.stack(facts, 2)], 2), of_signature


def _log_strays(shifts: Tensor) -> Tensor:
    """How far each match lies from where its neighbours' matches would put it. From (b, r, w, 2) to (b, r, w)."""
    along = shifts.flatten(0, 1).transpose(1, 2)
    strays = along - nn.functional.avg_pool1d(along, NEIGHBOURS_ALONG, 1, NEIGHBOURS_ALONG // 2)
    return (strays.square().sum(1).reshape(shifts.shape[:3]) + FLOOR).log()


def _facts_of_traits(traits: Tensor, their_traits: Tensor, references: _References) -> Tensor:
    """Each side's quality and proportions, and how they differ: (b, 5 x TRAITS)."""
    mean = references.mean(their_traits)
    variance = references.mean((their_traits - mean[:, None]).square())
    to_nearest = references.least((their_traits - traits[:, None]).square())
    return torch.cat([traits, mean, (torch.cat([(traits - mean).square(), variance, to_nearest], 1) + FLOOR).log()], 1)
