"""Faults that other importers have had."""

import numpy as np
import pytest

import framework as fw
from tests.onnx.models import floats, model

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize(("opset", "share"), [(11, 0.125), (13, 0.25)])
def test_softmax_changes_its_meaning_with_the_opset(make, opset, share):
    proto = model("g (float[1,2,4] x) => (float[1,2,4] y) { y = Softmax(x) }", opset)
    (y,) = make(proto, None)(fw.zeros(1, 2, 4))
    fw.testing.assert_close(y, np.full((1, 2, 4), share))


@pytest.mark.parametrize(
    ("opset", "node"), [(13, "ReduceMean<axes=[-1]>(x)"), (18, "ReduceMean(x, axes)")]
)
def test_axes_may_be_an_attribute_or_an_input(make, opset, node):
    proto = model(
        f"g (float[2,2] x) => (float[2,1] y) {{ y = {node} }}", opset, axes=np.array([-1])
    )
    assert make(proto, None)([[1, 3], [5, 9]])[0].tolist() == [[2], [7]]


def test_clip_with_an_omitted_bound_and_a_bound_of_zero(make):
    proto = model("g (float[2] x) => (float[2] y) <float top = {0}> { y = Clip(x, , top) }")
    assert proto.graph.node[0].input == ["x", "", "top"]
    assert make(proto, None)([-5, 5])[0].tolist() == [-5, 0]


@pytest.mark.parametrize(("side", "expected"), [("UPPER", [3, 5, 3]), ("LOWER", [1, 3, 5])])
def test_auto_pad(make, side, expected):
    text = f'g (float[1,1,3] x) => (float[1,1,3] y) {{ y = Conv<auto_pad="SAME_{side}">(x, w) }}'
    proto = model(text, w=np.ones((1, 1, 2), "float32"))
    assert make(proto, None)([[[1, 2, 3]]])[0].tolist() == [[expected]]


def test_names_that_are_no_identifiers_stay_distinct(make):
    proto = model('g (float "a/b:0", float "a.b.0") => (float y) { y = Sub("a/b:0", "a.b.0") }')
    assert make(proto, None)({"a.b.0": 1, "a/b:0": 5})[0].item() == 4


def test_a_symbolic_batch_size(make):
    proto = model(
        "g (float[N,2,3] x) => (float[N,6] y) { y = Reshape(x, to) }", to=np.array([0, -1])
    )
    module = make(proto, None)
    assert [module(floats(n, 2, 3))[0].shape for n in (1, 5)] == [(1, 6), (5, 6)]
