from torch import Tensor, nn


def layer(inputs: int, outputs: int, kernel: tuple[int, int] = (3, 3), stride: int = 1, dilation: int = 1) -> nn.Module:
    strides = (stride if kernel[0] > 1 else 1, stride)
    padding = ((kernel[0] - 1) // 2 * dilation, (kernel[1] - 1) // 2 * dilation)
    convolution = nn.Conv2d(inputs, outputs, kernel, strides, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, channels: int, kernel: tuple[int, int] = (3, 3), dilation: int = 1) -> None:
        super().__init__()
        self.layer = layer(channels, channels, kernel, dilation=dilation)

    def forward(self, features: Tensor) -> Tensor:
        return features.add(self.layer(features))
