"""Folding, arithmetic on sizes and rewrites: each applies where it may, and changes no result."""

import numpy as np
import pytest

import framework as fw
from tests.onnx.models import assert_as_peer, floats, model, source

NUMBERS = {"half": 0.5, "one": 1, "two": 2, "three": 3, "root": 2**0.5, "eps": 1e-5, "near": 1.41}
NUMBERS |= {"cubic": 0.044715, "slope": (2 / np.pi) ** 0.5}
CONSTANTS = {name: np.array(value, "float32") for name, value in NUMBERS.items()}
CONSTANTS |= {"w": floats(4), "b": floats(4, seed=1), "m": floats(4, 4), "wide": floats(3, 4)}


def norm(mean="axes = [-1]", variance="axes = [-1]", weight="w"):
    return f"""u = ReduceMean<{mean}>(x)  c = Sub(x, u)  s = Pow(c, two)  v = ReduceMean<{variance}>(s)
        e = Add(v, eps)  r = Sqrt(e)  n = Div(c, r)  g = Mul({weight}, n)  y = Add(g, b)"""


def gelu(root="root", of="x"):
    return f"d = Div(x, {root})  e = Erf(d)  p = Add(e, one)  h = Mul(half, {of})  y = Mul(h, p)"


def attention(scores="Div(p, two)", axis=-1):
    return f"""k = Transpose<perm = [0, 2, 1]>(x)  p = MatMul(x, k)  s = {scores}
        a = Softmax<axis = {axis}>(s)  y = MatMul(a, x)"""


def log_softmax(axis):
    return f"""p = ReduceMax<axes = [{axis}]>(x)  s = Sub(x, p)  e = Exp(s)
        at = Constant<value_ints = [1]>()  t = ReduceSum(e, at)  l = Log(t)  y = Sub(s, l)"""


TANH_GELU = """c = Pow(x, three)  k = Mul(c, cubic)  s = Add(x, k)  i = Mul(s, slope)  t = Tanh(i)
    p = Add(one, t)  h = Mul(x, half)  y = Mul(h, p)"""
RMS = """s = Mul(x, x)  v = ReduceMean<axes = [2]>(s)  e = Add(v, eps)  r = Sqrt(e)  i = Div(one, r)
    n = Mul(x, i)  y = Mul(w, n)"""


@pytest.mark.parametrize(
    ("nodes", "call", "fused"),
    [
        (norm(), "fw.layer_norm(x, (4,), self.w, self.b)", True),
        (norm("axes = [1, 2]", "axes = [-1, -2]"), "fw.layer_norm(x, (3, 4))", True),
        (norm(weight="wide"), "fw.layer_norm(x, (4,))", True),
        (norm("axes = [1]", "axes = [1]"), "layer_norm", False),
        (norm(variance="axes = [1, 2]"), "layer_norm", False),
        (RMS, "fw.rms_norm(x, (4,), self.w, eps=1e-05)", True),
        (gelu(), "fw.gelu(x)", True),
        (gelu(root="near"), "gelu", False),
        (gelu(of="w"), "gelu", False),
        (TANH_GELU, 'fw.gelu(x, approximate="tanh")', True),
        ("s = Sigmoid(x)  y = Mul(s, x)", "fw.silu(x)", True),
        ("p = MatMul(x, m)  y = Add(b, p)", "fw.linear(x, self.m.mT, self.b)", True),
        ("t = Transpose(m)  p = MatMul(x, t)  y = Add(p, b)", "fw.linear(x, self.m, self.b)", True),
        ("p = MatMul(x, m)  y = Add(p, wide)", "linear", False),
        ("p = MatMul(x, m)  q = Add(p, b)  y = Mul(p, q)", "linear", False),
        (log_softmax(1), "log_softmax(x, -2)", True),
        (log_softmax(2), "log_softmax", False),
        (attention(), "fw.scaled_dot_product_attention(x, x, x, scale=0.5)", True),
        (attention(axis=1), "attention", False),
        (attention("Div(p, p)"), "attention", False),
        ("r = Sqrt(two)  n = Neg(r)  y = Sub(n, x)", "(-1.4142135) - x", True),
    ],
)
def test_a_pattern_is_rewritten_only_where_it_is_that_op(nodes, call, fused):
    proto = model(f"g (float[N,3,4] x) => (float[N,3,4] y) {{ {nodes} }}", 13, **CONSTANTS)
    assert (call in source(proto)) == fused, source(proto)
    assert_as_peer(proto, (floats(2, 3, 4),))


def test_attention_with_a_mask_keeps_the_formulas_broadcasting_and_nan():
    nodes = attention("Add(p, mask)")
    proto = model(f"g (float[N,3,4] x, float[M,3,3] mask) => (float[K,3,4] y) {{ {nodes} }}")
    assert "masked_attention" in source(proto)
    mask = floats(2, 3, 3)
    mask[0, 0, 1], mask[1, 0] = -np.inf, np.finfo("float32").min
    assert_as_peer(proto, (floats(2, 3, 4), mask), (floats(1, 3, 4), mask))
    mask[0, 2] = -np.inf
    (y,) = fw.onnx.load(proto, "numpy")(floats(2, 3, 4), mask)
    assert y.isnan().all(-1).tolist() == [[False, False, True], [False] * 3]


INTS = {
    "square": [2, 2],
    "i0": 0,
    "i1": 1,
    "minus": -3,
    "v0": [0],
    "v1": [1],
    "v2": [2],
    "last": [-1],
    "pair": [1, 0],
}


@pytest.mark.parametrize(
    "nodes",
    [
        "t = Gather(s, pair)",
        "a = Concat<axis = 0>(s, pair)  b = Reshape(a, square)  c = Transpose(b)  d = Add(c, s)  t = Gather(d, i1)",
        "a = Size(x)  b = Cast<to = 6>(a)  c = Unsqueeze(b, v0)  d = Concat<axis = 0>(c, c)  t = Cast<to = 7>(d)",
        "a = Slice(s, v1, v2)  t = Concat<axis = 0>(last, a)",
        "a = Slice(s, last, v2, v0, v1)  b = Squeeze(a)  c = Unsqueeze(b, v0)  t = Concat<axis = 0>(c, last)",
        "a = Gather(s, i0)  b = Gather(s, i1)  c = Mul(a, b)  d = Cast<to = 7>(c)  t = Reshape(d, v1)",
        "a = Div(s, minus)  b = Mod(s, minus)  c = Sub(a, b)  d = Neg(c)  t = Max(d, i1)",
        "a = Equal(s, last)  b = Where(a, v1, s)  c = Greater(b, v2)  t = Where(c, b, v1)",
    ],
)
def test_arithmetic_on_sizes_reads_no_tensor(nodes):
    text = f"""g (float[N,M] x) => (int64[K] t, float[P,Q,R] y) {{
        s = Shape(x)  {nodes}  size = Abs(v1)  at = Concat<axis = 0>(size, t)  wide = Mul(at, at)
        y = Expand(zero, wide)
    }}"""
    constants = {name: np.array(value) for name, value in INTS.items()}
    proto = model(text, zero=np.zeros((1, 1, 1), "float32"), **constants)
    assert "tolist" not in source(proto) and "item" not in source(proto)
    assert_as_peer(proto, (floats(2, 7),), (floats(5, 1),))


@pytest.mark.parametrize(
    ("opset", "shape", "node"),
    [
        (
            13,
            (2, 2, 6),
            "MaxPool<kernel_shape = [2], pads = [0, 1], strides = [3], ceil_mode = 1>(x)",
        ),
        (9, (1, 3, 1), "Squeeze<axes = [2, 0]>(x)"),
    ],
)
def test_sizes_that_onnx_infers_wrongly_are_not_believed(opset, shape, node):
    proto = model(
        f"g (float{list(shape)} x) => (float[] h, int64[N] y) {{ h = {node}  y = Shape(h) }}", opset
    )
    result, sizes = fw.onnx.load(proto, "numpy")(floats(*shape))
    assert tuple(sizes.tolist()) == result.shape


def test_stale_declared_sizes_are_not_believed():
    proto = model("g (float[N] x) => (int64[1] y) <float[1] h> { h = Neg(x)  y = Shape(h) }")
    assert fw.onnx.load(proto, "numpy")(floats(3))[0].tolist() == [3]


def test_large_and_random_results_are_not_folded():
    text = "g () => (float[N] y, float[9] z) { y = ConstantOfShape(size)  z = RandomNormal<shape = [9]>() }"
    module = fw.onnx.load(model(text, size=np.array([100_000])), "numpy")
    assert not module.state_dict()
    assert module()[1].tolist() != module()[1].tolist()


def test_constants_are_folded_in_their_own_dtype_under_autocast():
    proto = model("""g (float[1] x) => (float[1,1] y) {
        a = Constant<value = float[1,1] {257}>()  b = MatMul(a, a)  y = Mul(x, b)
    }""")
    with fw.autocast("bfloat16"):
        loaded = fw.onnx.load(proto, "numpy")
    assert loaded([1.0])[0].item() == 257**2
