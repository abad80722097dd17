"""Several results, `detach`, loops and derived folds: what their generated tests do not show."""

from pathlib import Path

import pytest

from tests.generator.samples import add, probe

SPECS = Path(__file__).parent / "specs"
RULES = "framework/autodiff/rules/probes.py"
COMPOSITE = 'family = "composite"'
SCRIPT = """
import numpy as np
import framework as fw
from framework.autodiff.graph import ByKernel

backend = fw.get_backend("{backend}")
fw.set_default_backend(backend)

# A result that is not used adds nothing, though its slope is infinite or NaN.
for dtype in ("float32", "float16"):
    x, y = fw.tensor([0.0, -1.0], dtype=dtype).require_grad(), fw.tensor(3.0, dtype=dtype)
    assert fw.root_and_more(x, y)[2].sum().backward()[x].tolist() == [3, 3]
    assert np.isnan(fw.root_and_more(x, y)[1].sum().backward()[x].tolist()[1])

# A gradient that happens to be 0 still has its derivative.
assert fw.grad(fw.grad(lambda a: fw.polar_parts(1.0, a).imaginary ** 2))(fw.tensor(0.0)).item() == 2

# The detached part is a constant at every order.
assert fw.grad(fw.grad(fw.rounded_through))(fw.tensor(1.25)).item() == 2

# Every result has the broadcast shape, and one that is an input outlives a donation.
results = fw.root_and_more((fw.ones(3) * 4).donate(), 2.0)
assert [each.tolist() for each in results] == [[v] * 3 for v in (True, 2, 8, 1, 4)]
assert {{each.shape for each in fw.root_and_more(fw.ones(3), fw.ones(2, 1))}} == {{(2, 3)}}

if backend.name != "numpy":
    def refuse(*arguments):
        raise AssertionError("the rule ran in place of the kernel")

    ByKernel.fallback = property(lambda self: refuse, lambda self, value: None)
    for dtype in ("float32", "float16"):
        x = fw.ones(400, 300, dtype=dtype).require_grad()
        assert sum(fw.polar_parts(x, 0.0)).sum().backward()[x].numpy().min() == 1
if backend.name == "numba":
    x = fw.ones(2, 4).require_grad()
    assert fw.least(x).sum().backward()[x].tolist() == [[0.25] * 4] * 2
"""


def pair(forward, *more, result="tuple[Float, Float]"):
    return probe("f", forward, "x, x", *more).replace("-> Float", f"-> {result}")


def fold(family, parts, name="f"):
    lines = [f'family = "{family}"', f"forward = {{ {parts} }}"]
    return probe(name, None, "x", *lines, takes="x: Float, dim: Dim")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pair("x"), "must give a tuple of 2 results"),
        (pair("x, x, x"), "must give a tuple of 2 results"),
        (pair("x, x > 0", 'outputs = ["a", "b"]'), "b needs Float here"),
        (pair(None), "a scalar primitive has one result"),
        (pair("x, x", 'dtype = "x.dtype"'), "cannot choose their dtype"),
        (pair("x, x", result="tuple[Float, Numeric]"), "the type of an input"),
        (pair("x, x", result="tuple[Float, ...]"), "no list of tensors"),
        (probe("f", "x, x"), "several tensors, where one is needed"),
        (
            probe("f", "for _ in range(n):\n    x = x * x\nx", takes="x: Float, n: int = 2"),
            "its length must be constant",
        ),
        (probe("f", "for _ in range(5000):\n    x = x * x\nx"), "more than 1,000 iterations"),
        (
            probe("f", "for _ in range(900):\n    for _ in range(900):\n        x = x * x\nx"),
            "more than 20,000 operations",
        ),
        (probe("f", "if x > 0:\n    x = -x\nx"), "Use where"),
    ],
)
def test_what_cannot_be_a_kernel_is_refused(small, text, message):
    assert message in " ".join(small.refused("new-op", small.spec(text)).split())


def test_a_named_size_needs_a_caller_that_declares_the_shape(small):
    add(small, probe("inner", "x / D", "x", takes="x: Float[..., D]"))
    refusal = small.refused("new-op", small.spec(probe("f", "inner(x)")))
    assert "declare one and the same shape" in " ".join(refusal.split())
    add(small, probe("f", "inner(2 * x)", takes="x: Float[N, M]"))
    assert "return 2 * x / x.shape[-1]" in small.read("framework/backends/numpy/probes.py")


@pytest.mark.parametrize(
    ("family", "combine"), [("reduction", "lhs * rhs"), ("scan", "maximum(lhs, rhs)")]
)
def test_any_other_fold_is_a_stub_that_says_why(small, family, combine):
    add(small, fold(family, f'combine = "{combine}"'))
    assert "`combine` is not lhs + rhs" in small.read(RULES)
    assert "raise NotImplementedError" in small.read(RULES)


@pytest.mark.parametrize(
    ("lines", "is_surrogate"),
    [
        ([], True),
        ([COMPOSITE], True),
        (["test.surrogate = false"], False),
        (['grad.x = "2 * grad"'], False),
    ],
)
def test_finite_differences_are_left_out_only_through_a_detach(small, lines, is_surrogate):
    add(small, probe("f", "x + x.detach()", "2 * x", *lines), probe("g", "f(x)", "x", COMPOSITE))
    for name in "fg":
        assert ("surrogate=True" in small.read(f"tests/ops/probes/test_{name}.py")) == is_surrogate


@pytest.fixture(scope="module")
def grown(grow):
    names = ("least", "polar_parts", "root_and_more", "rounded_through")
    return grow(*((SPECS / f"{name}.toml").read_text(encoding="utf-8") for name in names))


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numpy", "numba", "fusion:numba"])
def test_they_run(grown, backend):
    result = grown.python("-c", SCRIPT.format(backend=backend))
    assert result.status == 0, result.output
