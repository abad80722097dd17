"""The scalar primitives: accuracy over the whole range, edge cases, and that loops vectorise."""

import itertools
import math
import operator
import re

import numba
import numpy as np
import pytest

import framework as fw
from benchmarks import accuracy
from benchmarks.accuracy import BINARY, FLOATS, UNARY, evaluate
from framework.backends.numba import vmath
from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.elementwise import elementwise
from framework.trait.stand_ins import StandIn

each_float = pytest.mark.parametrize("dtype", FLOATS)
each_primitive = pytest.mark.parametrize("name", [*UNARY, *BINARY])


def largest_error(name, backend, dtype):
    if dtype == "float64" and not accuracy.LONG_DOUBLE_IS_WIDER:
        pytest.skip("the reference for float64 is a long double, which is no wider here")
    inputs = accuracy.arguments(name, dtype, 20_000)
    return accuracy.worst(name, backend, inputs, accuracy.reference(name, *inputs))


def assert_identical(result, expected):
    """Equal, down to the sign of a zero."""
    np.testing.assert_array_equal(result, expected, strict=True)
    numbers = ~np.isnan(expected)
    np.testing.assert_array_equal(np.signbit(result[numbers]), np.signbit(expected[numbers]))


def special_values(dtype, arity):
    info = np.finfo(dtype)
    sizes = [0, info.smallest_subnormal, info.tiny, 0.1, 0.5, 1, 2, 2.5, 3, info.max, math.inf]
    # The largest odd float, and the even one after it.
    sizes += [2 ** (info.nmant + 1) - 1, 2 ** (info.nmant + 1), math.nan]
    values = [*sizes, *(-float(size) for size in sizes)]
    return list(np.array(list(itertools.product(values, repeat=arity)), dtype).T.copy())


def test_an_ulp_is_the_step_between_floats():
    exact = np.array([1, 3, 2.0**-149, 1e300, 0, math.nan, 1])
    result = np.array([1 + 2**-23, 3 - 2**-21, 0, math.inf, math.nan, math.nan, 1], np.float32)
    assert accuracy.ulp_errors(result, exact).tolist() == [1, 2, 1, 0, math.inf, 0, 0]


@each_float
@each_primitive
def test_within_four_ulp(name, dtype):
    error, where = largest_error(name, "numba", dtype)
    assert error <= {"fmod": 0, "remainder": 0.5, "sqrt": 0.5, "pow": 1}.get(name, 4), where


@each_float
@pytest.mark.parametrize("name", ["erf", "erfc", "pow"])
def test_what_the_numpy_backend_adds_is_within_four_ulp(name, dtype):
    error, where = largest_error(name, "numpy", dtype)
    assert error <= 4, where


@each_float
@each_primitive
def test_special_values(name, dtype, backend):
    inputs = special_values(dtype, 1 if name in UNARY else 2)
    result = evaluate(name, backend, *inputs)
    with np.errstate(over="ignore"):
        expected = accuracy.reference(name, *inputs).astype(dtype)
    exact = ~np.isfinite(expected) | (expected == 0)
    assert_identical(result[exact], expected[exact])
    assert accuracy.ulp_errors(result, expected.astype(np.longdouble)).max() <= 4


@each_float
@pytest.mark.parametrize("name", ["floor_divide", "copysign"])
def test_agrees_with_numpy_to_the_bit(name, dtype):
    for inputs in (special_values(dtype, 2), accuracy.arguments(name, dtype, 5_000)):
        assert_identical(evaluate(name, "numba", *inputs), evaluate(name, "numpy", *inputs))


@each_float
@pytest.mark.parametrize("name", ["maximum", "minimum"])
def test_extremes_keep_nan(name, dtype):
    inputs = special_values(dtype, 2)
    np.testing.assert_array_equal(evaluate(name, "numba", *inputs), getattr(np, name)(*inputs))


@each_float
def test_round_numbers_come_out_exactly(dtype):
    def check(name, expected, *inputs):
        arrays = [np.array(values, dtype) for values in inputs]
        assert evaluate(name, "numba", *arrays).tolist() == list(expected), name

    info = np.finfo(dtype)
    exponents = range(info.minexp - info.nmant, info.maxexp)
    check("exp2", [2.0**n for n in exponents], exponents)
    check("log2", exponents, [2.0**n for n in exponents])
    check("log10", range(11), [10**n for n in range(11)])
    pairs = [(x, y) for x in range(-40, 41) for y in range(16) if abs(x) ** y < 2**info.nmant]
    check("pow", [x**y for x, y in pairs], *zip(*pairs, strict=True))
    check("hypot", [5, 13], [3, 5], [4, 12])
    for name in ("exp", "cos", "cosh", "erfc"):
        check(name, [1], [0])
    for name in ("tanh", "erf"):
        check(name, [-1, 1, 1], [-math.inf, 25, math.inf])


@each_float
@pytest.mark.parametrize("name", ["sin", "cos", "tanh", "erf"])
def test_never_beyond_one(name, dtype):
    x = np.linspace(-30, 30, 1_000_001, dtype=dtype)
    assert np.abs(evaluate(name, "numba", x)).max() <= 1


@each_float
@pytest.mark.parametrize("name", ["sin", "cos", "tan", "pow", "fmod"])
def test_a_result_does_not_depend_on_its_neighbours(name, dtype):
    """These take a slower way for a whole vector if one lane needs it."""
    inputs = accuracy.arguments(name, dtype, 500)
    alone = [
        evaluate(name, "numba", *(x[i : i + 1] for x in inputs)) for i in range(inputs[0].size)
    ]
    assert_identical(evaluate(name, "numba", *inputs), np.concatenate(alone))


def python_fmod(x, y):
    return (abs(x) % abs(y)) * (-1 if x < 0 else 1) if y else 0


def python_pow(x, y):
    return pow(x, abs(y), 2**64) if y >= 0 or abs(x) == 1 else 0


def python_shift(shift, width):
    return lambda x, y: shift(x, y if 0 <= y < width else width)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int64", "uint64"])
@pytest.mark.parametrize(
    "name",
    [
        "floor_divide",
        "remainder",
        "fmod",
        "pow",
        "bitwise_left_shift",
        "bitwise_right_shift",
        "maximum",
    ],
)
def test_integers_agree_with_python(name, dtype, backend):
    info = np.iinfo(dtype)
    function = {
        "floor_divide": lambda x, y: x // y if y else 0,
        "remainder": lambda x, y: x % y if y else 0,
        "fmod": python_fmod,
        "pow": python_pow,
        "bitwise_left_shift": python_shift(operator.lshift, info.bits),
        "bitwise_right_shift": python_shift(operator.rshift, info.bits),
        "maximum": max,
    }[name]
    near = (info.min, 0, 7, info.bits, info.max // 2, info.max)
    values = {min(max(x + step, info.min), info.max) for x in near for step in range(-3, 4)}
    pairs = list(itertools.product(values, repeat=2))
    result = evaluate(name, backend, *np.array(pairs, dtype).T)
    assert result.dtype == dtype
    assert result.tolist() == [
        (function(*pair) - info.min) % 2**info.bits + info.min for pair in pairs
    ]


def test_mixed_arguments_take_their_common_type():
    mixed = jit.kernel(lambda x, n: (vmath.maximum(x, 0.1), vmath.sqrt(n), vmath.floor(n)))
    assert mixed(np.float32(0), 2**62 + 1) == (0.1, 2.0**31, 2**62 + 1)


def vector_body(function, *operands):
    """The LLVM of the vectorised body of an elementwise kernel's loop, which the cache keeps."""
    function(*operands)
    loop = function._loops[(), *(operands[0].dtype,) * (len(operands) + 1)]
    code = str(loop._compiled._library._get_module_for_linking())
    body = re.search(r"^vector\.body:.*?\n\n", code, re.S | re.M)
    return body[0] if body else ""


def is_all_vectors(body):
    """LLVM also "vectorises" a call that it has no vector for, by making it once for each lane."""
    return "store <" in body and "extractelement" not in body and "insertelement" not in body


@each_float
@each_primitive
def test_loops_vectorise(name, dtype):
    backend, operands = fw.get_backend("numba"), [np.ones(3, dtype)] * (1 + (name in BINARY))
    call = getattr(backend, name)(*[StandIn(x, x.shape, x.dtype) for x in operands])
    assert is_all_vectors(vector_body(call.function, *operands))


@elementwise
def branching(x: float, y: float) -> float:
    return vmath.sin(x) / vmath.power(x, y) if y > 0 else vmath.exp(x)


def test_a_call_under_a_condition_vectorises():
    assert is_all_vectors(vector_body(branching, *np.ones((2, 3), "float32")))


@elementwise
def from_the_c_library(x: float) -> float:
    return math.erfc(x)


def test_a_call_to_the_c_library_does_not_count_as_vectorised():
    if numba.config.USING_SVML:
        pytest.skip("SVML gives Numba a vector for each function of the C library")
    assert not is_all_vectors(vector_body(from_the_c_library, np.ones(3, "float32")))
