"""A composite's body in float32, for float16 inputs."""

import pytest

from opgen.formula.roundings import widening_of
from opgen.spec.op import parse_op
from opgen.spec.source import Source
from opgen.tree import Tree
from tests.generator.samples import probe
from tests.scratch import EXAMPLES

COMPOSITE = 'family = "composite"'
TAKES = "x: Float, y: Float, mask: Bool, flag: bool"
STANDARDIZE = (EXAMPLES / "standardize.toml").read_text(encoding="utf-8")
LIMITS = """\
signature = "limits(xs: list[Float], bias: Float | None = None) -> tuple[Float, Float, Float, Float, Int]"
doc = "A probe."
category = "probes"
family = "composite"
outputs = ["masked", "gap", "tamed", "marked", "place"]
forward = '''
squares = xs[0] * xs[1] if bias is None else xs[0] * xs[1] + bias
dtype = squares.dtype
masked = where(xs[0] > 0, squares / xs[0], lowest(squares))
marked = full_like(squares, 1 if dtype == float16 else 2)
masked, zeros_like(squares) + epsilon(dtype), nan_to_num(squares) / 2, marked, squares.argmax()
'''
"""
SCRIPT = """
import numpy as np
import framework as fw

fw.set_default_backend("numpy")
x = fw.tensor([-300.0, 0.0, 400.0, 900.0], "float16").require_grad()
wide = x.detach().cast("float32").require_grad()
weights = fw.tensor([1.0, -2.0, 3.0, 0.5])
y, true = fw.standardize(x), fw.standardize(wide)
assert y.dtype == "float16" and y.tolist() == true.cast("float16").tolist()
slope = y.backward(weights)[x]
assert slope.dtype == "float16"
assert slope.tolist() == true.backward(weights)[wide].cast("float16").tolist()

found = fw.limits([x, x])
assert [str(each.dtype) for each in found] == ["float16"] * 4 + ["int64"]
assert found.masked.tolist() == [-65504, -65504, 400, 900]
assert found.gap.tolist() == [2.0**-10] * 4
assert found.tamed.tolist() == [32752, 0, 32752, 32752]
assert found.marked.tolist() == [1] * 4
assert found.place.item() == 3
found = fw.limits([x, x], wide)
assert found.gap.dtype == "float32" and found.gap.tolist() == [2.0**-23] * 4
assert found.marked.tolist() == [2] * 4
"""


@pytest.mark.parametrize(
    ("forward", "widens"),
    [
        ("(x - y).square()", True),
        ("where(x * x > y, x, y)", True),
        ("cat([x * 2, x * 3])", True),
        ("sum(x.unbind(0))", True),
        ("for _ in range(3):\n    x = x * y\nx", True),
        ("x.sum() / cast(mask, x.dtype).sum()", True),
        ("x * arange(x.shape[-1], dtype=x.dtype)", True),
        ("x.unsqueeze(0) @ y.mT", False),
        ("cat([x, y]).flip(0).reshape(-1)", False),
        ("where(arange(3) + 1 > 2, x * y, 0)", False),
        ("x + y if flag else x * y", False),
        ("if flag:\n    return x.exp()\nx.log()", False),
        ("cast(cast(x, float64).square().sum(), x.dtype)", False),
        ("cast(x.sum(dtype=working_dtype(x.dtype)) * 2, x.dtype)", False),
    ],
)
def test_only_a_body_that_rounds_on_the_way_is_widened(forward, widens):
    op = parse_op(Source("op.toml", probe("f", forward, "x", COMPOSITE, takes=TAKES)))
    assert (widening_of(Tree(EXAMPLES.parents[1]), op) is not None) == widens


def test_the_catalogue_s_hot_ops_are_not_widened():
    tree = Tree(EXAMPLES.parents[1])
    hot = "matmul linear einsum conv2d conv_transpose2d _convolve embedding softmax layer_norm dropout"
    assert [name for name in hot.split() if widening_of(tree, tree.named(name))] == []


@pytest.mark.slow
def test_results_and_gradients_are_rounded_once_and_limits_are_the_caller_s(grow):
    rounding = "stays_narrow = true\n" + STANDARDIZE.replace("standardize", "rounding")
    tree = grow(STANDARDIZE, LIMITS, rounding)
    result = tree.python("-c", SCRIPT)
    assert result.status == 0, result.output
    case = "tests/ops/statistics/test_{0}.py::test_{0}[numpy-float16-magnitudes]"
    for name, status in (("standardize", 0), ("rounding", 1)):
        result = tree.python("-m", "pytest", "-q", case.format(name))
        assert result.status == status, result.output
