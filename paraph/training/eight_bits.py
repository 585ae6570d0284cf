"""Turns a network's inner layers to 8 bits, which about halves their time."""

import contextlib
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import onnx
from onnxruntime import quantization

from paraph.arrays import Floats


class _Examples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, feeds: Iterable[dict[str, Floats]]) -> None:
        self._feeds = iter(feeds)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._feeds, None)


def to_eight_bits(model: Path, operators: Sequence[str], feeds: Iterable[dict[str, Floats]]) -> None:
    first, *_, last = (node.name for node in onnx.load(model).graph.node if node.op_type == "Conv")
    with contextlib.redirect_stdout(io.StringIO()):
        quantization.quantize_static(
            model,
            model,
            _Examples(feeds),
            quant_format=quantization.QuantFormat.QOperator,
            op_types_to_quantize=list(operators),
            nodes_to_exclude=[first, last],
            per_channel=True,
            reduce_range=True,  # with 7-bit weights no sum saturates, so a CPU without VNNI gets the same numbers
            activation_type=quantization.QuantType.QUInt8,
            calibrate_method=quantization.CalibrationMethod.Percentile,
        )
