"""The two networks of the method `elastic`."""

import torch
from torch import Tensor, nn

from paraph.methods.elastic.outline import STEPS_PER_WINDOW
from paraph.training.layers import Residual, layer

CHANNELS = 32
NEIGHBOUR_REACHES = (0.04, 0.1)  # the frame is 2 wide
LEAN_GAIN = 15


class ShapeNetwork(nn.Module):
    """From a frame (1 x 144 x 288) to a descriptor for each of 12 x 24 cells, channels last."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            layer(1, 24, (7, 7), stride=3),
            layer(24, 48, stride=2),
            Residual(48),
            layer(48, 80, stride=2),
            Residual(80),
            Residual(80),
            nn.Conv2d(80, CHANNELS, 1),
        )

    def forward(self, frames: Tensor) -> Tensor:
        return _unit_energy(self.layers(frames)).permute(0, 2, 3, 1)


class _Neighbourhood(nn.Module):
    """Tells each piece of the outline about those near it on the paper, which may be far from it along the path."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.message = nn.Conv2d(channels, channels // 2, 1, bias=False)
        self.merge = layer(2 * channels, channels, (1, 1))
        self.along = Residual(channels, (1, 3))

    def forward(self, features: Tensor, weights: Tensor) -> Tensor:
        heard = weights @ self.message(features)[:, :, 0].transpose(1, 2)
        heard = heard.reshape(-1, 1, features.shape[3], 2 * features.shape[1]).permute(0, 3, 1, 2)
        return self.along(features + self.merge(heard))


class HandNetwork(nn.Module):
    """From an outline (9 x 1 x 1536) to 192 windows along it. A window's last two channels are its place."""

    def __init__(self) -> None:
        super().__init__()
        self.along = nn.Sequential(
            layer(7, 32, (1, 7), stride=2),
            layer(32, 64, (1, 5), stride=2),
            layer(64, 96, (1, 5), stride=2),
            Residual(96, (1, 3)),
        )
        self.around = nn.ModuleList([_Neighbourhood(96), _Neighbourhood(96)])
        self.head = nn.Conv2d(96, CHANNELS - 2, 1)
        self.log_place_weight = nn.Parameter(torch.full((1,), 0.75))  # how dearly a window slides

    def forward(self, outlines: Tensor) -> Tensor:
        features, places = self.along(outlines[:, :-2]), outlines[:, -2:, 0, ::STEPS_PER_WINDOW].contiguous()
        weights = _neighbour_weights(places)
        for neighbourhood in self.around:
            features = neighbourhood(features, weights)
        windows = torch.cat([_unit_energy(self.head(features))[:, :, 0], places * self.log_place_weight.exp()], 1)
        return windows.transpose(1, 2)


def _neighbour_weights(places: Tensor) -> Tensor:
    """Four rows for each window: its close and its wide neighbourhood, and the wide one's lean across and down."""
    across, down = (places[:, axis, None] - places[:, axis, :, None] for axis in (0, 1))
    squared = across * across + down * down
    close, wide = ((squared * (-0.5 / reach**2)).clamp(min=-30).softmax(2) for reach in NEIGHBOUR_REACHES)
    return torch.stack([close, wide, wide * across * LEAN_GAIN, wide * down * LEAN_GAIN], 2).flatten(1, 2)


def _unit_energy(features: Tensor) -> Tensor:
    """Scales a whole signature at once, so that a window's length can say how much it matters."""
    return features * torch.rsqrt(features.square().mean((1, 2, 3), keepdim=True) * features.shape[1] + 1e-6)
