"""Subgraphs and functions."""

import numpy as np
import pytest

import framework as fw
from tests.onnx.models import assert_as_peer, floats, model, source

NESTED = """g (int64 n, float[2] x) => (float[2] y, float[N,2] trail) {
    outer = Neg(x)
    y, trail = Loop(n, , x) <body = b (int64 i, bool go, float[2] v) => (bool on, float[2] w, float[2] s) {
        on = Identity(go)
        two = Constant<value_int = 2>()
        early = Less(i, two)
        w = If(early) <then_branch = t () => (float[2] r) { p = Add(v, outer)  r = Add(p, bias) },
                       else_branch = e () => (float[2] r) { r = Mul(v, x) }>
        s = Sub(w, outer)
    }>
}"""


def test_subgraphs_read_every_scope_around_them(make):
    runs = [(np.array(n), floats(2)) for n in (4, 1, 0)]
    assert_as_peer(model(NESTED, bias=floats(2, seed=1)), *runs, make=make)


def test_gradients_flow_through_a_loop():
    module = fw.onnx.load(model(NESTED, bias=floats(2)), "numpy").requires_grad_()
    assert module(3, [3, 5])[0].sum().backward()[module.bias].tolist() == [6, 10]


def test_a_carried_value_may_grow_until_the_condition_fails(make):
    proto = model("""g (bool start, float[1] x) => (float[N] y) {
        y = Loop(, start, x) <body = b (int64 i, bool go, float[N] v) => (bool on, float[M] w) {
            w = Concat<axis = 0>(v, v)
            size = Shape(w)  limit = Constant<value_ints = [8]>()  short = Less(size, limit)
            on = Squeeze(short)
        }>
    }""")
    module = make(proto, "numpy")
    assert [module(start, [1])[0].shape for start in (True, False)] == [(8,), (1,)]


def test_carried_values_may_change_places():
    proto = model("""g (int64 n, float a, float b) => (float c, float d) {
        c, d = Loop(n, , a, b) <body = s (int64 i, bool go, float p, float q) => (bool go, float q, float p) {}>
    }""")
    assert [y.item() for y in fw.onnx.load(proto, "numpy")(3, 1, 2)] == [2, 1]


def test_a_loop_may_carry_a_sequence(make):
    proto = model("""g (int64 n, float[2] x) => (float[N] y, int64[1] size) {
        empty = SequenceEmpty()
        all = Loop(n, , empty) <body = b (int64 i, bool go, seq(float) s) => (bool on, seq(float) t) {
            on = Identity(go)  f = Cast<to = 1>(i)  v = Mul(x, f)  t = SequenceInsert(s, v)
        }>
        y = ConcatFromSequence<axis = 0>(all)
        zero = Constant<value_int = 0>()  first = SequenceAt(all, zero)  size = Shape(first)
    }""")
    assert_as_peer(proto, (np.array(3), floats(2)), make=make)


def test_branches_may_differ_in_shape():
    proto = model("""g (bool[1] c, float[2] x) => (int64[1] size) {
        y = If(c) <then_branch = t () => (float[2] r) { r = Identity(x) },
                   else_branch = e () => (float[4] r) { r = Concat<axis = 0>(x, x) }>
        size = Shape(y)
    }""")
    assert_as_peer(proto, *[(np.array([c]), floats(2)) for c in (True, False)])


def test_a_constant_condition_leaves_only_its_branch():
    proto = model("""g (float[3] x) => (float[3] y) {
        size = Shape(x)  three = Constant<value_ints = [3]>()  c = Equal(size, three)
        y = If(c) <then_branch = t () => (float[3] r) { r = Neg(x) },
                   else_branch = e () => (float[3] r) { r = custom.Odd(x) }>
    }""")
    assert "branch" not in source(proto)
    assert fw.onnx.load(proto, "numpy")([1, 2, 3])[0].tolist() == [-1, -2, -3]


def test_scan_with_axes_and_directions(make):
    proto = model("""g (float[2] s, float[2,N] a, float[N,2] b) => (float[2] t, float[2,N] y, float[N,2] z) {
        t, y, z = Scan(s, a, b) <num_scan_inputs = 2, scan_input_axes = [-1, 0],
            scan_input_directions = [0, 1], scan_output_axes = [-1, 0], scan_output_directions = [1, 0],
            body = f (float[2] v, float[2] p, float[2] q) => (float[2] w, float[2] o, float[2] r) {
                m = Mul(v, p)  w = Add(m, q)  o = Add(w, s)  r = Identity(q)
            }>
    }""")
    assert_as_peer(proto, (floats(2), floats(2, 3), floats(3, 2)), make=make)
    module = make(proto, "numpy")
    assert [y.shape for y in module(floats(2), floats(2, 0), floats(0, 2))] == [
        (2,),
        (2, 0),
        (0, 2),
    ]
    with pytest.raises(ValueError, match=r"different lengths: \[3, 4\]"):
        module(floats(2), floats(2, 3), floats(4, 2))


def test_scan_of_opset_8_has_a_batch_and_lengths():
    text = """g (int64[2] n, float[2,1] s, float[2,3,1] x) => (float[2,1] t, float[2,3,1] y) {
        t, y = Scan(n, s, x) <num_scan_inputs = 1, directions = [1],
            body = f (float[1] v, float[1] p) => (float[1] w, float[1] o) { w = Add(v, p)  o = Identity(w) }>
    }"""
    assert_as_peer(model(text, 8), (np.array([3, 2]), floats(2, 1), floats(2, 3, 1)))


def test_local_functions_with_attributes_defaults_and_omitted_inputs(make):
    proto = model("""g (float[4] x, float top) => (float[4] a, float[4] b) {
        a = local.Outer<slope = 0.5>(x, top)
        b = local.Outer(x)
    }
    <domain: "local", opset_import: ["" : 18, "local" : 1]>
    Outer <slope: float = 0.25> (x, top) => (y) { a = local.Inner<s: float = @slope>(x)  y = Clip(a, , top) }
    <domain: "local", opset_import: ["" : 18]>
    Inner <s> (x) => (y) { y = LeakyRelu<alpha: float = @s>(x) }
    """)
    a, b = make(proto, "numpy")([-4, -2, 1, 3], 2)
    assert (a.tolist(), b.tolist()) == ([-2, -1, 1, 2], [-1, -0.5, 1, 3])


def test_a_function_that_calls_itself_is_an_error():
    proto = model("""g (float x) => (float y) { y = local.F(x) }
        <domain: "local", opset_import: ["local" : 1]> F (x) => (y) { y = local.F(x) }""")
    with pytest.raises(fw.onnx.ModelError, match="'F' calls itself"):
        fw.onnx.load(proto)


@pytest.mark.parametrize(
    ("opset", "node"),
    [(14, "HardSwish(x)"), (20, 'Gelu<approximate = "tanh">(x)'), (16, "LeakyRelu(x)")],
)
def test_a_function_body_serves_where_the_processor_refuses(own_processors, opset, node):
    fw.onnx.processor("HardSwish", "Gelu", "LeakyRelu")(lambda node, x: node.refuse("never"))
    assert_as_peer(model(f"g (float[9] x) => (float[9] y) {{ y = {node} }}", opset), (floats(9),))
