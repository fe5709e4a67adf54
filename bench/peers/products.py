"""Prints the multiply-adds a second of large matrix products in ONNX Runtime, with one on each core."""
import json
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from common import CORES

ROWS, INPUTS, OUTPUTS, REPEATS = 512, 1_536, 384, 100


def peak(operator, left, right, result):
    port = helper.make_tensor_value_info
    graph = helper.make_graph(
        [helper.make_node(operator, ["x", "w"], ["y"])],
        "product",
        [port("x", helper.np_dtype_to_tensor_dtype(np.dtype(left)), [ROWS, INPUTS])],
        [port("y", result, [ROWS, OUTPUTS])],
        [numpy_helper.from_array(np.ones((INPUTS, OUTPUTS), right), "w")],
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    session, inputs = onnxruntime.InferenceSession(model.SerializeToString(), options), {"x": np.ones((ROWS, INPUTS), left)}

    def rate():
        began = time.perf_counter()
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(lambda _: session.run(None, inputs), range(CORES * REPEATS)))
        return CORES * REPEATS * ROWS * INPUTS * OUTPUTS / (time.perf_counter() - began)

    return max(rate() for _ in range(3))


int8 = peak("MatMulInteger", np.uint8, np.int8, TensorProto.INT32)
print(json.dumps({"int8": int8, "fp32": peak("MatMul", np.float32, np.float32, TensorProto.FLOAT)}))
