"""Powers of floats and of integers."""

from __future__ import annotations

from framework.backends.numba.vmath.emit import Value, call, repeat, where


def power(x: Value, y: Value) -> Value:
    return call("llvm.pow", x, y) if x.is_float else _integer_power(x, y)


def _integer_power(x: Value, y: Value) -> Value:
    """By repeated squaring. A negative power is rounded towards zero."""

    def step(product: Value, square: Value, bits: Value) -> tuple[Value, Value, Value]:
        return where((bits & 1).equals(1), product * square, product), square * square, bits >> 1

    start = x.like(1), x, where(y < 0, y & 1, y)
    product, _, _ = repeat(step, start, until=lambda product, square, bits: bits.equals(0))
    return where((y < 0) & ~(x.equals(1) | x.equals(-1)), 0, product)
