"""Ops whose declared shapes have no room for the axis of `vmap` still run once for the whole batch."""

import pytest

from tests import seeds

SPECS = [
    '''
signature = "leak(x: Float[..., T, D], rate: Float[D]) -> Float[..., T, D]"
doc = "Loops, with a weight that lacks the batch axes."
family = "loops"
forward = """
for d in range(D):
    h = 0.0
    for t in range(T):
        h = sin(rate[d] * h + x[t, d])
        out[t, d] = h
"""
''',
    """
signature = "tilt(x: Float[..., T, D], rate: Float[D]) -> Float[..., T, D]"
doc = "A formula that reads a size."
forward = "sin(x * rate) / D"
""",
    """
signature = "swing(x: Float, rate: Float) -> Float"
doc = "A formula whose condition reads a rank."
requires = "rate.ndim == 1"
forward = "sin(x * rate)"
""",
    '''
signature = "pair(x: Float[N, T, D], rate: Float[D]) -> Float[T, D]"
doc = "Loops with no batch axes, and a gradient of their own."
family = "loops"
forward = """
for n, t, d in ndindex(N, T, D):
    out[t, d] += sin(x[n, t, d] * rate[d])
"""
grad.x = "grad * cos(x * rate) * rate"
grad.rate = "(grad * cos(x * rate) * x).sum((0, 1))"
''',
]
PROGRAM = """
import itertools, sys
from unittest import mock
import framework as fw
from framework.autodiff import batch_rules

name, most = sys.argv[1], int(sys.argv[2])
mock.patch.object(batch_rules, "_MOST_REPEATED", most).start()
backend, op, calls = fw.get_backend("numpy"), getattr(fw, name), []
kernel = getattr(backend, name)
setattr(backend, name, lambda *args: calls.append(name) or kernel(*args))


def by_hand(f, dims):
    def mapped(*args):
        size = next(len(x) for x, dim in zip(args, dims) if dim == 0)
        items = [[x if dim is None else x[i] for x, dim in zip(args, dims)] for i in range(size)]
        return fw.stack([f(*item) for item in items])
    return mapped


def slope(f, place):
    return fw.grad(lambda *args: f(*args).sin().sum(), place)


DIMS = [(0, None), (None, 0), (0, 0)]
ways = [
    lambda v, outer, inner: v(v(op, inner), outer),
    lambda v, outer, inner: v(v(slope(op, 1), inner), outer),
    lambda v, outer, inner: v(slope(v(op, inner), 1), outer),
    lambda v, outer, inner: slope(v(v(op, inner), outer), 0),
    lambda v, outer, inner: slope(v(v(slope(op, 0), inner), outer), 1),
]
counts = []
for outer, inner, way in itertools.product(DIMS, DIMS, ways):
    shapes = [
        (*[4] * (outer[i] == 0), *[3] * (inner[i] == 0), *own) for i, own in enumerate([(2, 5, 3), (3,)])
    ]
    args = [fw.randn(shape, dtype="float64", backend=backend) for shape in shapes]
    calls.clear()
    found = way(fw.vmap, outer, inner)(*args)
    counts += [len(calls)] * (way is ways[0])
    fw.testing.assert_close(found, way(by_hand, outer, inner)(*args), rtol=1e-9, atol=1e-9)
print(max(counts))
"""


@pytest.fixture(scope="module")
def tree(grow):
    return grow(*SPECS, seed=seeds.whole)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["leak", "tilt", "swing", "pair"])
def test_nested_batches_take_one_call_and_agree_with_a_loop(tree, name):
    assert tree.python("-c", PROGRAM, name, "100000").output == "1\n"
    assert "Under vmap: one call." in tree.ok("show", name)


@pytest.mark.slow
def test_a_large_shared_input_is_not_copied_for_each_item(tree):
    assert tree.python("-c", PROGRAM, "leak", "2").output == "12\n"
