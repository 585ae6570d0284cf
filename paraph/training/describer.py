"""The network that describes the windows along a signature's outline."""

import torch
from torch import Tensor, nn

from paraph.methods.elastic.outline import FULL_SCALE, OUTLINE_TRAITS, STEP_CHANNELS
from paraph.training.designs import Design
from paraph.training.layers import Residual, layer

FIRST_STRIDE, FIRST_WIDTH = 3, 48
LEARNED_TRAITS = 3
TRAITS = OUTLINE_TRAITS + 2 + LEARNED_TRAITS  # the 2 are the aspect ratio and the tilt

HEADS = 4
CLOSE_REACH_PX, WIDE_REACH = 12, 0.1  # on the sheet, and in the frame, which is 2 wide and 1 high
MOMENT_GAIN = 1.5
LEAST_EXPONENT = -30  # smaller weights would give subnormal numbers, which are slow
FRAME_SIZE, FRAME_SPAN = (2, 1), (2.3, 5.2)  # the second in standard deviations of the ink for each unit
EQUALISATION, EQUALISATION_REACH = 0.5, 0.16


class Describer(nn.Module):
    """From the fields of b Outlines to descriptors (b, windows, channels) and traits (b, TRAITS).

    A window's last two channels are its place in the frame, so that a match costs more the further it slides.
    """

    def __init__(self, design: Design) -> None:
        super().__init__()
        self._window_steps, width, stride = design.window_steps, design.width, design.window_steps // FIRST_STRIDE
        self.along = nn.Sequential(
            nn.BatchNorm2d(STEP_CHANNELS, affine=False),
            layer(STEP_CHANNELS, FIRST_WIDTH, (1, 2 * FIRST_STRIDE + 1), stride=FIRST_STRIDE),
            layer(FIRST_WIDTH, width, (1, 2 * stride + 1), stride=stride),
            Residual(width, (1, 3)),
        )
        self.from_traits = nn.Linear(OUTLINE_TRAITS, width)
        self.around = nn.ModuleList([_Neighbourhood(width, design.message) for _ in range(design.depth)])
        self.head = nn.Linear(width, design.channels - 2)
        self.to_traits = nn.Linear(width, LEARNED_TRAITS)
        self.log_place_weight = nn.Parameter(torch.full((1,), 0.75))

    def forward(self, steps: Tensor, places: Tensor, traits: Tensor) -> tuple[Tensor, Tensor]:
        centres = places[:, :, :: self._window_steps].float()
        centres = centres - centres.mean(2, keepdim=True)
        spreads = (centres.square().mean(2, keepdim=True) + 1).sqrt()
        standardised = centres / spreads
        in_frame = _in_frame(standardised)

        features = self.along((steps.float() / FULL_SCALE)[:, :, None].contiguous(memory_format=torch.channels_last))
        features = features + 0.3 * self.from_traits(traits)[..., None, None]
        neighbours = _Neighbours(centres, in_frame, features.dtype)
        for neighbourhood in self.around:
            features = neighbourhood(features, neighbours)

        by_window = _by_window(features)
        descriptors = _unit_energy(self.head(by_window).float())
        windows = torch.cat([descriptors, in_frame.transpose(1, 2) * self.log_place_weight.exp()], 2)
        aspect = (spreads[:, 0] / spreads[:, 1]).log()
        tilt = (standardised[:, 0] * standardised[:, 1]).mean(1, keepdim=True)
        return windows, torch.cat([traits, aspect, tilt, self.to_traits(by_window.mean(1)).float()], 1)


class _Neighbours:
    """Averages values (b, windows, n) over each window's neighbours on the paper, with Gaussian weights."""

    def __init__(self, centres: Tensor, in_frame: Tensor, dtype: torch.dtype) -> None:
        places = in_frame / WIDE_REACH
        self._close, self._wide = (_gaussian(one).to(dtype) for one in (centres / CLOSE_REACH_PX, places))
        self._axes = (MOMENT_GAIN * places).to(dtype)[..., None].unbind(1)

    def averages(self, values: Tensor) -> Tensor:
        """(b, windows, HEADS x n): the close mean, the wide mean, and the wide one's two first moments."""
        wide = self._wide @ values
        moments = [self._wide @ (values * axis) - wide * axis for axis in self._axes]
        return torch.cat([self._close @ values, wide, *moments], 2)


class _Neighbourhood(nn.Module):
    """Tells each window about those near it on the paper, which may be far from it along the path."""

    def __init__(self, width: int, message: int) -> None:
        super().__init__()
        self.message = nn.Conv2d(width, message, 1, bias=False)
        self.merge = layer(HEADS * message, width, (1, 1))
        self.along = Residual(width, (1, 3))

    def forward(self, features: Tensor, neighbours: _Neighbours) -> Tensor:
        heard = neighbours.averages(_by_window(self.message(features)))
        return self.along(features + self.merge(heard[:, None].permute(0, 3, 1, 2)))


def _by_window(features: Tensor) -> Tensor:
    """From (b, channels, 1, windows) to (b, windows, channels). That is their order in memory, so nothing is copied."""
    return features.permute(0, 2, 3, 1).flatten(1, 2)


def _in_frame(standardised: Tensor) -> Tensor:
    """Places after partial histogram equalisation, so that a stroke of two signatures falls in about one place."""
    scaled = standardised / EQUALISATION_REACH
    ranks = (scaled[..., None] - scaled[:, :, None, ::4]).sigmoid().mean(3) - 0.5
    axes = [
        (1 - EQUALISATION) * standardised[:, axis] / FRAME_SPAN[axis] + EQUALISATION * FRAME_SIZE[axis] * ranks[:, axis]
        for axis in (0, 1)
    ]
    return torch.stack(axes, 1)


def _gaussian(places: Tensor) -> Tensor:
    """From places (b, 2, windows) to weights by distance (b, windows, windows), which sum to 1 along the last axis."""
    # One matrix product gives every exponent, since -|a - b|²/2 = ab - |a|²/2 - |b|²/2.
    halves = places.square().sum(1, keepdim=True) * -0.5
    ones = torch.ones_like(halves)
    with torch.autocast(places.device.type, enabled=False):
        exponents = torch.cat([places, halves, ones], 1).transpose(1, 2) @ torch.cat([places, ones, halves], 1)
    return exponents.clamp_(min=LEAST_EXPONENT).softmax(2)


def _unit_energy(descriptors: Tensor) -> Tensor:
    """Scales a whole signature at once, so that a window's length can say how much it matters."""
    return descriptors * torch.rsqrt(descriptors.square().sum(2, keepdim=True).mean(1, keepdim=True) + 1e-6)
