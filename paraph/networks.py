"""Loads the ONNX networks, each once in a process."""

from functools import cache

import numpy as np
import onnxruntime

from paraph.arrays import Floats
from paraph.model_files import read_model

# Freeing one large block raises glibc's threshold for giving memory back to the system. Otherwise each scan's arrays
# would be mapped afresh, and cost page faults.
np.empty(8 * 2**20, np.uint8)


@cache
def network(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would cache an allocation plan for every size of picture
    return onnxruntime.InferenceSession(read_model(f"{name}.onnx"), options, ["CPUExecutionProvider"])


def chances_of(logits: Floats) -> Floats:
    """The softmax."""
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()
