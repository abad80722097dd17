"""The numpy kernels for the arithmetic ops."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from framework.backends.array_loops import Lanes, Place, Read, Write
from framework.backends.numpy.runtime import special
from framework.backends.numpy.runtime.kernel import Values, elementwise, stored_dtype
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, Scalar, highest, kind_of, lowest
from framework.trait.kinds import Float


@loop_kernel(errors=[(ZeroDivisionError, "an int is divided by 0")])
def _common_divisors__loop(
    lanes: Lanes, sample: Place, i: Place, N: int, x: Read[int], y: Read[int], out: Write[int]
) -> None:
    a = lanes.cell(x[sample * N + i])
    b = lanes.cell(y[sample * N + i])
    for _turn in lanes.along(0, 93):
        b_now = b.value
        for _ in lanes.where(b_now != 0):
            a_now = a.value
            lanes.require(b_now != 0, 1)
            a.set(b_now)
            b_2 = np.remainder(a_now, b_now)
            b.set(b_2)
    out[sample * N + i] = np.abs(a.value)


class ArithmeticKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def _add(self, x: Array, y: Array) -> Values:
        return x + y

    def _common_divisors(self, x: Array, y: Array) -> Array:
        work = Loops("common_divisors", [x, y])
        vmap_shape = x.shape[:-1]
        samples = math.prod(vmap_shape)
        N = x.shape[-1]
        x = work.read(x, int, samples, N)
        y = work.read(y, int, samples, N)
        out = work.empty(int, samples, N)
        _common_divisors__loop.run(work, (samples, N), N, x, y, out)
        return work.result(out, *vmap_shape, N)

    @elementwise
    def _div(self, x: Array, y: Array) -> Values:
        return x / y

    @elementwise
    def _masked(self, x: Array, weight: Array) -> Values:
        return np.where((weight == 0) & np.invert(np.abs(x) < math.inf), 0, x)

    @elementwise
    def _rint(self, x: Array) -> Values:
        return np.rint(x)

    @elementwise
    def _sub(self, x: Array, y: Array) -> Values:
        return x - y

    @elementwise
    def _times(self, x: Array, y: Array) -> Values:
        chosen = np.where((y == 0) & np.invert(np.abs(x) < math.inf), 0, x)
        selected = np.where((x == 0) & np.invert(np.abs(y) < math.inf), 0, y)
        return chosen * selected

    @elementwise
    def abs(self, x: Array) -> Values:
        return np.abs(x)

    @elementwise
    def add(self, x: Array, y: Array, alpha: Scalar) -> Values:
        if alpha == 1:
            return x + y
        return x + alpha * y

    @elementwise
    def ceil(self, x: Array) -> Values:
        return np.ceil(x)

    @elementwise
    def clamp(self, x: Array, min: Array | None, max: Array | None) -> Values:
        if min is None:
            if max is None:
                return x
            return np.minimum(x, max)
        if max is None:
            return np.maximum(x, min)
        raised = np.maximum(x, min)
        return np.minimum(raised, max)

    @elementwise
    def copysign(self, x: Array, y: Array) -> Values:
        return np.copysign(x, y)

    @elementwise
    def div(self, x: Array, y: Array, rounding_mode: Literal["trunc", "floor"] | None) -> Values:
        if kind_of(stored_dtype(x)) is Float:
            if rounding_mode == "floor":
                return np.floor_divide(x, y)
            if rounding_mode == "trunc":
                return np.trunc(x / y)
            return x / y
        if rounding_mode == "floor":
            return np.floor_divide(x, y)
        return np.floor_divide(x - np.fmod(x, y), y)

    @elementwise
    def floor(self, x: Array) -> Values:
        return np.floor(x)

    @elementwise
    def floor_divide(self, x: Array, y: Array) -> Values:
        return np.floor_divide(x, y)

    @elementwise
    def fmod(self, x: Array, y: Array) -> Values:
        return np.fmod(x, y)

    @elementwise
    def frac(self, x: Array) -> Values:
        return x - np.trunc(x)

    @elementwise
    def hypot(self, x: Array, y: Array) -> Values:
        return np.hypot(x, y)

    @elementwise
    def lerp(self, x: Array, end: Array, weight: Array) -> Values:
        span = end - x
        return np.where(np.abs(weight) < 0.5, x + weight * span, end - span * (1 - weight))

    @elementwise
    def maximum(self, x: Array, y: Array) -> Values:
        return np.maximum(x, y)

    @elementwise
    def minimum(self, x: Array, y: Array) -> Values:
        return np.minimum(x, y)

    @elementwise
    def mul(self, x: Array, y: Array) -> Values:
        return x * y

    @elementwise
    def nan_to_num(
        self, x: Array, nan: float, posinf: float | None, neginf: float | None
    ) -> Values:
        chosen = np.where(
            x == math.inf,
            highest(stored_dtype(x)) if posinf is None else posinf,
            np.where(x == -math.inf, lowest(stored_dtype(x)) if neginf is None else neginf, x),
        )
        return np.where(x != x, nan, chosen)

    @elementwise
    def neg(self, x: Array) -> Values:
        return -x

    @elementwise
    def pow(self, x: Array, exponent: Array) -> Values:
        return special.power(x, exponent)

    @elementwise
    def reciprocal(self, x: Array) -> Values:
        return 1 / x

    @elementwise
    def remainder(self, x: Array, y: Array) -> Values:
        return np.remainder(x, y)

    @elementwise
    def round(self, x: Array, decimals: int) -> Values:
        if kind_of(stored_dtype(x)) is Float:
            if decimals == 0:
                return np.rint(x)
            if decimals > 0:
                product = x * 10.0 ** abs(decimals)
                return np.where(
                    np.abs(product) == math.inf, x, np.rint(product) / 10.0 ** abs(decimals)
                )
            return np.rint(x / 10.0 ** abs(decimals)) * 10.0 ** abs(decimals)
        return x

    @elementwise
    def rsqrt(self, x: Array) -> Values:
        return 1 / np.sqrt(x)

    @elementwise
    def sign(self, x: Array) -> Values:
        chosen = np.where(x > 0, np.asarray(1, x.dtype), 0)
        return chosen - np.where(x < 0, np.asarray(1, x.dtype), 0)

    @elementwise
    def sqrt(self, x: Array) -> Values:
        return np.sqrt(x)

    @elementwise
    def square(self, x: Array) -> Values:
        return x * x

    @elementwise
    def sub(self, x: Array, y: Array, alpha: Scalar) -> Values:
        if alpha == 1:
            return x - y
        return x - alpha * y

    @elementwise
    def trunc(self, x: Array) -> Values:
        return np.trunc(x)

    @elementwise
    def where(self, condition: Array, x: Array, y: Array) -> Values:
        return np.where(condition, x, y)
