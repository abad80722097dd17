"""The error function and its complement."""

from __future__ import annotations

from framework.backends.numba.vmath import coefficients
from framework.backends.numba.vmath.basic import copysign, fma
from framework.backends.numba.vmath.emit import Value, where
from framework.backends.numba.vmath.exponential import exp2_parts, reduce, small_expm1
from framework.backends.numba.vmath.floats import at_most, exact_product, polynomial, power_of_two

# Where erf has rounded to 1, and erfc to 0. The polynomials are fitted up to here.
_ERF_END = {32: 4, 64: 6}
_ERFC_END = {32: 10.1, 64: 27.3}


def erf(x: Value) -> Value:
    size = at_most(abs(x), _ERF_END[x.width])
    near = fma(size, polynomial(size * size, coefficients.ERF), size)
    n, series = exp2_parts(polynomial(size - 1, coefficients.ERF_TAIL))
    far = fma(-series, power_of_two(n), 1)
    return copysign(where(size < 1, near, far), x)


def erfc(x: Value) -> Value:
    size = at_most(abs(x), _ERFC_END[x.width])
    square, square_tail = exact_product(size, size)
    n, r = reduce(-square)
    ratio = _scaled_erfc(size)
    # In two steps, so that it rounds to a subnormal as it should.
    result = fma(ratio, small_expm1(r - square_tail), ratio) * power_of_two(n + 64) * 2.0**-64
    return where(x < 0, 2 - result, result)


def _scaled_erfc(x: Value) -> Value:
    """`exp(x**2) * erfc(x)`."""
    excess = polynomial(fma(x / (x + 3), 2, -1), coefficients.ERFC)
    inverse = 1 / fma(x, 2, 1)
    estimate = fma(excess, inverse, inverse)
    # One correction takes back the roundings of 1 + 2 x and of its inverse.
    residual = (fma(estimate, -2 * x, 1) - estimate) + excess
    return fma(residual, inverse, estimate)
