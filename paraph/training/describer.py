"""The network that describes the windows along a signature's outline."""

import torch
from torch import Tensor, nn

from paraph.methods.elastic.outline import FULL_SCALE, OUTLINE_TRAITS, STEP_CHANNELS
from paraph.training.layers import Residual, layer

STRIDES = (3, 4)  # their product is the steps of a window
WIDTH, DEPTH = 96, 2
CHANNELS = 32
LEARNED_TRAITS = 3
TRAITS = OUTLINE_TRAITS + 2 + LEARNED_TRAITS  # the 2 are the aspect ratio and the tilt

MESSAGE, HEADS = 32, 4
CLOSE_REACH_PX, WIDE_REACH = 12, 0.1  # on the sheet, and in the frame, which is 2 wide and 1 high
MOMENT_GAIN = 1.5
FRAME_SIZE, FRAME_SPAN = (2, 1), (2.3, 5.2)  # the second in standard deviations of the ink for each unit
EQUALISATION, EQUALISATION_REACH = 0.5, 0.16


class Describer(nn.Module):
    """From the fields of b Outlines to descriptors (b, windows, CHANNELS) and traits (b, TRAITS).

    A window's last two channels are its place in the frame, so that a match costs more the further it slides.
    """

    def __init__(self) -> None:
        super().__init__()
        self.along = nn.Sequential(
            nn.BatchNorm2d(STEP_CHANNELS, affine=False),
            layer(STEP_CHANNELS, 48, (1, 2 * STRIDES[0] + 1), stride=STRIDES[0]),
            layer(48, WIDTH, (1, 2 * STRIDES[1] + 1), stride=STRIDES[1]),
            Residual(WIDTH, (1, 3)),
        )
        self.from_traits = nn.Linear(OUTLINE_TRAITS, WIDTH)
        self.around = nn.ModuleList([_Neighbourhood() for _ in range(DEPTH)])
        self.head = nn.Conv2d(WIDTH, CHANNELS - 2, 1)
        self.to_traits = nn.Linear(WIDTH, LEARNED_TRAITS)
        self.log_place_weight = nn.Parameter(torch.full((1,), 0.75))

    def forward(self, steps: Tensor, places: Tensor, traits: Tensor) -> tuple[Tensor, Tensor]:
        centres = places[:, :, :: STRIDES[0] * STRIDES[1]].float()
        centres = centres - centres.mean(2, keepdim=True)
        spreads = (centres.square().mean(2, keepdim=True) + 1).sqrt()
        standardised = centres / spreads
        in_frame = _in_frame(standardised)

        features = self.along((steps.float() / FULL_SCALE)[:, :, None].contiguous(memory_format=torch.channels_last))
        features = features + 0.3 * self.from_traits(traits)[..., None, None]
        weights = _neighbour_weights(centres, in_frame)
        for neighbourhood in self.around:
            features = neighbourhood(features, weights)

        descriptors = _unit_energy(self.head(features)[:, :, 0].float())
        windows = torch.cat([descriptors, in_frame * self.log_place_weight.exp()], 1).transpose(1, 2)
        aspect = (spreads[:, 0] / spreads[:, 1]).log()
        tilt = (standardised[:, 0] * standardised[:, 1]).mean(1, keepdim=True)
        return windows, torch.cat([traits, aspect, tilt, self.to_traits(features.mean((2, 3))).float()], 1)


class _Neighbourhood(nn.Module):
    """Tells each window about those near it on the paper, which may be far from it along the path."""

    def __init__(self) -> None:
        super().__init__()
        self.message = nn.Conv2d(WIDTH, MESSAGE, 1, bias=False)
        self.merge = layer(HEADS * MESSAGE, WIDTH, (1, 1))
        self.along = Residual(WIDTH, (1, 3))

    def forward(self, features: Tensor, weights: Tensor) -> Tensor:
        heard = weights @ self.message(features)[:, :, 0].transpose(1, 2)
        heard = heard.reshape(-1, 1, features.shape[3], HEADS * MESSAGE).permute(0, 3, 1, 2)
        return self.along(features + self.merge(heard))


def _in_frame(standardised: Tensor) -> Tensor:
    """Places after partial histogram equalisation, so that a stroke of two signatures falls in about one place."""
    scaled = standardised / EQUALISATION_REACH
    ranks = (scaled[..., None] - scaled[:, :, None, ::4]).sigmoid().mean(3) - 0.5
    axes = [
        (1 - EQUALISATION) * standardised[:, axis] / FRAME_SPAN[axis] + EQUALISATION * FRAME_SIZE[axis] * ranks[:, axis]
        for axis in (0, 1)
    ]
    return torch.stack(axes, 1)


def _neighbour_weights(centres: Tensor, in_frame: Tensor) -> Tensor:
    """HEADS rows for each window: its close and its wide neighbourhood, and the wide one's two first moments."""
    close, *_ = _gaussian(centres / CLOSE_REACH_PX)
    wide, across, down = _gaussian(in_frame / WIDE_REACH)
    leaning = wide * MOMENT_GAIN
    return torch.stack([close, wide, leaning * across, leaning * down], 2).flatten(1, 2)


def _gaussian(places: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Weights by distance that sum to 1 for each window, and the offsets across and down."""
    across, down = (places[:, axis, None] - places[:, axis, :, None] for axis in (0, 1))
    return ((across * across + down * down) * -0.5).clamp(min=-30).softmax(2), across, down


def _unit_energy(descriptors: Tensor) -> Tensor:
    """Scales a whole signature at once, so that a window's length can say how much it matters."""
    return descriptors * torch.rsqrt(descriptors.square().sum(1, keepdim=True).mean(2, keepdim=True) + 1e-6)
