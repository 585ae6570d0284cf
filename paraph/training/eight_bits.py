"""Turns a network's inner layers to 8 bits, which about halves their time."""

import contextlib
import io
from collections.abc import Iterable
from pathlib import Path

import onnx
from onnxruntime import quantization

from paraph.arrays import Floats


class _Examples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, feeds: Iterable[dict[str, Floats]]) -> None:
        self._feeds = iter(feeds)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._feeds, None)


def to_eight_bits(model: Path, feeds: Iterable[dict[str, Floats]]) -> None:
    """Only the activations and the layers that make them are rounded. Places and logits need their precision."""
    nodes = onnx.load(model).graph.node
    relus = [node for node in nodes if node.op_type == "Relu"]
    before, after = {node.input[0] for node in relus}, {node.output[0] for node in relus}
    convolutions = [node for node in nodes if node.op_type == "Conv" and node.output[0] in before]
    residual_sums = [node for node in nodes if node.op_type == "Add" and after & set(node.input)]
    rounded = [*convolutions[1:], *relus[1:], *residual_sums]  # the first layer has too few inputs to gain by it
    with contextlib.redirect_stdout(io.StringIO()):
        quantization.quantize_static(
            model,
            model,
            _Examples(feeds),
            quant_format=quantization.QuantFormat.QOperator,
            nodes_to_quantize=[node.name for node in rounded],
            per_channel=True,
            reduce_range=True,  # with 7-bit weights no sum saturates, so a CPU without VNNI gets the same numbers
            activation_type=quantization.QuantType.QUInt8,
            calibrate_method=quantization.CalibrationMethod.Percentile,
        )
