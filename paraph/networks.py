from functools import cache

import onnxruntime

from paraph.model_files import read_model


@cache
def network(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every size of picture
    return onnxruntime.InferenceSession(read_model(f"{name}.onnx"), options, ["CPUExecutionProvider"])
