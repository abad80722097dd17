"""The wgpu kernels for the arithmetic ops."""

from __future__ import annotations

import math
from typing import Literal

from framework.backends.loops import Place, Read, Write
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.backends.wgpu.runtime.rows import pointwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Scalar, highest, kind_of, lowest
from framework.trait.kinds import Float


@elementwise("Number", x="Number", y="Number")
def _add_scalar() -> str:
    return """
    return x + y;"""


@loop_kernel(slots=3, errors=[(ZeroDivisionError, "an int is divided by 0")])
def _common_divisors__loop(
    sample: Place, i: Place, N: int, x: Read[int], y: Read[int], out: Write[int]
) -> str:
    return """
    var a = keep_int(1, load_x(sample * N + i));
    var b = keep_int(2, load_y(sample * N + i));
    for (var turn = keep_int(3, Integer(0)); turn < Integer(93); turn = keep_int(3, turn + 1)) {
        if pauses(3) { return PAUSED; }
        let b_now = b;
        if ne<Integer>(b_now, Integer(0)) {
            let a_now = a;
            if fails(ne<Integer>(b_now, Integer(0))) { return 1u; }
            a = keep_int(1, b_now);
            let b_2 = remainder<Integer>(a_now, b_now);
            b = keep_int(2, b_2);
        }
    }
    store_out(sample * N + i, abs<Integer>(a));
    """


@elementwise("Real", x="Real", y="Real")
def _div_scalar() -> str:
    return """
    return div<Real>(x, y);"""


@pointwise
def _div__row_backward(
    grad: Row[float], y: Row[float], out: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let ratio = div<Real>(load_grad(i), load_y(i));
        let quotient = div<Real>(fenced(neg<Real>(load_grad(i)) * load_out(i)), load_y(i));
        store_x_grad(i, ratio);
        store_y_grad(i, quotient);
    }
    """


@elementwise("Real", x="Real", weight="Real")
def _masked_scalar() -> str:
    return """
    return select(x, Real(0.0), bitwise_and<bool>(eq<Real>(weight, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(x), Real(inf)))));"""


@pointwise
def _masked__row_backward(
    grad: Row[float], x: Row[float], weight: Row[float], x_grad: Out[float], weight_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(load_grad(i), Real(0.0), bitwise_and<bool>(eq<Real>(load_weight(i), Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(load_x(i)), Real(inf)))));
        store_x_grad(i, chosen);
        store_weight_grad(i, Real(0.0));
    }
    """


@elementwise("Real", x="Real")
def _rint_scalar() -> str:
    return """
    return rint<Real>(x);"""


@elementwise("Number", x="Number", y="Number")
def _sub_scalar() -> str:
    return """
    return x - y;"""


@elementwise("Real", x="Real", y="Real")
def _times_scalar() -> str:
    return """
    let chosen = select(x, Real(0.0), bitwise_and<bool>(eq<Real>(y, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(x), Real(inf)))));
    let selected = select(y, Real(0.0), bitwise_and<bool>(eq<Real>(x, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(y), Real(inf)))));
    return chosen * selected;"""


@pointwise
def _times__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(load_y(i), Real(0.0), bitwise_and<bool>(eq<Real>(load_x(i), Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(load_y(i)), Real(inf)))));
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(load_grad(i)), Real(inf)));
        let is_equal = eq<Real>(load_grad(i), Real(0.0));
        let selected = select(chosen, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(chosen), Real(inf)))));
        let product = select(load_grad(i), Real(0.0), bitwise_and<bool>(eq<Real>(chosen, Real(0.0)), is_not)) * selected;
        let selected_2 = select(load_x(i), Real(0.0), bitwise_and<bool>(eq<Real>(load_y(i), Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(load_x(i)), Real(inf)))));
        let selected_3 = select(selected_2, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(selected_2), Real(inf)))));
        let product_2 = select(load_grad(i), Real(0.0), bitwise_and<bool>(eq<Real>(selected_2, Real(0.0)), is_not)) * selected_3;
        store_x_grad(i, product);
        store_y_grad(i, product_2);
    }
    """


@elementwise("Number", x="Number")
def abs_scalar() -> str:
    return """
    return abs<Number>(x);"""


@elementwise("Real", grad="Real", x="Real")
def abs_scalar_backward() -> str:
    return """
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    return grad * (chosen - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0))));"""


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
    return ceil<Number>(x);"""


@elementwise("Number", x="Number", min="Number", max="Number")
def clamp_scalar() -> str:
    return """
    let raised = maximum<Number>(x, min);
    return minimum<Number>(raised, max);"""


@elementwise("Number", x="Number", min="Number")
def clamp_scalar_no_max() -> str:
    return """
    return maximum<Number>(x, min);"""


@elementwise("Number", x="Number", max="Number")
def clamp_scalar_no_min() -> str:
    return """
    return minimum<Number>(x, max);"""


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
    for (var i = team.member; i < team.length; i += params.team) {
        let passed = select(Real(0.0), load_grad(i), ge<Real>(load_x(i), load_min(i)));
        let chosen = select(Real(0.0), passed, le<Real>(load_x(i), load_max(i)));
        let selected = select(Real(0.0), load_grad(i), bitwise_and<bool>(lt<Real>(load_x(i), load_min(i)), lt<Real>(load_min(i), load_max(i))));
        let selected_2 = select(Real(0.0), load_grad(i), bitwise_or<bool>(gt<Real>(load_x(i), load_max(i)), lt<Real>(load_max(i), load_min(i))));
        store_x_grad(i, chosen);
        store_min_grad(i, selected);
        store_max_grad(i, selected_2);
    }
    """


@pointwise
def clamp__row_backward_no_max(
    grad: Row[float], x: Row[float], min: Row[float], x_grad: Out[float], min_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let passed = select(Real(0.0), load_grad(i), ge<Real>(load_x(i), load_min(i)));
        let chosen = select(Real(0.0), load_grad(i), lt<Real>(load_x(i), load_min(i)));
        store_x_grad(i, passed);
        store_min_grad(i, chosen);
    }
    """


@pointwise
def clamp__row_backward_no_min(
    grad: Row[float], x: Row[float], max: Row[float], x_grad: Out[float], max_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(Real(0.0), load_grad(i), le<Real>(load_x(i), load_max(i)));
        let selected = select(Real(0.0), load_grad(i), gt<Real>(load_x(i), load_max(i)));
        store_x_grad(i, chosen);
        store_max_grad(i, selected);
    }
    """


@pointwise
def clamp__row_backward_no_min_no_max(grad: Row[float], x_grad: Out[float]) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        store_x_grad(i, load_grad(i));
    }
    """


@elementwise("Real", x="Real", y="Real")
def copysign_scalar() -> str:
    return """
    return copysign<Real>(x, y);"""


@pointwise
def copysign__row_backward(
    grad: Row[float], x: Row[float], out: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(Real(0.0), Real(1.0), gt<Real>(load_x(i), Real(0.0)));
        let product = fenced(load_grad(i) * fenced(chosen - select(Real(0.0), Real(1.0), lt<Real>(load_x(i), Real(0.0)))));
        let selected = select(Real(0.0), Real(1.0), gt<Real>(load_out(i), Real(0.0)));
        let product_2 = fenced(product) * fenced(selected - select(Real(0.0), Real(1.0), lt<Real>(load_out(i), Real(0.0))));
        store_x_grad(i, product_2);
        store_y_grad(i, Real(0.0));
    }
    """


@elementwise("Integer", x="Integer", y="Integer")
def div_scalar() -> str:
    return """
    return floor_divide<Integer>(x - fmod<Integer>(x, y), y);"""


@elementwise("Integer", x="Integer", y="Integer")
def div_scalar_floor() -> str:
    return """
    return floor_divide<Integer>(x, y);"""


@elementwise("Real", x="Real", y="Real")
def div_scalar_float() -> str:
    return """
    return div<Real>(x, y);"""


@elementwise("Real", x="Real", y="Real")
def div_scalar_float_trunc() -> str:
    return """
    return trunc<Real>(div<Real>(x, y));"""


@elementwise("Real", x="Real", y="Real")
def div_scalar_float_floor() -> str:
    return """
    return floor_divide<Real>(x, y);"""


@pointwise
def div__row_backward(
    grad: Row[float], y: Row[float], out: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let unfloored_slope = fenced(div<Real>(Real(1.0), load_y(i)));
        let product = load_grad(i) * unfloored_slope;
        let ratio = fenced(div<Real>(neg<Real>(load_out(i)), load_y(i)));
        let product_2 = load_grad(i) * ratio;
        store_x_grad(i, product);
        store_y_grad(i, product_2);
    }
    """


@pointwise
def div__row_backward_trunc(grad: Row[float], x_grad: Out[float]) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        store_x_grad(i, Real(0.0));
    }
    """


@elementwise("Number", x="Number")
def floor_scalar() -> str:
    return """
    return floor<Number>(x);"""


@elementwise("Number", x="Number", y="Number")
def floor_divide_scalar() -> str:
    return """
    return floor_divide<Number>(x, y);"""


@elementwise("Number", x="Number", y="Number")
def fmod_scalar() -> str:
    return """
    return fmod<Number>(x, y);"""


@pointwise
def fmod__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let grad_value = load_grad(i);
        let product = neg<Real>(grad_value) * trunc<Real>(div<Real>(load_x(i), load_y(i)));
        store_x_grad(i, grad_value);
        store_y_grad(i, product);
    }
    """


@elementwise("Real", x="Real")
def frac_scalar() -> str:
    return """
    return x - trunc<Real>(x);"""


@elementwise("Real", x="Real", y="Real")
def hypot_scalar() -> str:
    return """
    return hypot<Real>(x, y);"""


@pointwise
def hypot__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let hypot_x = hypot<Real>(load_x(i), load_y(i));
        let product = load_grad(i) * fenced(div<Real>(load_x(i), hypot_x));
        let product_2 = load_grad(i) * fenced(div<Real>(load_y(i), hypot_x));
        store_x_grad(i, product);
        store_y_grad(i, product_2);
    }
    """


@elementwise("Real", x="Real", end="Real", weight="Real")
def lerp_scalar() -> str:
    return """
    let span = end - x;
    return select(end - span * (Real(1.0) - weight), x + weight * span, lt<Real>(abs<Real>(weight), Real(0.5)));"""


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
    for (var i = team.member; i < team.length; i += params.team) {
        let product = load_grad(i) * fenced(Real(1.0) - load_weight(i));
        let product_2 = load_grad(i) * load_weight(i);
        let product_3 = load_grad(i) * fenced(load_end(i) - load_x(i));
        store_x_grad(i, product);
        store_end_grad(i, product_2);
        store_weight_grad(i, product_3);
    }
    """


@elementwise("Number", x="Number", y="Number")
def maximum_scalar() -> str:
    return """
    return maximum<Number>(x, y);"""


@pointwise
def maximum__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(load_grad(i), div<Real>(load_grad(i), Real(2.0)), eq<Real>(load_x(i), load_y(i)));
        let selected = select(chosen, Real(0.0), lt<Real>(load_x(i), load_y(i)));
        let selected_2 = select(chosen, Real(0.0), gt<Real>(load_x(i), load_y(i)));
        store_x_grad(i, selected);
        store_y_grad(i, selected_2);
    }
    """


@elementwise("Number", x="Number", y="Number")
def minimum_scalar() -> str:
    return """
    return minimum<Number>(x, y);"""


@pointwise
def minimum__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(load_grad(i), div<Real>(load_grad(i), Real(2.0)), eq<Real>(load_x(i), load_y(i)));
        let selected = select(chosen, Real(0.0), gt<Real>(load_x(i), load_y(i)));
        let selected_2 = select(chosen, Real(0.0), lt<Real>(load_x(i), load_y(i)));
        store_x_grad(i, selected);
        store_y_grad(i, selected_2);
    }
    """


@elementwise("Number", x="Number", y="Number")
def mul_scalar() -> str:
    return """
    return x * y;"""


@elementwise("Real", x="Real", top="Real", bottom="Real", nan_="Real")
def nan_to_num_scalar() -> str:
    return """
    let chosen = select(select(x, bottom, eq<Real>(x, Real(-inf))), top, eq<Real>(x, Real(inf)));
    return select(chosen, nan_, ne<Real>(x, x));"""


@elementwise("Real", grad="Real", x="Real")
def nan_to_num_scalar_backward() -> str:
    return """
    return select(Real(0.0), grad, lt<Real>(abs<Real>(x), Real(inf)));"""


@elementwise("Number", x="Number")
def neg_scalar() -> str:
    return """
    return neg<Number>(x);"""


@elementwise("Number", x="Number", exponent="Number")
def pow_scalar() -> str:
    return """
    return pow<Number>(x, exponent);"""


@pointwise
def pow__row_backward(
    grad: Row[float],
    x: Row[float],
    exponent: Row[float],
    x_grad: Out[float],
    exponent_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(fenced(fenced(load_grad(i) * load_exponent(i))) * pow<Real>(load_x(i), load_exponent(i) - Real(1.0)), Real(0.0), eq<Real>(load_exponent(i), Real(0.0)));
        let selected = select(fenced(fenced(load_grad(i) * pow<Real>(load_x(i), load_exponent(i)))) * log<Real>(load_x(i)), Real(0.0), bitwise_and<bool>(eq<Real>(load_x(i), Real(0.0)), ge<Real>(load_exponent(i), Real(0.0))));
        store_x_grad(i, chosen);
        store_exponent_grad(i, selected);
    }
    """


@elementwise("Real", x="Real")
def reciprocal_scalar() -> str:
    return """
    return div<Real>(Real(1.0), x);"""


@elementwise("Real", grad="Real", out="Real")
def reciprocal_scalar_backward() -> str:
    return """
    return fenced(neg<Real>(grad) * out) * out;"""


@elementwise("Number", x="Number", y="Number")
def remainder_scalar() -> str:
    return """
    return remainder<Number>(x, y);"""


@pointwise
def remainder__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let grad_value = load_grad(i);
        let product = neg<Real>(grad_value) * floor_divide<Real>(load_x(i), load_y(i));
        store_x_grad(i, grad_value);
        store_y_grad(i, product);
    }
    """


@elementwise("Integer", x="Integer")
def round_scalar() -> str:
    return """
    return x;"""


@elementwise("Real", x="Real", scale="Real")
def round_scalar_float() -> str:
    return """
    return rint<Real>(div<Real>(x, scale)) * scale;"""


@elementwise("Real", x="Real", scale="Real")
def round_scalar_float_decimals_above_0() -> str:
    return """
    let product = x * scale;
    return select(div<Real>(rint<Real>(product), scale), x, eq<Real>(abs<Real>(product), Real(inf)));"""


@elementwise("Real", x="Real")
def round_scalar_float_decimals_is_0() -> str:
    return """
    return rint<Real>(x);"""


@elementwise("Real", x="Real")
def rsqrt_scalar() -> str:
    return """
    return div<Real>(Real(1.0), sqrt<Real>(x));"""


@elementwise("Real", grad="Real", out="Real")
def rsqrt_scalar_backward() -> str:
    return """
    return div<Real>(fenced(fenced(neg<Real>(grad) * out) * out) * out, Real(2.0));"""


@elementwise("Integer", x="Integer")
def sign_scalar() -> str:
    return """
    let chosen = select(Integer(0), Integer(1), gt<Integer>(x, Integer(0)));
    return chosen - select(Integer(0), Integer(1), lt<Integer>(x, Integer(0)));"""


@elementwise("Real", x="Real")
def sign_scalar_float() -> str:
    return """
    let chosen = select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0)));
    return chosen - select(Real(0.0), Real(1.0), lt<Real>(x, Real(0.0)));"""


@elementwise("Real", x="Real")
def sqrt_scalar() -> str:
    return """
    return sqrt<Real>(x);"""


@elementwise("Real", grad="Real", out="Real")
def sqrt_scalar_backward() -> str:
    return """
    return div<Real>(grad, Real(2.0) * out);"""


@elementwise("Number", x="Number")
def square_scalar() -> str:
    return """
    return x * x;"""


@elementwise("Real", grad="Real", x="Real")
def square_scalar_backward() -> str:
    return """
    return fenced(Real(2.0) * grad) * x;"""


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
    return trunc<Number>(x);"""


@elementwise("Number", condition="bool", x="Number", y="Number")
def where_scalar() -> str:
    return """
    return select(y, x, condition);"""


class ArithmeticKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _add(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return _add_scalar(x, y)

    def _common_divisors(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        work = Loops("common_divisors", [x, y])
        vmap_shape = x.shape[:-1]
        samples = math.prod(vmap_shape)
        N = x.shape[-1]
        x = work.read(x, int, samples, N)
        y = work.read(y, int, samples, N)
        out = work.empty(int, samples, N)
        _common_divisors__loop.run(work, (samples, N), N, x, y, out)
        return work.result(out, *vmap_shape, N)

    def _div(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return _div_scalar(x, y)

    def _div__backward(
        self, wanted: Wanted, grad: WgpuArray, y: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _div__row_backward.gradients(grad.shape, wanted, grad, y, out)

    def _masked(self, x: WgpuArray, weight: WgpuArray) -> WgpuArray:
        return _masked_scalar(x, weight)

    def _masked__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, weight: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _masked__row_backward.gradients(grad.shape, wanted, grad, x, weight)

    def _rint(self, x: WgpuArray) -> WgpuArray:
        return _rint_scalar(x)

    def _sub(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return _sub_scalar(x, y)

    def _times(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return _times_scalar(x, y)

    def _times__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _times__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def abs(self, x: WgpuArray) -> WgpuArray:
        return abs_scalar(x)

    def abs__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [abs_scalar_backward(grad, x)]

    def add(self, x: WgpuArray, y: WgpuArray, alpha: Scalar) -> WgpuArray:
        if alpha == 1:
            return add_scalar_alpha_is_1(x, y)
        return add_scalar(x, y, alpha)

    def ceil(self, x: WgpuArray) -> WgpuArray:
        return ceil_scalar(x)

    def clamp(self, x: WgpuArray, min: WgpuArray | None, max: WgpuArray | None) -> WgpuArray:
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
        grad: WgpuArray,
        x: WgpuArray,
        min: WgpuArray | None,
        max: WgpuArray | None,
    ) -> Gradients[WgpuArray]:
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

    def copysign(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return copysign_scalar(x, y)

    def copysign__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return copysign__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def div(
        self, x: WgpuArray, y: WgpuArray, rounding_mode: Literal["trunc", "floor"] | None
    ) -> WgpuArray:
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
        grad: WgpuArray,
        y: WgpuArray,
        out: WgpuArray,
        rounding_mode: Literal["trunc", "floor"] | None,
    ) -> Gradients[WgpuArray]:
        if rounding_mode == "floor":
            return div__row_backward_trunc.gradients(grad.shape, wanted, grad, of=(0, 0))
        if rounding_mode == "trunc":
            return div__row_backward_trunc.gradients(grad.shape, wanted, grad, of=(0, 0))
        return div__row_backward.gradients(grad.shape, wanted, grad, y, out)

    def floor(self, x: WgpuArray) -> WgpuArray:
        return floor_scalar(x)

    def floor_divide(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return floor_divide_scalar(x, y)

    def fmod(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return fmod_scalar(x, y)

    def fmod__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return fmod__row_backward.gradients(grad.shape, wanted, grad, x, y, copies={0: 0})

    def frac(self, x: WgpuArray) -> WgpuArray:
        return frac_scalar(x)

    def hypot(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return hypot_scalar(x, y)

    def hypot__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return hypot__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def lerp(self, x: WgpuArray, end: WgpuArray, weight: WgpuArray) -> WgpuArray:
        return lerp_scalar(x, end, weight)

    def lerp__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, end: WgpuArray, weight: WgpuArray
    ) -> Gradients[WgpuArray]:
        return lerp__row_backward.gradients(grad.shape, wanted, grad, x, end, weight)

    def maximum(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return maximum_scalar(x, y)

    def maximum__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return maximum__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def minimum(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return minimum_scalar(x, y)

    def minimum__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return minimum__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def mul(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return mul_scalar(x, y)

    def nan_to_num(
        self, x: WgpuArray, nan: float, posinf: float | None, neginf: float | None
    ) -> WgpuArray:
        return nan_to_num_scalar(
            x,
            highest(x.dtype) if posinf is None else posinf,
            lowest(x.dtype) if neginf is None else neginf,
            nan,
        )

    def nan_to_num__backward(
        self,
        wanted: Wanted,
        grad: WgpuArray,
        x: WgpuArray,
        nan: float,
        posinf: float | None,
        neginf: float | None,
    ) -> Gradients[WgpuArray]:
        return [nan_to_num_scalar_backward(grad, x)]

    def neg(self, x: WgpuArray) -> WgpuArray:
        return neg_scalar(x)

    def pow(self, x: WgpuArray, exponent: WgpuArray) -> WgpuArray:
        return pow_scalar(x, exponent)

    def pow__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, exponent: WgpuArray
    ) -> Gradients[WgpuArray]:
        return pow__row_backward.gradients(grad.shape, wanted, grad, x, exponent)

    def reciprocal(self, x: WgpuArray) -> WgpuArray:
        return reciprocal_scalar(x)

    def reciprocal__backward(
        self, wanted: Wanted, grad: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [reciprocal_scalar_backward(grad, out)]

    def remainder(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return remainder_scalar(x, y)

    def remainder__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return remainder__row_backward.gradients(grad.shape, wanted, grad, x, y, copies={0: 0})

    def round(self, x: WgpuArray, decimals: int) -> WgpuArray:
        if kind_of(x.dtype) is Float:
            if decimals == 0:
                return round_scalar_float_decimals_is_0(x)
            if decimals > 0:
                return round_scalar_float_decimals_above_0(x, 10.0 ** abs(decimals))
            return round_scalar_float(x, 10.0 ** abs(decimals))
        return round_scalar(x)

    def rsqrt(self, x: WgpuArray) -> WgpuArray:
        return rsqrt_scalar(x)

    def rsqrt__backward(
        self, wanted: Wanted, grad: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [rsqrt_scalar_backward(grad, out)]

    def sign(self, x: WgpuArray) -> WgpuArray:
        if kind_of(x.dtype) is Float:
            return sign_scalar_float(x)
        return sign_scalar(x)

    def sqrt(self, x: WgpuArray) -> WgpuArray:
        return sqrt_scalar(x)

    def sqrt__backward(
        self, wanted: Wanted, grad: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [sqrt_scalar_backward(grad, out)]

    def square(self, x: WgpuArray) -> WgpuArray:
        return square_scalar(x)

    def square__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [square_scalar_backward(grad, x)]

    def sub(self, x: WgpuArray, y: WgpuArray, alpha: Scalar) -> WgpuArray:
        if alpha == 1:
            return sub_scalar_alpha_is_1(x, y)
        return sub_scalar(x, y, alpha)

    def trunc(self, x: WgpuArray) -> WgpuArray:
        return trunc_scalar(x)

    def where(self, condition: WgpuArray, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return where_scalar(condition, x, y)
