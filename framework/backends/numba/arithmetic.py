"""The numba kernels for the arithmetic ops."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from framework.backends.loops import Place, Read, Write
from framework.backends.numba import vmath
from framework.backends.numba.grids.intrinsics import lane_row
from framework.backends.numba.grids.kernels import Lanes, Loops, Real, loop_kernel
from framework.backends.numba.grids.vectorising import lanes_are_apart
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.jit import Number
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Gradients, Length, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, Scalar, highest, kind_of, lowest
from framework.trait.kinds import Float


@elementwise
def _add_scalar(x: Number, y: Number) -> Number:
    return x + y


@loop_kernel(lanes=1, errors=[(ZeroDivisionError, "an int is divided by 0")])
def _common_divisors__loop(
    real: Real,
    sample: Place,
    first_i: Place,
    lanes: Lanes,
    N: int,
    x: Read[int],
    y: Read[int],
    out: Write[int],
) -> int:
    a = lane_row(np.int64)
    b = lane_row(np.int64)
    for lane in range(lanes):
        lanes_are_apart()
        i = first_i + lane
        a[lane] = x[sample * N + i]
        b[lane] = y[sample * N + i]
    for _turn in range(93):
        for lane in range(lanes):
            b_now = b[lane]
            if b_now != 0:
                a_now = a[lane]
                if not (b_now != 0):
                    return 1
                a[lane] = b_now
                b_2 = vmath.remainder(a_now, b_now)
                b[lane] = b_2
    for lane in range(lanes):
        lanes_are_apart()
        i = first_i + lane
        out[sample * N + i] = abs(a[lane])
    return 0


@elementwise
def _div_scalar(x: float, y: float) -> float:
    return x / y


@pointwise
def _div__row_backward(
    columns: Length,
    grad: Row[float],
    y: Row[float],
    out: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    for i in range(columns):
        ratio = grad[i] / y[i]
        quotient = -grad[i] * out[i] / y[i]
        x_grad[i] = ratio
        y_grad[i] = quotient


@elementwise
def _masked_scalar(x: float, weight: float) -> float:
    real = type(x)
    return vmath.where((weight == real(0)) & vmath.invert(abs(x) < real(math.inf)), real(0), x)


@pointwise
def _masked__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    weight: Row[float],
    x_grad: Out[float],
    weight_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        chosen = vmath.where(
            (weight[i] == real(0)) & vmath.invert(abs(x[i]) < real(math.inf)), real(0), grad[i]
        )
        x_grad[i] = chosen
        weight_grad[i] = real(0)


@elementwise
def _rint_scalar(x: float) -> float:
    return vmath.rint(x)


@elementwise
def _sub_scalar(x: Number, y: Number) -> Number:
    return x - y


@elementwise
def _times_scalar(x: float, y: float) -> float:
    real = type(x)
    chosen = vmath.where((y == real(0)) & vmath.invert(abs(x) < real(math.inf)), real(0), x)
    selected = vmath.where((x == real(0)) & vmath.invert(abs(y) < real(math.inf)), real(0), y)
    return chosen * selected


@pointwise
def _times__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        chosen = vmath.where(
            (x[i] == real(0)) & vmath.invert(abs(y[i]) < real(math.inf)), real(0), y[i]
        )
        is_not = vmath.invert(abs(grad[i]) < real(math.inf))
        is_equal = grad[i] == real(0)
        selected = vmath.where(
            is_equal & vmath.invert(abs(chosen) < real(math.inf)), real(0), chosen
        )
        product = vmath.where((chosen == real(0)) & is_not, real(0), grad[i]) * selected
        selected_2 = vmath.where(
            (y[i] == real(0)) & vmath.invert(abs(x[i]) < real(math.inf)), real(0), x[i]
        )
        selected_3 = vmath.where(
            is_equal & vmath.invert(abs(selected_2) < real(math.inf)), real(0), selected_2
        )
        product_2 = vmath.where((selected_2 == real(0)) & is_not, real(0), grad[i]) * selected_3
        x_grad[i] = product
        y_grad[i] = product_2


@elementwise
def abs_scalar(x: Number) -> Number:
    return abs(x)


@elementwise
def abs_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    chosen = vmath.where(x > real(0), real(1), real(0))
    return grad * (chosen - vmath.where(x < real(0), real(1), real(0)))


@elementwise
def add_scalar(x: int, y: int, alpha: int) -> int:
    integer = type(x)
    return x + integer(alpha * y)


@elementwise
def add_scalar_alpha_is_1(x: int, y: int) -> int:
    return x + y


@elementwise
def add_scalar_float(x: float, y: float, alpha: float) -> float:
    return x + alpha * y


@elementwise
def add_scalar_float_alpha_is_1(x: float, y: float) -> float:
    return x + y


@elementwise
def ceil_scalar(x: Number) -> Number:
    return vmath.ceil(x)


@elementwise
def clamp_scalar(x: int, min: int, max: int) -> int:
    integer = type(x)
    raised = integer(vmath.maximum(x, min))
    return vmath.minimum(raised, max)


@elementwise
def clamp_scalar_no_max(x: int, min: int) -> int:
    return vmath.maximum(x, min)


@elementwise
def clamp_scalar_no_min(x: int, max: int) -> int:
    return vmath.minimum(x, max)


@elementwise
def clamp_scalar_no_min_no_max(x: int) -> int:
    return x


@elementwise
def clamp_scalar_float(x: float, min: float, max: float) -> float:
    raised = vmath.maximum(x, min)
    return vmath.minimum(raised, max)


@elementwise
def clamp_scalar_float_no_max(x: float, min: float) -> float:
    return vmath.maximum(x, min)


@elementwise
def clamp_scalar_float_no_min(x: float, max: float) -> float:
    return vmath.minimum(x, max)


@elementwise
def clamp_scalar_float_no_min_no_max(x: float) -> float:
    return x


@pointwise
def clamp__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    min: Row[float],
    max: Row[float],
    x_grad: Out[float],
    min_grad: Out[float],
    max_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        passed = vmath.where(x[i] >= min[i], grad[i], real(0))
        chosen = vmath.where(x[i] <= max[i], passed, real(0))
        selected = vmath.where((x[i] < min[i]) & (min[i] < max[i]), grad[i], real(0))
        selected_2 = vmath.where((x[i] > max[i]) | (max[i] < min[i]), grad[i], real(0))
        x_grad[i] = chosen
        min_grad[i] = selected
        max_grad[i] = selected_2


@pointwise
def clamp__row_backward_no_max(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    min: Row[float],
    x_grad: Out[float],
    min_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        passed = vmath.where(x[i] >= min[i], grad[i], real(0))
        chosen = vmath.where(x[i] < min[i], grad[i], real(0))
        x_grad[i] = passed
        min_grad[i] = chosen


@pointwise
def clamp__row_backward_no_min(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    max: Row[float],
    x_grad: Out[float],
    max_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        chosen = vmath.where(x[i] <= max[i], grad[i], real(0))
        selected = vmath.where(x[i] > max[i], grad[i], real(0))
        x_grad[i] = chosen
        max_grad[i] = selected


@pointwise
def clamp__row_backward_no_min_no_max(
    columns: Length, grad: Row[float], x_grad: Out[float]
) -> None:
    for i in range(columns):
        x_grad[i] = grad[i]


@elementwise
def copysign_scalar(x: float, y: float) -> float:
    return vmath.copysign(x, y)


@pointwise
def copysign__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    out: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        chosen = vmath.where(x[i] > real(0), real(1), real(0))
        product = grad[i] * (chosen - vmath.where(x[i] < real(0), real(1), real(0)))
        selected = vmath.where(out[i] > real(0), real(1), real(0))
        product_2 = product * (selected - vmath.where(out[i] < real(0), real(1), real(0)))
        x_grad[i] = product_2
        y_grad[i] = real(0)


@elementwise
def div_scalar(x: int, y: int) -> int:
    integer = type(x)
    return vmath.floor_divide(integer(x - integer(vmath.fmod(x, y))), y)


@elementwise
def div_scalar_floor(x: int, y: int) -> int:
    return vmath.floor_divide(x, y)


@elementwise
def div_scalar_float(x: float, y: float) -> float:
    return x / y


@elementwise
def div_scalar_float_trunc(x: float, y: float) -> float:
    return vmath.trunc(x / y)


@elementwise
def div_scalar_float_floor(x: float, y: float) -> float:
    return vmath.floor_divide(x, y)


@pointwise
def div__row_backward(
    columns: Length,
    grad: Row[float],
    y: Row[float],
    out: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        unfloored_slope = real(1) / y[i]
        product = grad[i] * unfloored_slope
        ratio = -out[i] / y[i]
        product_2 = grad[i] * ratio
        x_grad[i] = product
        y_grad[i] = product_2


@pointwise
def div__row_backward_trunc(columns: Length, grad: Row[float], x_grad: Out[float]) -> None:
    real = type(grad[0])
    for i in range(columns):
        x_grad[i] = real(0)


@elementwise
def floor_scalar(x: Number) -> Number:
    return vmath.floor(x)


@elementwise
def floor_divide_scalar(x: Number, y: Number) -> Number:
    return vmath.floor_divide(x, y)


@elementwise
def fmod_scalar(x: Number, y: Number) -> Number:
    return vmath.fmod(x, y)


@pointwise
def fmod__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    for i in range(columns):
        grad_value = grad[i]
        product = -grad_value * vmath.trunc(x[i] / y[i])
        x_grad[i] = grad_value
        y_grad[i] = product


@elementwise
def frac_scalar(x: float) -> float:
    return x - vmath.trunc(x)


@elementwise
def hypot_scalar(x: float, y: float) -> float:
    return vmath.hypot(x, y)


@pointwise
def hypot__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    for i in range(columns):
        hypot_x = vmath.hypot(x[i], y[i])
        product = grad[i] * (x[i] / hypot_x)
        product_2 = grad[i] * (y[i] / hypot_x)
        x_grad[i] = product
        y_grad[i] = product_2


@elementwise
def lerp_scalar(x: float, end: float, weight: float) -> float:
    real = type(x)
    span = end - x
    return vmath.where(abs(weight) < real(0.5), x + weight * span, end - span * (real(1) - weight))


@pointwise
def lerp__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    end: Row[float],
    weight: Row[float],
    x_grad: Out[float],
    end_grad: Out[float],
    weight_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        product = grad[i] * (real(1) - weight[i])
        product_2 = grad[i] * weight[i]
        product_3 = grad[i] * (end[i] - x[i])
        x_grad[i] = product
        end_grad[i] = product_2
        weight_grad[i] = product_3


@elementwise
def maximum_scalar(x: Number, y: Number) -> Number:
    return vmath.maximum(x, y)


@pointwise
def maximum__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        chosen = vmath.where(x[i] == y[i], grad[i] / real(2), grad[i])
        selected = vmath.where(x[i] < y[i], real(0), chosen)
        selected_2 = vmath.where(x[i] > y[i], real(0), chosen)
        x_grad[i] = selected
        y_grad[i] = selected_2


@elementwise
def minimum_scalar(x: Number, y: Number) -> Number:
    return vmath.minimum(x, y)


@pointwise
def minimum__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        chosen = vmath.where(x[i] == y[i], grad[i] / real(2), grad[i])
        selected = vmath.where(x[i] > y[i], real(0), chosen)
        selected_2 = vmath.where(x[i] < y[i], real(0), chosen)
        x_grad[i] = selected
        y_grad[i] = selected_2


@elementwise
def mul_scalar(x: Number, y: Number) -> Number:
    return x * y


@elementwise
def nan_to_num_scalar(x: float, top: float, bottom: float, nan: float) -> float:
    real = type(x)
    chosen = vmath.where(x == real(math.inf), top, vmath.where(x == real(-math.inf), bottom, x))
    return vmath.where(x != x, nan, chosen)


@elementwise
def nan_to_num_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return vmath.where(abs(x) < real(math.inf), grad, real(0))


@elementwise
def neg_scalar(x: Number) -> Number:
    return -x


@elementwise
def pow_scalar(x: Number, exponent: Number) -> Number:
    return vmath.power(x, exponent)


@pointwise
def pow__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    exponent: Row[float],
    x_grad: Out[float],
    exponent_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        chosen = vmath.where(
            exponent[i] == real(0),
            real(0),
            grad[i] * exponent[i] * vmath.power(x[i], exponent[i] - real(1)),
        )
        selected = vmath.where(
            (x[i] == real(0)) & (exponent[i] >= real(0)),
            real(0),
            grad[i] * vmath.power(x[i], exponent[i]) * vmath.log(x[i]),
        )
        x_grad[i] = chosen
        exponent_grad[i] = selected


@elementwise
def reciprocal_scalar(x: float) -> float:
    real = type(x)
    return real(1) / x


@elementwise
def reciprocal_scalar_backward(grad: float, out: float) -> float:
    return -grad * out * out


@elementwise
def remainder_scalar(x: Number, y: Number) -> Number:
    return vmath.remainder(x, y)


@pointwise
def remainder__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    for i in range(columns):
        grad_value = grad[i]
        product = -grad_value * vmath.floor_divide(x[i], y[i])
        x_grad[i] = grad_value
        y_grad[i] = product


@elementwise
def round_scalar(x: int) -> int:
    return x


@elementwise
def round_scalar_float(x: float, scale: float) -> float:
    return vmath.rint(x / scale) * scale


@elementwise
def round_scalar_float_decimals_above_0(x: float, scale: float) -> float:
    real = type(x)
    product = x * scale
    return vmath.where(abs(product) == real(math.inf), x, vmath.rint(product) / scale)


@elementwise
def round_scalar_float_decimals_is_0(x: float) -> float:
    return vmath.rint(x)


@elementwise
def rsqrt_scalar(x: float) -> float:
    real = type(x)
    return real(1) / vmath.sqrt(x)


@elementwise
def rsqrt_scalar_backward(grad: float, out: float) -> float:
    real = type(grad)
    return -grad * out * out * out / real(2)


@elementwise
def sign_scalar(x: int) -> int:
    integer = type(x)
    chosen = integer(vmath.where(x > integer(0), integer(1), integer(0)))
    return chosen - integer(vmath.where(x < integer(0), integer(1), integer(0)))


@elementwise
def sign_scalar_float(x: float) -> float:
    real = type(x)
    chosen = vmath.where(x > real(0), real(1), real(0))
    return chosen - vmath.where(x < real(0), real(1), real(0))


@elementwise
def sqrt_scalar(x: float) -> float:
    return vmath.sqrt(x)


@elementwise
def sqrt_scalar_backward(grad: float, out: float) -> float:
    real = type(grad)
    return grad / (real(2) * out)


@elementwise
def square_scalar(x: Number) -> Number:
    return x * x


@elementwise
def square_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return real(2) * grad * x


@elementwise
def sub_scalar(x: int, y: int, alpha: int) -> int:
    integer = type(x)
    return x - integer(alpha * y)


@elementwise
def sub_scalar_alpha_is_1(x: int, y: int) -> int:
    return x - y


@elementwise
def sub_scalar_float(x: float, y: float, alpha: float) -> float:
    return x - alpha * y


@elementwise
def sub_scalar_float_alpha_is_1(x: float, y: float) -> float:
    return x - y


@elementwise
def trunc_scalar(x: Number) -> Number:
    return vmath.trunc(x)


@elementwise
def where_scalar(condition: bool, x: Number, y: Number) -> Number:
    return vmath.where(condition, x, y)


class ArithmeticKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _add(self, x: Array, y: Array) -> Array:
        return _add_scalar(x, y)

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

    def _div(self, x: Array, y: Array) -> Array:
        return _div_scalar(x, y)

    def _div__backward(self, wanted: Wanted, grad: Array, y: Array, out: Array) -> Gradients[Array]:
        return _div__row_backward.gradients(grad.shape, wanted, grad, y, out)

    def _masked(self, x: Array, weight: Array) -> Array:
        return _masked_scalar(x, weight)

    def _masked__backward(
        self, wanted: Wanted, grad: Array, x: Array, weight: Array
    ) -> Gradients[Array]:
        return _masked__row_backward.gradients(grad.shape, wanted, grad, x, weight)

    def _rint(self, x: Array) -> Array:
        return _rint_scalar(x)

    def _sub(self, x: Array, y: Array) -> Array:
        return _sub_scalar(x, y)

    def _times(self, x: Array, y: Array) -> Array:
        return _times_scalar(x, y)

    def _times__backward(self, wanted: Wanted, grad: Array, x: Array, y: Array) -> Gradients[Array]:
        return _times__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def abs(self, x: Array) -> Array:
        return abs_scalar(x)

    def abs__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [abs_scalar_backward(grad, x)]

    def add(self, x: Array, y: Array, alpha: Scalar) -> Array:
        if kind_of(x.dtype) is Float:
            if alpha == 1:
                return add_scalar_float_alpha_is_1(x, y)
            return add_scalar_float(x, y, alpha)
        if alpha == 1:
            return add_scalar_alpha_is_1(x, y)
        return add_scalar(x, y, alpha)

    def ceil(self, x: Array) -> Array:
        return ceil_scalar(x)

    def clamp(self, x: Array, min: Array | None, max: Array | None) -> Array:
        if kind_of(x.dtype) is Float:
            if min is None:
                if max is None:
                    return clamp_scalar_float_no_min_no_max(x)
                return clamp_scalar_float_no_min(x, max)
            if max is None:
                return clamp_scalar_float_no_max(x, min)
            return clamp_scalar_float(x, min, max)
        if min is None:
            if max is None:
                return clamp_scalar_no_min_no_max(x)
            return clamp_scalar_no_min(x, max)
        if max is None:
            return clamp_scalar_no_max(x, min)
        return clamp_scalar(x, min, max)

    def clamp__backward(
        self, wanted: Wanted, grad: Array, x: Array, min: Array | None, max: Array | None
    ) -> Gradients[Array]:
        if min is None:
            if max is None:
                return clamp__row_backward_no_min_no_max.gradients(
                    grad.shape, wanted, grad, of=(0, None, None), copies={0: 0}
                )
            return clamp__row_backward_no_min.gradients(
                grad.shape, wanted, grad, x, max, of=(0, None, 1)
            )
        if max is None:
            return clamp__row_backward_no_max.gradients(
                grad.shape, wanted, grad, x, min, of=(0, 1, None)
            )
        return clamp__row_backward.gradients(grad.shape, wanted, grad, x, min, max)

    def copysign(self, x: Array, y: Array) -> Array:
        return copysign_scalar(x, y)

    def copysign__backward(
        self, wanted: Wanted, grad: Array, x: Array, out: Array
    ) -> Gradients[Array]:
        return copysign__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def div(self, x: Array, y: Array, rounding_mode: Literal["trunc", "floor"] | None) -> Array:
        if kind_of(x.dtype) is Float:
            if rounding_mode == "floor":
                return div_scalar_float_floor(x, y)
            if rounding_mode == "trunc":
                return div_scalar_float_trunc(x, y)
            return div_scalar_float(x, y)
        if rounding_mode == "floor":
            return div_scalar_floor(x, y)
        return div_scalar(x, y)

    def div__backward(
        self,
        wanted: Wanted,
        grad: Array,
        y: Array,
        out: Array,
        rounding_mode: Literal["trunc", "floor"] | None,
    ) -> Gradients[Array]:
        if rounding_mode == "floor":
            return div__row_backward_trunc.gradients(grad.shape, wanted, grad, of=(0, 0))
        if rounding_mode == "trunc":
            return div__row_backward_trunc.gradients(grad.shape, wanted, grad, of=(0, 0))
        return div__row_backward.gradients(grad.shape, wanted, grad, y, out)

    def floor(self, x: Array) -> Array:
        return floor_scalar(x)

    def floor_divide(self, x: Array, y: Array) -> Array:
        return floor_divide_scalar(x, y)

    def fmod(self, x: Array, y: Array) -> Array:
        return fmod_scalar(x, y)

    def fmod__backward(self, wanted: Wanted, grad: Array, x: Array, y: Array) -> Gradients[Array]:
        return fmod__row_backward.gradients(grad.shape, wanted, grad, x, y, copies={0: 0})

    def frac(self, x: Array) -> Array:
        return frac_scalar(x)

    def hypot(self, x: Array, y: Array) -> Array:
        return hypot_scalar(x, y)

    def hypot__backward(self, wanted: Wanted, grad: Array, x: Array, y: Array) -> Gradients[Array]:
        return hypot__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def lerp(self, x: Array, end: Array, weight: Array) -> Array:
        return lerp_scalar(x, end, weight)

    def lerp__backward(
        self, wanted: Wanted, grad: Array, x: Array, end: Array, weight: Array
    ) -> Gradients[Array]:
        return lerp__row_backward.gradients(grad.shape, wanted, grad, x, end, weight)

    def maximum(self, x: Array, y: Array) -> Array:
        return maximum_scalar(x, y)

    def maximum__backward(
        self, wanted: Wanted, grad: Array, x: Array, y: Array
    ) -> Gradients[Array]:
        return maximum__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def minimum(self, x: Array, y: Array) -> Array:
        return minimum_scalar(x, y)

    def minimum__backward(
        self, wanted: Wanted, grad: Array, x: Array, y: Array
    ) -> Gradients[Array]:
        return minimum__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def mul(self, x: Array, y: Array) -> Array:
        return mul_scalar(x, y)

    def nan_to_num(self, x: Array, nan: float, posinf: float | None, neginf: float | None) -> Array:
        return nan_to_num_scalar(
            x,
            highest(x.dtype) if posinf is None else posinf,
            lowest(x.dtype) if neginf is None else neginf,
            nan,
        )

    def nan_to_num__backward(
        self,
        wanted: Wanted,
        grad: Array,
        x: Array,
        nan: float,
        posinf: float | None,
        neginf: float | None,
    ) -> Gradients[Array]:
        return [nan_to_num_scalar_backward(grad, x)]

    def neg(self, x: Array) -> Array:
        return neg_scalar(x)

    def pow(self, x: Array, exponent: Array) -> Array:
        return pow_scalar(x, exponent)

    def pow__backward(
        self, wanted: Wanted, grad: Array, x: Array, exponent: Array
    ) -> Gradients[Array]:
        return pow__row_backward.gradients(grad.shape, wanted, grad, x, exponent)

    def reciprocal(self, x: Array) -> Array:
        return reciprocal_scalar(x)

    def reciprocal__backward(self, wanted: Wanted, grad: Array, out: Array) -> Gradients[Array]:
        return [reciprocal_scalar_backward(grad, out)]

    def remainder(self, x: Array, y: Array) -> Array:
        return remainder_scalar(x, y)

    def remainder__backward(
        self, wanted: Wanted, grad: Array, x: Array, y: Array
    ) -> Gradients[Array]:
        return remainder__row_backward.gradients(grad.shape, wanted, grad, x, y, copies={0: 0})

    def round(self, x: Array, decimals: int) -> Array:
        if kind_of(x.dtype) is Float:
            if decimals == 0:
                return round_scalar_float_decimals_is_0(x)
            if decimals > 0:
                return round_scalar_float_decimals_above_0(x, 10.0 ** abs(decimals))
            return round_scalar_float(x, 10.0 ** abs(decimals))
        return round_scalar(x)

    def rsqrt(self, x: Array) -> Array:
        return rsqrt_scalar(x)

    def rsqrt__backward(self, wanted: Wanted, grad: Array, out: Array) -> Gradients[Array]:
        return [rsqrt_scalar_backward(grad, out)]

    def sign(self, x: Array) -> Array:
        if kind_of(x.dtype) is Float:
            return sign_scalar_float(x)
        return sign_scalar(x)

    def sqrt(self, x: Array) -> Array:
        return sqrt_scalar(x)

    def sqrt__backward(self, wanted: Wanted, grad: Array, out: Array) -> Gradients[Array]:
        return [sqrt_scalar_backward(grad, out)]

    def square(self, x: Array) -> Array:
        return square_scalar(x)

    def square__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [square_scalar_backward(grad, x)]

    def sub(self, x: Array, y: Array, alpha: Scalar) -> Array:
        if kind_of(x.dtype) is Float:
            if alpha == 1:
                return sub_scalar_float_alpha_is_1(x, y)
            return sub_scalar_float(x, y, alpha)
        if alpha == 1:
            return sub_scalar_alpha_is_1(x, y)
        return sub_scalar(x, y, alpha)

    def trunc(self, x: Array) -> Array:
        return trunc_scalar(x)

    def where(self, condition: Array, x: Array, y: Array) -> Array:
        return where_scalar(condition, x, y)
