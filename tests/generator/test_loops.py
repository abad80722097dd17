"""The `loops` family: what it refuses, what `show` says, and what a backward pass takes."""

import textwrap

import pytest

import framework as fw
from tests import seeds

HEAD = 'signature = "{}"\ndoc = "A probe."\ncategory = "probes"\nfamily = "loops"\n'
VECTOR = "probe(x: Float[N], n: Int[N], w: Float[N] | None = None) -> Float[N]"


def spec(body, signature=VECTOR):
    return HEAD.format(signature) + f'forward = """\n{textwrap.dedent(body).strip()}\n"""\n'


REFUSED = {
    "while": ("i = 0\nwhile i < N:\n    i += 1", 2, "over a range"),
    "slice": ("out[0] = 1.0\nout[1:] = 0.0", 2, "one whole element"),
    "negative": ("out[0] = x[-1]", 1, "does not count from the end"),
    "float index": ("out[0] = x[N / 2]", 1, "Use int()"),
    "rank": ("out[0, 0] = 1.0", 1, "needs 1 indices"),
    "input": ("x[0] = 1.0", 1, "x is an input"),
    "whole": ("out[0] = x", 1, "an element takes one number"),
    "rebound": ("out = zeros(N)", 1, "stands for one array"),
    "unset": ("for i in range(N):\n    last = x[i]\nout[0] = last", 3, "may have no value"),
    "one branch": ("if N > 2:\n    a = 1.0\nout[0] = a", 3, "may have no value"),
    "none": ("out[0] = w[0]", 1, "w may be None"),
    "recursion": ("def f(a):\n    return f(a)\nout[0] = f(1.0)", 2, "cannot call itself"),
    "no result": (
        "def f(a):\n    if a > 0:\n        return a\nout[0] = f(x[0])",
        4,
        "every branch",
    ),
    "unknown": ("out[0] = sofplus(x[0])", 1, "softplus"),
    "not elementwise": ("out[0] = cumsum(x[0], 0)", 1, "not an elementwise op"),
    "alias": (
        "a = zeros(N)\nb = zeros(N)\nfor i in range(N):\n    a = b\n    b[i] = x[i]\nout[0] = a[0]",
        4,
        "two names",
    ),
    "endless tape": (
        "h = 1.0\nfor i in range(int(x[0])):\n    h = sin(h * x[1])\nout[0] = h",
        2,
        "min(end, N)",
    ),
}


@pytest.fixture(scope="module")
def tree(grow):
    """One for all, as a dry run changes nothing."""
    return grow()


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_line(tree, name):
    body, line, words = REFUSED[name]
    result = tree.opgen("new-op", tree.spec(spec(body), "probe.toml"), "--dry-run")
    assert result.status == 2
    assert f"probe.toml:{5 + line}:" in result.output and words in result.output, result.output


@pytest.mark.parametrize(
    ("signature", "words"),
    [
        ("probe(x: Float) -> Float[()]", "a kind and a shape"),
        ("probe(x: Numeric[N]) -> Float[N]", "a kind and a shape"),
        ("probe(x: Float[..., N]) -> Float[N]", "each result must have `...`"),
        ("probe(x: Float[N]) -> tuple[Float[N], Float[N]]", "Name the results"),
    ],
)
def test_a_signature_that_loops_cannot_have(tree, signature, words):
    result = tree.opgen("new-op", tree.spec(spec("pass", signature), "probe.toml"), "--dry-run")
    assert result.status == 2 and words in result.output, result.output


SCAN = spec(
    """
    h = zeros(D, S)
    for t in range(T):
        for d in range(D):
            for s in range(S):
                h[d, s] = a[d, s] * h[d, s] + x[t, d]
            out[t, d] = sum(h[d, s] for s in range(S))
    """,
    "probe(x: Float[T, D], a: Float[D, S]) -> Float[T, D]",
)
MEMORY = """
import sys, tracemalloc
import numpy as np
import framework as fw

def tensors(steps):
    shapes = (steps, 4), (4, 32)
    return [fw.full(shape, 0.5, backend=sys.argv[1]).clone().require_grad() for shape in shapes]

fw.probe(*tensors(99_999)).sum().backward()  # compiles
x, a = tensors(100_000)
y = fw.probe(x, a)
tracemalloc.start()
slope = y.backward(y.detach())[x].numpy()
assert np.allclose(slope[50_000], 32 * 32 * 2), slope[50_000]
assert tracemalloc.get_traced_memory()[1] < 4 * 2 * slope.nbytes, tracemalloc.get_traced_memory()

try:
    fw.grad(lambda a: fw.grad(lambda a: fw.grad(lambda a: fw.probe(x[:3].detach(), a).sum())(a).sum())(a).sum())(a)
except RuntimeError as error:
    assert "probe: an op of loops has no third derivative" in str(error)
else:
    raise AssertionError("a third derivative came out")
"""
LONG = """
import numpy as np
import framework as fw

random = np.random.default_rng(0)
arrays = random.random((40_000, 3), "float32"), random.random((3, 2), "float32")
found = []
for backend in ("numba", "wgpu"):
    x, a = (fw.tensor(each, backend=backend).require_grad() for each in arrays)
    y = fw.probe(x, a)
    slopes = y.sum().backward()
    found.append([each.numpy() for each in (y, slopes[x], slopes[a])])
for ours, true in zip(*found):
    np.testing.assert_allclose(ours, true, rtol=1e-4)
"""


@pytest.fixture(scope="module")
def with_scan(grow):
    tree = grow()
    assert tree.opgen("new-op", tree.spec(SCAN, "probe.toml")).status == 0
    return tree


def test_show_gives_each_loop_and_the_tapes(with_scan):
    shown = with_scan.opgen("show", "probe").output
    assert "2: t is sequential: an iteration may read or replace what another left in h" in shown
    assert "3: d is parallel" in shown and "6: s is a reduction" in shown
    assert "Every index is proved" in shown and "run_length x S" in shown


@pytest.mark.slow
def test_wgpu_takes_more_turns_than_lavapipe_allows_a_thread(grow):
    try:
        fw.get_backend("wgpu")
    except fw.BackendUnavailableError as error:
        pytest.skip(str(error))
    result = grow(SCAN, seed=seeds.whole).python("-c", LONG)
    assert result.status == 0, result.output


def test_a_long_scan_is_checkpointed_and_has_two_derivatives(with_scan):
    """Taping each of its states would take 32 times the input."""
    result = with_scan.python("-c", MEMORY, "numba")
    assert result.status == 0, result.output
