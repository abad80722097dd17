"""The largest error of each scalar primitive, in ulp: `python -m benchmarks.accuracy`.

float32 is compared with float64, and float64 with the C library's long double, or with mpmath
where there is no such function.
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Callable
from typing import Any

import mpmath
import numpy as np
import scipy.special

import framework as fw
from benchmarks.pairs import print_head, print_row
from framework.trait.dtypes import Array

UNARY = (
    *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sqrt", "erf", "erfc"),
    *("sin", "cos", "tan", "asin", "acos", "atan"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
)
BINARY = ("pow", "atan2", "hypot", "fmod", "remainder")
FLOATS = ("float32", "float64")
LONG_DOUBLE_IS_WIDER = np.finfo(np.longdouble).nmant > np.finfo(np.float64).nmant
# mpmath is this many times slower than an array function, and gets that many fewer points.
_MPMATH_COST = 40


def _landmarks(dtype: str) -> Array:
    """Where an implementation changes its method, or a result leaves the range of the dtype."""
    info = np.finfo(dtype)
    extremes = [float(info.max), float(info.tiny), float(info.smallest_subnormal)]
    exponents = [math.log2(extreme) + step for extreme in extremes for step in (-1, 0, 1)]
    logarithms = [exponent * math.log(2) for exponent in exponents]
    roots = [math.sqrt(abs(logarithm)) for logarithm in logarithms]
    joints = [0.5, 1, 2, 4, 6, 20, math.sqrt(0.5), math.sqrt(2), math.sqrt(2) - 1, math.log(2) / 2]
    # The float32 and the float64 that are nearest to a multiple of pi/2.
    nearest = 16367173 * 2.0**72 if dtype == "float32" else 6381956970095103 * 2.0**797
    powers = [2.0**exponent for exponent in range(-info.maxexp, info.maxexp, info.maxexp // 64)]
    axes = [turn * math.pi / 2 for turn in range(1, 40)]
    return np.array(
        [*extremes, *exponents, *logarithms, *roots, *joints, nearest, *powers, *axes], dtype
    )


def points(dtype: str, count: int, rng: np.random.Generator) -> Array:
    """Any bit pattern, everyday sizes, the surroundings of 1, and the landmarks' neighbours."""
    integer = np.dtype(dtype.replace("float", "int"))
    share = count // 5
    patterns = rng.integers(0, np.iinfo(integer).max, share, integer).view(dtype)
    scaled = rng.random(2 * share) * rng.choice([1, 1, 2, 6, 30, 110, 1100], 2 * share)
    small = 2.0 ** rng.uniform(-np.finfo(dtype).nmant - 2, 0, share)
    near_one = 1 + small * rng.uniform(-1, 1, share)
    landmarks = np.abs(_landmarks(dtype)).view(integer)
    neighbours = (landmarks[:, None] + np.arange(-1, 2, dtype=integer)).ravel().view(dtype)
    sizes = np.concatenate([patterns, *(part.astype(dtype) for part in (scaled, small, near_one))])
    return np.concatenate(
        [np.where(rng.random(sizes.size) < 0.5, sizes, -sizes), neighbours, -neighbours]
    )


def arguments(name: str, dtype: str, count: int, seed: int = 0) -> list[Array]:
    rng = np.random.default_rng(seed)
    if name in ("erf", "erfc") and dtype == "float64":
        count //= _MPMATH_COST
    x = points(dtype, count, rng)
    if name in UNARY:
        return [x]
    y = rng.permutation(points(dtype, count, rng))
    with np.errstate(all="ignore"):
        if name == "pow":
            # Random pairs mostly overflow, so these aim at every size of result.
            reach = np.finfo(dtype).maxexp * rng.uniform(-1.2, 1.01, x.size)
            aimed = (reach / np.log2(np.abs(x))).astype(dtype)
            related = np.where(x < 0, np.rint(aimed), aimed)
        else:
            related = (x * rng.uniform(-3, 3, x.size)).astype(dtype)
    return [np.concatenate([x, x]), np.concatenate([y, related])]


def reference(name: str, *inputs: Array) -> Array:
    """The result in a wider type than that of the inputs."""
    single = inputs[0].dtype == np.float32
    function: Callable[..., Any] = getattr(np, name, None) or getattr(scipy.special, name)
    if name in ("erf", "erfc") and not single:
        function = np.vectorize(lambda x: _by_mpmath(name, float(x)), [np.longdouble])
    with np.errstate(all="ignore"):
        return np.asarray(
            function(*(x.astype(np.float64 if single else np.longdouble) for x in inputs))
        )


def _by_mpmath(name: str, x: float) -> np.longdouble:
    if not 0 < abs(x) < 30:
        return np.longdouble(getattr(math, name)(x))
    with mpmath.workprec(80):
        return np.longdouble(mpmath.nstr(getattr(mpmath, name)(x), 24))


def ulp_errors(result: Array, exact: Array) -> Array:
    """Infinite for a NaN that should be a number, or the other way round."""
    info = np.finfo(result.dtype)
    # Infinity counts as the float after the largest.
    beyond = np.ldexp(exact.dtype.type(1), info.maxexp)
    with np.errstate(all="ignore"):
        found, wanted = (np.clip(x.astype(exact.dtype), -beyond, beyond) for x in (result, exact))
        _, exponent = np.frexp(np.clip(np.abs(wanted), info.tiny, info.max))
        errors = np.ldexp(np.abs(found - wanted), info.nmant + 1 - exponent)
    return np.where(
        np.isnan(errors), np.where(np.isnan(found) & np.isnan(wanted), 0, np.inf), errors
    )


def evaluate(name: str, backend: str, *inputs: Array) -> Array:
    """The backend's kernel itself, without the checks and promotion of the public op."""
    result: Array = getattr(fw.get_backend(backend), name)(*inputs)
    return result


def worst(name: str, backend: str, inputs: list[Array], exact: Array) -> tuple[float, list[float]]:
    """The largest error, and the arguments that give it."""
    errors = ulp_errors(evaluate(name, backend, *inputs), exact)
    index = errors.argmax()
    return float(errors[index]), [float(x[index]) for x in inputs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*UNARY, *BINARY], help="the primitives")
    parser.add_argument("--points", type=int, default=1_000_000, help="for each of them")
    options = parser.parse_args()
    if unknown := set(options.names) - {*UNARY, *BINARY}:
        parser.error(
            f"no primitive {', '.join(sorted(unknown))}; choose from {', '.join(UNARY + BINARY)}"
        )
    dtypes = FLOATS if LONG_DOUBLE_IS_WIDER else FLOATS[:1]
    backends = ("numba", "numpy")
    columns = ["op", *(f"{backend} {dtype}" for dtype in dtypes for backend in backends)]
    print_head(*columns)
    rows = []
    for name in options.names:
        errors = []
        for dtype in dtypes:
            inputs = arguments(name, dtype, options.points)
            exact = reference(name, *inputs)
            errors += [worst(name, backend, inputs, exact)[0] for backend in backends]
        print_row(name, *(f"{error:.2f}" for error in errors), detail=True)
        rows.append(errors)
    errors_of = [*zip(*rows, strict=True)]
    print_row(f"the median of {len(rows)}", *(f"{np.median(x):.2f}" for x in errors_of))
    print_row("the worst", *(f"{max(x):.2f}, `{options.names[np.argmax(x)]}`" for x in errors_of))


if __name__ == "__main__":
    main()
