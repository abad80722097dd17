"""ONNX Runtime's own operators, against ONNX Runtime."""

import numpy as np
import pytest
from onnx import helper, numpy_helper

import framework as fw
from tests.onnx.node_cases import converted

onnxruntime = pytest.importorskip("onnxruntime")
RANDOM = np.random.default_rng(0)


def floats(*shape):
    return RANDOM.normal(size=shape).astype(np.float32)


def lstm_inputs(dtype, sides, *gates):
    zero = np.full((sides, *gates), 0 if dtype == np.int8 else 120, dtype)
    w, r = (RANDOM.integers(-60, 60, (sides, n, 12)).astype(dtype) + zero.flat[0] for n in (5, 3))
    w_scale, r_scale = (np.abs(floats(sides, *gates)) / 100 for _ in range(2))
    states = [floats(sides, 24), None, floats(sides, 1, 3) / 4, floats(sides, 1, 3), None]
    return [floats(6, 1, 5), w, r, *states, w_scale, zero, r_scale, zero]


X, ROW = floats(2, 3, 8), floats(8)
CASES = [
    ("SimplifiedLayerNormalization", [X, ROW], "y", {"epsilon": 0.1, "stash_type": 1}),
    ("SimplifiedLayerNormalization", [X, floats(3, 8)], "y i", {"axis": 1}),
    ("SkipLayerNormalization", [X, floats(2, 3, 8), ROW], "y", {}),
    ("SkipLayerNormalization", [X, X[0], ROW, -ROW, floats(8)], "y - - s", {"epsilon": 0.1}),
    ("SkipSimplifiedLayerNormalization", [X, X**2, ROW], "y - - s", {"epsilon": 0.1}),
    ("SkipSimplifiedLayerNormalization", [X, X**2, ROW, floats(8)], "y", {}),
    ("FastGelu", [X], "y", {}),
    ("FastGelu", [X, ROW], "y", {}),
    ("BiasGelu", [X, ROW], "y", {}),
    ("FusedMatMul", [X, X], "y", {"transB": 1, "alpha": 0.5}),
    ("FusedMatMul", [X, floats(3, 2)], "y", {"transA": 1}),
    ("FusedMatMul", [X, ROW], "y", {}),
    ("FusedMatMul", [X, floats(2, 3, 4)], "y", {"transA": 1, "transBatchA": 1, "transBatchB": 1}),
    ("DynamicQuantizeLSTM", lstm_inputs(np.uint8, 1), "y h c", {"hidden_size": 3}),
    (
        "DynamicQuantizeLSTM",
        lstm_inputs(np.int8, 2, 12),
        "y h c",
        {"hidden_size": 3, "direction": "bidirectional"},
    ),
]


def model_of(operator, inputs, outputs, attributes):
    names = ["" if x is None else f"x{place}" for place, x in enumerate(inputs)]
    outputs = [name.strip("-") for name in outputs.split()]
    domain = "" if operator.startswith("Simplified") else "com.microsoft"
    graph = helper.make_graph(
        [helper.make_node(operator, names, outputs, domain=domain, **attributes)],
        "graph",
        [helper.make_tensor_value_info("x0", 1, inputs[0].shape)],
        [helper.make_tensor_value_info(name, 1, None) for name in outputs if name],
        [numpy_helper.from_array(x, n) for x, n in zip(inputs[1:], names[1:], strict=True) if n],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9)


@pytest.mark.parametrize("make", [fw.onnx.load, converted])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_it_agrees(case, make):
    model, x = model_of(*case), case[1][0]
    expected = onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x0": x})
    fw.testing.assert_close(tuple(make(model, "numpy")(x)), expected)


def test_the_statistics_of_a_skip_are_refused():
    with pytest.raises(fw.onnx.UnsupportedError, match="mean and inv_std_var"):
        fw.onnx.load(model_of("SkipLayerNormalization", [X, X, ROW], "y m", {}))
