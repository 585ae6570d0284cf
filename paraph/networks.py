from functools import cache

import numpy as np
import onnxruntime

from paraph.arrays import Floats
from paraph.model_files import read_model

# glibc keeps freed memory up to twice the largest block that it has seen. Else every scan's arrays cost page faults.
np.empty(8 * 2**20, np.uint8)


@cache
def network(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every size of picture
    return onnxruntime.InferenceSession(read_model(f"{name}.onnx"), options, ["CPUExecutionProvider"])


def chances_of(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()
