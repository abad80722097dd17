"""The cuda kernels for the arithmetic ops."""

from __future__ import annotations

import math
from typing import Literal

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.loops import Place, Read, Write
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Scalar, highest, kind_of, lowest
from framework.trait.kinds import Float


@elementwise("Number", x="Number", y="Number")
def _add_scalar() -> str:
    return """
    return x + y;"""


@loop_kernel(errors=[(ZeroDivisionError, "an int is divided by 0")])
def _common_divisors__loop(
    sample: Place, i: Place, N: int, x: Read[int], y: Read[int], out: Write[int]
) -> str:
    return """
    Integer a = x[sample * N + i];
    Integer b = y[sample * N + i];
    for (Integer turn = Integer(0); turn < Integer(93); ++turn) {
        Integer b_now = b;
        if (b_now != Integer(0)) {
            Integer a_now = a;
            if (!(b_now != Integer(0))) return team.fail(1);
            a = b_now;
            Integer b_2 = op::remainder(a_now, b_now);
            b = b_2;
        }
    }
    out.set(sample * N + i, op::abs(a));
    """


@elementwise("Real", x="Real", y="Real")
def _div_scalar() -> str:
    return """
    return x / y;"""


@pointwise
def _div__row_backward(
    grad: Row[float], y: Row[float], out: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto ratio = op::quotient(grad[i], y[i]);
        auto quotient = op::quotient(-grad[i] * out[i], y[i]);
        x_grad.set(i, ratio);
        y_grad.set(i, quotient);
    });
    """


@elementwise("Real", x="Real", weight="Real")
def _masked_scalar() -> str:
    return """
    return op::where(op::bit_and(weight == Real(0.0), op::bit_not(op::abs(x) < Real(op::inf()))), Real(0.0), x);"""


@pointwise
def _masked__row_backward(
    grad: Row[float], x: Row[float], weight: Row[float], x_grad: Out[float], weight_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto chosen = op::where(op::bit_and(weight[i] == Real(0.0), op::bit_not(op::abs(x[i]) < Real(op::inf()))), Real(0.0), grad[i]);
        x_grad.set(i, chosen);
        weight_grad.set(i, Real(0.0));
    });
    """


@elementwise("Real", x="Real")
def _rint_scalar() -> str:
    return """
    return op::rint(x);"""


@elementwise("Number", x="Number", y="Number")
def _sub_scalar() -> str:
    return """
    return x - y;"""


@elementwise("Real", x="Real", y="Real")
def _times_scalar() -> str:
    return """
    auto chosen = op::where(op::bit_and(y == Real(0.0), op::bit_not(op::abs(x) < Real(op::inf()))), Real(0.0), x);
    auto selected = op::where(op::bit_and(x == Real(0.0), op::bit_not(op::abs(y) < Real(op::inf()))), Real(0.0), y);
    return chosen * selected;"""


@pointwise
def _times__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto chosen = op::where(op::bit_and(x[i] == Real(0.0), op::bit_not(op::abs(y[i]) < Real(op::inf()))), Real(0.0), y[i]);
        auto is_not = op::bit_not(op::abs(grad[i]) < Real(op::inf()));
        auto is_equal = grad[i] == Real(0.0);
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(chosen) < Real(op::inf()))), Real(0.0), chosen);
        auto product = op::where(op::bit_and(chosen == Real(0.0), is_not), Real(0.0), grad[i]) * selected;
        auto selected_2 = op::where(op::bit_and(y[i] == Real(0.0), op::bit_not(op::abs(x[i]) < Real(op::inf()))), Real(0.0), x[i]);
        auto selected_3 = op::where(op::bit_and(is_equal, op::bit_not(op::abs(selected_2) < Real(op::inf()))), Real(0.0), selected_2);
        auto product_2 = op::where(op::bit_and(selected_2 == Real(0.0), is_not), Real(0.0), grad[i]) * selected_3;
        x_grad.set(i, product);
        y_grad.set(i, product_2);
    });
    """


@elementwise("Number", x="Number")
def abs_scalar() -> str:
    return """
    return op::abs(x);"""


@elementwise("Real", grad="Real", x="Real")
def abs_scalar_backward() -> str:
    return """
    auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    return grad * (chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0)));"""


@elementwise("Number", x="Number", y="Number", alpha="Number")
def add_scalar() -> str:
    return """
    return x + alpha * y;"""


@elementwise("Number", x="Number", y="Number")
def add_scalar_alpha_is_1() -> str:
    return """
    return x + y;"""


@elementwise("Number", x="Number")
def ceil_scalar() -> str:
    return """
    return op::ceil(x);"""


@elementwise("Number", x="Number", min="Number", max="Number")
def clamp_scalar() -> str:
    return """
    auto raised = op::maximum(x, min);
    return op::minimum(raised, max);"""


@elementwise("Number", x="Number", min="Number")
def clamp_scalar_no_max() -> str:
    return """
    return op::maximum(x, min);"""


@elementwise("Number", x="Number", max="Number")
def clamp_scalar_no_min() -> str:
    return """
    return op::minimum(x, max);"""


@elementwise("Number", x="Number")
def clamp_scalar_no_min_no_max() -> str:
    return """
    return x;"""


@pointwise
def clamp__row_backward(
    grad: Row[float],
    x: Row[float],
    min: Row[float],
    max: Row[float],
    x_grad: Out[float],
    min_grad: Out[float],
    max_grad: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto passed = op::where(x[i] >= min[i], grad[i], Real(0.0));
        auto chosen = op::where(x[i] <= max[i], passed, Real(0.0));
        auto selected = op::where(op::bit_and(x[i] < min[i], min[i] < max[i]), grad[i], Real(0.0));
        auto selected_2 = op::where(op::bit_or(x[i] > max[i], max[i] < min[i]), grad[i], Real(0.0));
        x_grad.set(i, chosen);
        min_grad.set(i, selected);
        max_grad.set(i, selected_2);
    });
    """


@pointwise
def clamp__row_backward_no_max(
    grad: Row[float], x: Row[float], min: Row[float], x_grad: Out[float], min_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto passed = op::where(x[i] >= min[i], grad[i], Real(0.0));
        auto chosen = op::where(x[i] < min[i], grad[i], Real(0.0));
        x_grad.set(i, passed);
        min_grad.set(i, chosen);
    });
    """


@pointwise
def clamp__row_backward_no_min(
    grad: Row[float], x: Row[float], max: Row[float], x_grad: Out[float], max_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto chosen = op::where(x[i] <= max[i], grad[i], Real(0.0));
        auto selected = op::where(x[i] > max[i], grad[i], Real(0.0));
        x_grad.set(i, chosen);
        max_grad.set(i, selected);
    });
    """


@pointwise
def clamp__row_backward_no_min_no_max(grad: Row[float], x_grad: Out[float]) -> str:
    return """
    row.each([&](auto i) {
        x_grad.set(i, grad[i]);
    });
    """


@elementwise("Real", x="Real", y="Real")
def copysign_scalar() -> str:
    return """
    return op::copysign(x, y);"""


@pointwise
def copysign__row_backward(
    grad: Row[float], x: Row[float], out: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto chosen = op::where(x[i] > Real(0.0), Real(1.0), Real(0.0));
        auto product = grad[i] * (chosen - op::where(x[i] < Real(0.0), Real(1.0), Real(0.0)));
        auto selected = op::where(out[i] > Real(0.0), Real(1.0), Real(0.0));
        auto product_2 = product * (selected - op::where(out[i] < Real(0.0), Real(1.0), Real(0.0)));
        x_grad.set(i, product_2);
        y_grad.set(i, Real(0.0));
    });
    """


@elementwise("Integer", x="Integer", y="Integer")
def div_scalar() -> str:
    return """
    return op::floor_divide(x - op::fmod(x, y), y);"""


@elementwise("Integer", x="Integer", y="Integer")
def div_scalar_floor() -> str:
    return """
    return op::floor_divide(x, y);"""


@elementwise("Real", x="Real", y="Real")
def div_scalar_float() -> str:
    return """
    return x / y;"""


@elementwise("Real", x="Real", y="Real")
def div_scalar_float_trunc() -> str:
    return """
    return op::trunc(x / y);"""


@elementwise("Real", x="Real", y="Real")
def div_scalar_float_floor() -> str:
    return """
    return op::floor_divide(x, y);"""


@pointwise
def div__row_backward(
    grad: Row[float], y: Row[float], out: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto unfloored_slope = op::quotient(Real(1.0), y[i]);
        auto product = grad[i] * unfloored_slope;
        auto ratio = op::quotient(-out[i], y[i]);
        auto product_2 = grad[i] * ratio;
        x_grad.set(i, product);
        y_grad.set(i, product_2);
    });
    """


@pointwise
def div__row_backward_trunc(grad: Row[float], x_grad: Out[float]) -> str:
    return """
    row.each([&](auto i) {
        x_grad.set(i, Real(0.0));
    });
    """


@elementwise("Number", x="Number")
def floor_scalar() -> str:
    return """
    return op::floor(x);"""


@elementwise("Number", x="Number", y="Number")
def floor_divide_scalar() -> str:
    return """
    return op::floor_divide(x, y);"""


@elementwise("Number", x="Number", y="Number")
def fmod_scalar() -> str:
    return """
    return op::fmod(x, y);"""


@pointwise
def fmod__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto grad_value = grad[i];
        auto product = -grad_value * op::trunc(x[i] / y[i]);
        x_grad.set(i, grad_value);
        y_grad.set(i, product);
    });
    """


@elementwise("Real", x="Real")
def frac_scalar() -> str:
    return """
    return x - op::trunc(x);"""


@elementwise("Real", x="Real", y="Real")
def hypot_scalar() -> str:
    return """
    return op::hypot(x, y);"""


@pointwise
def hypot__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto hypot_x = op::hypot(x[i], y[i]);
        auto product = grad[i] * op::quotient(x[i], hypot_x);
        auto product_2 = grad[i] * op::quotient(y[i], hypot_x);
        x_grad.set(i, product);
        y_grad.set(i, product_2);
    });
    """


@elementwise("Real", x="Real", end="Real", weight="Real")
def lerp_scalar() -> str:
    return """
    auto span = end - x;
    return op::where(op::abs(weight) < Real(0.5), x + weight * span, end - span * (Real(1.0) - weight));"""


@pointwise
def lerp__row_backward(
    grad: Row[float],
    x: Row[float],
    end: Row[float],
    weight: Row[float],
    x_grad: Out[float],
    end_grad: Out[float],
    weight_grad: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto product = grad[i] * (Real(1.0) - weight[i]);
        auto product_2 = grad[i] * weight[i];
        auto product_3 = grad[i] * (end[i] - x[i]);
        x_grad.set(i, product);
        end_grad.set(i, product_2);
        weight_grad.set(i, product_3);
    });
    """


@elementwise("Number", x="Number", y="Number")
def maximum_scalar() -> str:
    return """
    return op::maximum(x, y);"""


@pointwise
def maximum__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto chosen = op::where(x[i] == y[i], op::quotient(grad[i], Real(2.0)), grad[i]);
        auto selected = op::where(x[i] < y[i], Real(0.0), chosen);
        auto selected_2 = op::where(x[i] > y[i], Real(0.0), chosen);
        x_grad.set(i, selected);
        y_grad.set(i, selected_2);
    });
    """


@elementwise("Number", x="Number", y="Number")
def minimum_scalar() -> str:
    return """
    return op::minimum(x, y);"""


@pointwise
def minimum__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto chosen = op::where(x[i] == y[i], op::quotient(grad[i], Real(2.0)), grad[i]);
        auto selected = op::where(x[i] > y[i], Real(0.0), chosen);
        auto selected_2 = op::where(x[i] < y[i], Real(0.0), chosen);
        x_grad.set(i, selected);
        y_grad.set(i, selected_2);
    });
    """


@elementwise("Number", x="Number", y="Number")
def mul_scalar() -> str:
    return """
    return x * y;"""


@elementwise("Real", x="Real", top="Real", bottom="Real", nan="Real")
def nan_to_num_scalar() -> str:
    return """
    auto chosen = op::where(x == Real(op::inf()), top, op::where(x == Real(-op::inf()), bottom, x));
    return op::where(x != x, nan, chosen);"""


@elementwise("Real", grad="Real", x="Real")
def nan_to_num_scalar_backward() -> str:
    return """
    return op::where(op::abs(x) < Real(op::inf()), grad, Real(0.0));"""


@elementwise("Number", x="Number")
def neg_scalar() -> str:
    return """
    return -x;"""


@elementwise("Number", x="Number", exponent="Number")
def pow_scalar() -> str:
    return """
    return op::pow(x, exponent);"""


@pointwise
def pow__row_backward(
    grad: Row[float],
    x: Row[float],
    exponent: Row[float],
    x_grad: Out[float],
    exponent_grad: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto chosen = op::where(exponent[i] == Real(0.0), Real(0.0), grad[i] * exponent[i] * op::pow(x[i], exponent[i] - Real(1.0)));
        auto selected = op::where(op::bit_and(x[i] == Real(0.0), exponent[i] >= Real(0.0)), Real(0.0), grad[i] * op::pow(x[i], exponent[i]) * op::log(x[i]));
        x_grad.set(i, chosen);
        exponent_grad.set(i, selected);
    });
    """


@elementwise("Real", x="Real")
def reciprocal_scalar() -> str:
    return """
    return Real(1.0) / x;"""


@elementwise("Real", grad="Real", out="Real")
def reciprocal_scalar_backward() -> str:
    return """
    return -grad * out * out;"""


@elementwise("Number", x="Number", y="Number")
def remainder_scalar() -> str:
    return """
    return op::remainder(x, y);"""


@pointwise
def remainder__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto grad_value = grad[i];
        auto product = -grad_value * op::floor_divide(x[i], y[i]);
        x_grad.set(i, grad_value);
        y_grad.set(i, product);
    });
    """


@elementwise("Integer", x="Integer")
def round_scalar() -> str:
    return """
    return x;"""


@elementwise("Real", x="Real", scale="Real")
def round_scalar_float() -> str:
    return """
    return op::rint(x / scale) * scale;"""


@elementwise("Real", x="Real", scale="Real")
def round_scalar_float_decimals_above_0() -> str:
    return """
    auto product = x * scale;
    return op::where(op::abs(product) == Real(op::inf()), x, op::rint(product) / scale);"""


@elementwise("Real", x="Real")
def round_scalar_float_decimals_is_0() -> str:
    return """
    return op::rint(x);"""


@elementwise("Real", x="Real")
def rsqrt_scalar() -> str:
    return """
    return Real(1.0) / op::sqrt(x);"""


@elementwise("Real", grad="Real", out="Real")
def rsqrt_scalar_backward() -> str:
    return """
    return op::quotient(-grad * out * out * out, Real(2.0));"""


@elementwise("Integer", x="Integer")
def sign_scalar() -> str:
    return """
    auto chosen = op::where(x > Integer(0), Integer(1), Integer(0));
    return chosen - op::where(x < Integer(0), Integer(1), Integer(0));"""


@elementwise("Real", x="Real")
def sign_scalar_float() -> str:
    return """
    auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
    return chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0));"""


@elementwise("Real", x="Real")
def sqrt_scalar() -> str:
    return """
    return op::sqrt(x);"""


@elementwise("Real", grad="Real", out="Real")
def sqrt_scalar_backward() -> str:
    return """
    return op::quotient(grad, Real(2.0) * out);"""


@elementwise("Number", x="Number")
def square_scalar() -> str:
    return """
    return x * x;"""


@elementwise("Real", grad="Real", x="Real")
def square_scalar_backward() -> str:
    return """
    return Real(2.0) * grad * x;"""


@elementwise("Number", x="Number", y="Number", alpha="Number")
def sub_scalar() -> str:
    return """
    return x - alpha * y;"""


@elementwise("Number", x="Number", y="Number")
def sub_scalar_alpha_is_1() -> str:
    return """
    return x - y;"""


@elementwise("Number", x="Number")
def trunc_scalar() -> str:
    return """
    return op::trunc(x);"""


@elementwise("Number", condition="bool", x="Number", y="Number")
def where_scalar() -> str:
    return """
    return op::where(condition, x, y);"""


class ArithmeticKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _add(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return _add_scalar(x, y)

    def _common_divisors(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        work = Loops("common_divisors", [x, y])
        vmap_shape = x.shape[:-1]
        samples = math.prod(vmap_shape)
        N = x.shape[-1]
        x = work.read(x, int, samples, N)
        y = work.read(y, int, samples, N)
        out = work.empty(int, samples, N)
        _common_divisors__loop.run(work, (samples, N), N, x, y, out)
        return work.result(out, *vmap_shape, N)

    def _div(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return _div_scalar(x, y)

    def _div__backward(
        self, wanted: Wanted, grad: DeviceArray, y: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return _div__row_backward.gradients(grad.shape, wanted, grad, y, out)

    def _masked(self, x: DeviceArray, weight: DeviceArray) -> DeviceArray:
        return _masked_scalar(x, weight)

    def _masked__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, weight: DeviceArray
    ) -> Gradients[DeviceArray]:
        return _masked__row_backward.gradients(grad.shape, wanted, grad, x, weight)

    def _rint(self, x: DeviceArray) -> DeviceArray:
        return _rint_scalar(x)

    def _sub(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return _sub_scalar(x, y)

    def _times(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return _times_scalar(x, y)

    def _times__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return _times__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def abs(self, x: DeviceArray) -> DeviceArray:
        return abs_scalar(x)

    def abs__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [abs_scalar_backward(grad, x)]

    def add(self, x: DeviceArray, y: DeviceArray, alpha: Scalar) -> DeviceArray:
        if alpha == 1:
            return add_scalar_alpha_is_1(x, y)
        return add_scalar(x, y, alpha)

    def ceil(self, x: DeviceArray) -> DeviceArray:
        return ceil_scalar(x)

    def clamp(
        self, x: DeviceArray, min: DeviceArray | None, max: DeviceArray | None
    ) -> DeviceArray:
        if min is None:
            if max is None:
                return clamp_scalar_no_min_no_max(x)
            return clamp_scalar_no_min(x, max)
        if max is None:
            return clamp_scalar_no_max(x, min)
        return clamp_scalar(x, min, max)

    def clamp__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        x: DeviceArray,
        min: DeviceArray | None,
        max: DeviceArray | None,
    ) -> Gradients[DeviceArray]:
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

    def copysign(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return copysign_scalar(x, y)

    def copysign__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return copysign__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def div(
        self, x: DeviceArray, y: DeviceArray, rounding_mode: Literal["trunc", "floor"] | None
    ) -> DeviceArray:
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
        grad: DeviceArray,
        y: DeviceArray,
        out: DeviceArray,
        rounding_mode: Literal["trunc", "floor"] | None,
    ) -> Gradients[DeviceArray]:
        if rounding_mode == "floor":
            return div__row_backward_trunc.gradients(grad.shape, wanted, grad, of=(0, 0))
        if rounding_mode == "trunc":
            return div__row_backward_trunc.gradients(grad.shape, wanted, grad, of=(0, 0))
        return div__row_backward.gradients(grad.shape, wanted, grad, y, out)

    def floor(self, x: DeviceArray) -> DeviceArray:
        return floor_scalar(x)

    def floor_divide(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return floor_divide_scalar(x, y)

    def fmod(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return fmod_scalar(x, y)

    def fmod__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return fmod__row_backward.gradients(grad.shape, wanted, grad, x, y, copies={0: 0})

    def frac(self, x: DeviceArray) -> DeviceArray:
        return frac_scalar(x)

    def hypot(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return hypot_scalar(x, y)

    def hypot__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return hypot__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def lerp(self, x: DeviceArray, end: DeviceArray, weight: DeviceArray) -> DeviceArray:
        return lerp_scalar(x, end, weight)

    def lerp__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        x: DeviceArray,
        end: DeviceArray,
        weight: DeviceArray,
    ) -> Gradients[DeviceArray]:
        return lerp__row_backward.gradients(grad.shape, wanted, grad, x, end, weight)

    def maximum(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return maximum_scalar(x, y)

    def maximum__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return maximum__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def minimum(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return minimum_scalar(x, y)

    def minimum__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return minimum__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def mul(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return mul_scalar(x, y)

    def nan_to_num(
        self, x: DeviceArray, nan: float, posinf: float | None, neginf: float | None
    ) -> DeviceArray:
        return nan_to_num_scalar(
            x,
            highest(x.dtype) if posinf is None else posinf,
            lowest(x.dtype) if neginf is None else neginf,
            nan,
        )

    def nan_to_num__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        x: DeviceArray,
        nan: float,
        posinf: float | None,
        neginf: float | None,
    ) -> Gradients[DeviceArray]:
        return [nan_to_num_scalar_backward(grad, x)]

    def neg(self, x: DeviceArray) -> DeviceArray:
        return neg_scalar(x)

    def pow(self, x: DeviceArray, exponent: DeviceArray) -> DeviceArray:
        return pow_scalar(x, exponent)

    def pow__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, exponent: DeviceArray
    ) -> Gradients[DeviceArray]:
        return pow__row_backward.gradients(grad.shape, wanted, grad, x, exponent)

    def reciprocal(self, x: DeviceArray) -> DeviceArray:
        return reciprocal_scalar(x)

    def reciprocal__backward(
        self, wanted: Wanted, grad: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [reciprocal_scalar_backward(grad, out)]

    def remainder(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return remainder_scalar(x, y)

    def remainder__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return remainder__row_backward.gradients(grad.shape, wanted, grad, x, y, copies={0: 0})

    def round(self, x: DeviceArray, decimals: int) -> DeviceArray:
        if kind_of(x.dtype) is Float:
            if decimals == 0:
                return round_scalar_float_decimals_is_0(x)
            if decimals > 0:
                return round_scalar_float_decimals_above_0(x, 10.0 ** abs(decimals))
            return round_scalar_float(x, 10.0 ** abs(decimals))
        return round_scalar(x)

    def rsqrt(self, x: DeviceArray) -> DeviceArray:
        return rsqrt_scalar(x)

    def rsqrt__backward(
        self, wanted: Wanted, grad: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [rsqrt_scalar_backward(grad, out)]

    def sign(self, x: DeviceArray) -> DeviceArray:
        if kind_of(x.dtype) is Float:
            return sign_scalar_float(x)
        return sign_scalar(x)

    def sqrt(self, x: DeviceArray) -> DeviceArray:
        return sqrt_scalar(x)

    def sqrt__backward(
        self, wanted: Wanted, grad: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [sqrt_scalar_backward(grad, out)]

    def square(self, x: DeviceArray) -> DeviceArray:
        return square_scalar(x)

    def square__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [square_scalar_backward(grad, x)]

    def sub(self, x: DeviceArray, y: DeviceArray, alpha: Scalar) -> DeviceArray:
        if alpha == 1:
            return sub_scalar_alpha_is_1(x, y)
        return sub_scalar(x, y, alpha)

    def trunc(self, x: DeviceArray) -> DeviceArray:
        return trunc_scalar(x)

    def where(self, condition: DeviceArray, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return where_scalar(condition, x, y)
