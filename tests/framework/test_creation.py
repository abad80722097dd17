"""The ops that make a tensor from nothing: their call forms, exactness and refusals."""

import math
import re

import pytest

import framework as fw

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize("make", [fw.zeros, fw.ones, fw.rand, fw.randn])
def test_sizes_come_one_by_one_or_together(make):
    made = [make(2, 3), make((2, 3)), make([2, 3]), make(size=(2, 3))]
    assert {(x.shape, x.dtype.name) for x in made} == {((2, 3), "float32")}


@pytest.mark.parametrize(
    ("arguments", "dtype", "values"),
    [
        ((3,), "int64", [0, 1, 2]),
        ((2.5,), "float32", [0, 1, 2]),
        ((1, 3), "int64", [1, 2]),
        ((1, 0, -0.5), "float32", [1, 0.5]),
        ((2**53 + 1, 2**53 + 3), "int64", [2**53 + 1, 2**53 + 2]),
        ((-(2**63), 2**63 - 1, 2**63 - 1), "int64", [-(2**63), -1, 2**63 - 2]),
    ],
)
def test_arange_by_position(arguments, dtype, values):
    x = fw.arange(*arguments)
    assert (x.dtype, x.tolist()) == (dtype, values)


def test_linspace_hits_both_ends_exactly():
    values = fw.linspace(0.1, 0.9, 50, dtype="float64").tolist()
    assert (values[0], values[-1]) == (0.1, 0.9)


def test_randint_by_position():
    fw.manual_seed(0)
    assert set(fw.randint(3, (200,)).tolist()) == {0, 1, 2}
    assert set(fw.randint(3, size=(200,)).tolist()) == {0, 1, 2}
    assert set(fw.randint(-1, 1, (200,)).tolist()) == {-1, 0}


def test_rand_never_rounds_up_to_one():
    fw.manual_seed(0)
    assert 0.999 < fw.rand(100_000, dtype="float16").numpy().max() < 1


@pytest.mark.parametrize("make", [fw.zeros_like, fw.ones_like, lambda x: fw.full_like(x, 2)])
def test_a_like_takes_dtype_and_backend_but_no_tracking(make):
    made = make(fw.tensor([1.0], "float64", "numpy").require_grad())
    assert (made.dtype, made.backend.name, made.requires_grad) == ("float64", "numpy", False)


@pytest.mark.parametrize(
    ("op", "arguments", "dtype", "error", "cause"),
    [
        ("zeros", (2, -1), None, ValueError, "negative, got (2, -1)"),
        ("zeros", (2.0,), None, TypeError, "2.0"),
        ("ones", (2**62, 2**62), None, ValueError, "too large"),
        ("ones", (1,) * 65, None, ValueError, "at most 64 axes"),
        ("full", ((0, 2**62), 1), None, ValueError, "too large"),
        ("full", ((2,), 300), "uint8", ValueError, "300 is out of range for uint8"),
        ("full", ((2,), math.nan), "int32", ValueError, "nan is out of range"),
        ("eye", (-1,), None, ValueError, "negative"),
        ("eye", (2**31,), None, ValueError, "too large"),
        ("arange", (), None, TypeError, "needs an end"),
        ("arange", (0, 1, 0), None, ValueError, "steps of 0"),
        ("arange", (5, 1), None, ValueError, "from 5 to 1"),
        ("arange", (math.inf,), None, ValueError, "to inf"),
        ("arange", (2**62,), None, ValueError, "too large"),
        ("arange", (300,), "uint8", ValueError, "out of range for uint8"),
        ("arange", (3,), "bool", TypeError, "got bool"),
        ("linspace", (0, 1, -1), None, ValueError, "steps = -1"),
        ("linspace", (-1, 1, 3), "uint8", ValueError, "out of range for uint8"),
        ("rand", (2,), "int32", TypeError, "got int32"),
        ("randn", (-2,), None, ValueError, "negative"),
        ("randint", (1, 5), None, TypeError, "randint(high, size)"),
        ("randint", (5, 5, (2,)), None, ValueError, "no whole number"),
        ("randint", (257, (2,)), "uint8", ValueError, "out of range for uint8"),
    ],
)
def test_a_refusal_names_the_op_and_the_cause(op, arguments, dtype, error, cause):
    with pytest.raises(error, match=f"^{op}: .*{re.escape(cause)}"):
        getattr(fw, op)(*arguments, dtype=dtype)


def test_more_than_memory_holds_is_a_memory_error():
    with pytest.raises(MemoryError, match="Unable to allocate"):
        fw.ones(2**55)
