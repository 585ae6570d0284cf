"""The networks that sort pictures, find signatures, clean them and check them, each with its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from paraph.finding.glance import Kind
from paraph.training.layers import Residual, layer

BOX_WEIGHT = 2.0
TURN_WEIGHT = 0.3
USUAL_EDGE_CELLS = 2.0
STROKE_WEIGHT = 0.7
USUAL_INK_PX = 5000


class _Lines(nn.Module):
    """Tells each place about its whole row, its whole column and the whole picture. Printed lines run right across."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.rows, self.columns = layer(channels, channels, (3, 1)), layer(channels, channels, (1, 3))
        self.whole = nn.Conv2d(channels, channels, 1)

    def forward(self, features: Tensor) -> Tensor:
        rows, columns = features.mean(3, keepdim=True), features.mean(2, keepdim=True)
        return features + (self.rows(rows) + self.whole(rows.mean(2, keepdim=True))) + self.columns(columns)


class _Verdict(nn.Module):
    """Logits about the whole picture."""

    def __init__(self, channels: int, count: int) -> None:
        super().__init__()
        self.head = nn.Linear(2 * channels, count)

    def forward(self, features: Tensor) -> Tensor:
        return self.head(torch.cat([features.mean((2, 3)), features.amax((2, 3))], 1))


class Sorter(nn.Sequential):
    """From a thumbnail to a logit for each Kind."""

    def __init__(self) -> None:
        super().__init__(
            layer(1, 16, (4, 4), stride=2),
            layer(16, 16, stride=2),
            layer(16, 32, stride=2),
            Residual(32),
            _Lines(32),
            layer(32, 48, stride=2),
            Residual(48),
            _Verdict(48, len(Kind)),
        )


class Checker(nn.Sequential):
    """From a snippet to two logits: that it has no handwriting in it, and that it has."""

    def __init__(self) -> None:
        super().__init__(
            layer(1, 16, (4, 4), stride=2),
            nn.Sequential(layer(16, 24, stride=2)),
            nn.Sequential(layer(24, 40, stride=2), Residual(40)),
            nn.Sequential(layer(40, 56, stride=2), Residual(56)),
            _Verdict(56, 2),
        )


class _Merge(nn.Module):
    """Brings coarse features up to the next finer ones."""

    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.narrow, self.mix = layer(coarse, fine, (1, 1)), layer(fine, fine)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.mix(fine + functional.interpolate(self.narrow(coarse), scale_factor=2.0))


class Finder(nn.Module):
    """From a page to a logit and four edge distances for every 16th pixel, and a logit for each quarter turn."""

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(
            layer(1, 16, (6, 6), stride=4), layer(16, 32, stride=2), Residual(32), layer(32, 64, stride=2), Residual(64)
        )
        self.far = nn.Sequential(layer(64, 96, stride=2), Residual(96), Residual(96, dilation=2))
        self.farther = Residual(96, dilation=4)
        self.merge = _Merge(96, 64)
        self.cells = nn.Conv2d(64, 5, 1)
        self.turns = nn.Sequential(layer(96, 32, (1, 1)), nn.Conv2d(32, 4, 1))

    def forward(self, pages: Tensor) -> tuple[Tensor, Tensor]:
        near = self.near(pages)
        far = self.far(near)
        cells = self.cells(self.merge(self.farther(far), near))
        edges = USUAL_EDGE_CELLS * (cells[:, 1:] / 2).clamp(max=3).exp()
        return torch.cat([cells[:, :1] - 4, edges], 1), self.turns(far).mean((2, 3))


class Cleaner(nn.Module):
    """A U-Net: from a field to a logit for each pixel, that its darkness is the signature's."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                layer(1, 16, (6, 6), stride=2),
                nn.Sequential(layer(16, 32, stride=2), Residual(32)),
                nn.Sequential(layer(32, 48, stride=2), Residual(48), _Lines(48)),
                nn.Sequential(
                    layer(48, 80, stride=2), Residual(80), Residual(80, dilation=2), Residual(80, dilation=4)
                ),
            ]
        )
        self.up = nn.ModuleList([_Merge(80, 48), _Merge(48, 32), _Merge(32, 16)])
        self.head = nn.Conv2d(16, 4, 1)

    def forward(self, features: Tensor) -> Tensor:
        finer = []
        for stage in self.down:
            features = stage(features)
            finer.append(features)
        for merge, fine in zip(self.up, finer[-2::-1], strict=True):
            features = merge(features, fine)
        return functional.pixel_shuffle(self.head(features), 2)


def class_loss(logits: Tensor, _: Tensor, kinds: Tensor) -> Tensor:
    return functional.cross_entropy(logits, kinds, label_smoothing=0.005)


def finder_loss(outputs: tuple[Tensor, Tensor], _: Tensor, targets: Tensor, turns: Tensor) -> Tensor:
    """Quality focal loss (Li et al. 2020) and the boxes' overlap. A turned page only teaches that it is turned."""
    cells, is_upright = outputs[0].float(), (turns == 0)[:, None, None]
    logits, scores = cells[:, 0], targets[:, 0]
    missed = functional.binary_cross_entropy_with_logits(logits, scores, reduction="none") * is_upright
    presence = (missed * (logits.sigmoid() - scores).abs().add(0.01) ** 1.5).sum() / (8 * len(targets))
    ours, theirs = cells[:, 1:], targets[:, 1:]
    sides = [(edges[:, :2] + edges[:, 2:]).clamp(min=0.01) for edges in (ours, theirs, ours.minimum(theirs))]
    areas = [one[:, 0] * one[:, 1] for one in sides]
    # A small signature has few cells, and must count as much as a large one.
    weights = scores / areas[1].clamp(min=2) ** 0.75
    overlap = (weights * (1 - areas[2] / (areas[0] + areas[1] - areas[2]))).sum() / (weights.sum() + 1)
    return presence + BOX_WEIGHT * overlap + TURN_WEIGHT * functional.cross_entropy(outputs[1], turns)


def cleaner_loss(logits: Tensor, fields: Tensor, shares: Tensor) -> Tensor:
    """Paper may go either way, so only dark pixels count. A lost stroke does more harm than a bit of print."""
    weights = fields.square() * (fields > 0.3) * (1 + STROKE_WEIGHT * shares)
    missed = functional.binary_cross_entropy_with_logits(logits, shares, weights, reduction="none")
    return (missed.sum((1, 2, 3)) / (weights.sum((1, 2, 3)) + USUAL_INK_PX)).mean()
