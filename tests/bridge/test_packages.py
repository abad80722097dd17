"""Ops of separate packages, in one PyTorch model."""

import os

import pytest

from tests.scratch import EXAMPLES, Package

pytest.importorskip("torch", reason="needs the torch extra")

NORM = """
signature = "linear_recurrence(a: Float, x: Float) -> Float"
doc = "Another op of that name."
family = "composite"
forward = "a * x * rsqrt(x.square().mean(-1, keepdim=True) + 1)"
"""
PROGRAM = """
import first, second, torch, framework as fw

scan, norm = fw.to_torch(first.linear_recurrence), fw.to_torch(second.linear_recurrence)

def ours(a, x):
    return norm(a, scan(a, x))

def theirs(a, x):
    states = [x[0]]
    for t in range(1, len(x)):
        states.append(a[t] * states[-1] + x[t])
    y = torch.stack(states)
    return a * y * (y.square().mean(-1, keepdim=True) + 1).rsqrt()

compiled = torch.compile(ours, fullgraph=True, dynamic=True)
for shape in [(4, 3), (6, 2)]:
    given = [torch.randn(shape, dtype=torch.float64, requires_grad=True) for _ in range(2)]
    found = [torch.autograd.grad(f(*given).sin().sum(), given) for f in (theirs, ours, compiled)]
    torch.testing.assert_close(found[1:], found[:1] * 2)
for op in (scan, norm):
    torch.library.opcheck(op, tuple(given))
    torch.autograd.gradgradcheck(op, given, check_fwd_over_rev=True)
"""


def test_two_packages_with_an_op_of_one_name(tmp_path):
    first, second = Package(tmp_path / "first"), Package(tmp_path / "second")
    first.ok("new-op", EXAMPLES / "linear_recurrence.toml")
    second.ok("new-op", second.spec(NORM))
    paths = os.pathsep.join(map(str, (first.root, second.root)))
    result = first.python("-c", PROGRAM, env=os.environ | {"PYTHONPATH": paths})
    assert result.status == 0, result.output
