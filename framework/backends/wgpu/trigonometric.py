"""The wgpu kernels for the trigonometric ops."""

from __future__ import annotations

from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.rows import pointwise
from framework.trait.backend import Backend


@elementwise("Real", x="Real")
def acos_scalar() -> str:
    return """
    return acos<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def acos_scalar_backward() -> str:
    return """
    return div<Real>(neg<Real>(grad), sqrt<Real>((Real(1.0) - x) * (Real(1.0) + x)));"""


@elementwise("Real", x="Real")
def acosh_scalar() -> str:
    return """
    return acosh<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def acosh_scalar_backward() -> str:
    return """
    return div<Real>(grad, sqrt<Real>(x - Real(1.0)) * sqrt<Real>(x + Real(1.0)));"""


@elementwise("Real", x="Real")
def asin_scalar() -> str:
    return """
    return asin<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def asin_scalar_backward() -> str:
    return """
    return div<Real>(grad, sqrt<Real>((Real(1.0) - x) * (Real(1.0) + x)));"""


@elementwise("Real", x="Real")
def asinh_scalar() -> str:
    return """
    return asinh<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def asinh_scalar_backward() -> str:
    return """
    return div<Real>(grad, hypot<Real>(x, Real(1.0)));"""


@elementwise("Real", x="Real")
def atan_scalar() -> str:
    return """
    return atan<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def atan_scalar_backward() -> str:
    return """
    return div<Real>(grad, Real(1.0) + x * x);"""


@elementwise("Real", y="Real", x="Real")
def atan2_scalar() -> str:
    return """
    return atan2<Real>(y, x);"""


@pointwise
def atan2__row_backward(
    grad: Row[float], y: Row[float], x: Row[float], y_grad: Out[float], x_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let radius = hypot<Real>(load_x(i), load_y(i));
        let is_equal = eq<Real>(radius, Real(0.0));
        let chosen = select(div<Real>(fenced(load_grad(i) * fenced(div<Real>(load_x(i), radius))), radius), Real(0.0), is_equal);
        let selected = select(div<Real>(fenced(neg<Real>(load_grad(i)) * fenced(div<Real>(load_y(i), radius))), radius), Real(0.0), is_equal);
        store_y_grad(i, chosen);
        store_x_grad(i, selected);
    }
    """


@elementwise("Real", x="Real")
def atanh_scalar() -> str:
    return """
    return atanh<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def atanh_scalar_backward() -> str:
    return """
    return div<Real>(grad, (Real(1.0) - x) * (Real(1.0) + x));"""


@elementwise("Real", x="Real")
def cos_scalar() -> str:
    return """
    return cos<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def cos_scalar_backward() -> str:
    return """
    return neg<Real>(grad) * sin<Real>(x);"""


@elementwise("Real", x="Real")
def cosh_scalar() -> str:
    return """
    return cosh<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def cosh_scalar_backward() -> str:
    return """
    return grad * sinh<Real>(x);"""


@elementwise("Real", x="Real")
def deg2rad_scalar() -> str:
    return """
    return x * Real(0.017453292519943295);"""


@elementwise("Real", grad="Real")
def deg2rad_scalar_backward() -> str:
    return """
    return div<Real>(Real(3.141592653589793) * grad, Real(180.0));"""


@elementwise("Real", x="Real")
def rad2deg_scalar() -> str:
    return """
    return x * Real(57.29577951308232);"""


@elementwise("Real", grad="Real")
def rad2deg_scalar_backward() -> str:
    return """
    return div<Real>(Real(180.0) * grad, Real(3.141592653589793));"""


@elementwise("Real", x="Real")
def sin_scalar() -> str:
    return """
    return sin<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def sin_scalar_backward() -> str:
    return """
    return grad * cos<Real>(x);"""


@elementwise("Real", x="Real")
def sinc_scalar() -> str:
    return """
    let angle = Real(3.141592653589793) * x;
    let squared = fenced(angle) * fenced(angle);
    let series = Real(1.0) - fenced(squared) * (Real(0.16666666666666666) - fenced(squared) * (Real(0.008333333333333333) - fenced(squared) * (Real(0.0001984126984126984) - fenced(squared) * Real(2.7557319223985893e-06))));
    return select(div<Real>(sin<Real>(angle), angle), series, lt<Real>(abs<Real>(angle), Real(0.1)));"""


@elementwise("Real", grad="Real", x="Real")
def sinc_scalar_backward() -> str:
    return """
    let angle = Real(3.141592653589793) * x;
    let squared_slope = Real(6.283185307179586) * fenced(angle);
    let squared = fenced(angle) * fenced(angle);
    let difference = Real(0.0001984126984126984) - fenced(squared) * Real(2.7557319223985893e-06);
    let difference_2 = Real(0.008333333333333333) - fenced(squared) * difference;
    let product = (fenced(squared_slope) * difference_2 - (fenced(squared_slope) * difference - div<Real>(fenced(squared_slope) * fenced(squared), Real(362880.0))) * fenced(squared)) * fenced(squared);
    let series_slope = neg<Real>(fenced(squared_slope) * (Real(0.16666666666666666) - fenced(squared) * difference_2) - product);
    let ratio_slope = div<Real>(Real(3.141592653589793) * cos<Real>(angle), angle) - div<Real>(div<Real>(Real(3.141592653589793) * sin<Real>(angle), angle), angle);
    return grad * select(ratio_slope, series_slope, lt<Real>(abs<Real>(angle), Real(0.1)));"""


@elementwise("Real", x="Real")
def sinh_scalar() -> str:
    return """
    return sinh<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def sinh_scalar_backward() -> str:
    return """
    return grad * cosh<Real>(x);"""


@elementwise("Real", x="Real")
def tan_scalar() -> str:
    return """
    return tan<Real>(x);"""


@elementwise("Real", grad="Real", out="Real")
def tan_scalar_backward() -> str:
    return """
    return grad * (Real(1.0) + out * out);"""


@elementwise("Real", x="Real")
def tanh_scalar() -> str:
    return """
    return tanh<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def tanh_scalar_backward() -> str:
    return """
    let decay = exp<Real>(Real(2.0) * select(neg<Real>(x), x, lt<Real>(x, Real(0.0))));
    let total = Real(1.0) + decay;
    return grad * div<Real>(Real(4.0) * decay, total * total);"""


class TrigonometricKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def acos(self, x: WgpuArray) -> WgpuArray:
        return acos_scalar(x)

    def acos__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [acos_scalar_backward(grad, x)]

    def acosh(self, x: WgpuArray) -> WgpuArray:
        return acosh_scalar(x)

    def acosh__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [acosh_scalar_backward(grad, x)]

    def asin(self, x: WgpuArray) -> WgpuArray:
        return asin_scalar(x)

    def asin__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [asin_scalar_backward(grad, x)]

    def asinh(self, x: WgpuArray) -> WgpuArray:
        return asinh_scalar(x)

    def asinh__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [asinh_scalar_backward(grad, x)]

    def atan(self, x: WgpuArray) -> WgpuArray:
        return atan_scalar(x)

    def atan__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [atan_scalar_backward(grad, x)]

    def atan2(self, y: WgpuArray, x: WgpuArray) -> WgpuArray:
        return atan2_scalar(y, x)

    def atan2__backward(
        self, wanted: Wanted, grad: WgpuArray, y: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return atan2__row_backward.gradients(grad.shape, wanted, grad, y, x)

    def atanh(self, x: WgpuArray) -> WgpuArray:
        return atanh_scalar(x)

    def atanh__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [atanh_scalar_backward(grad, x)]

    def cos(self, x: WgpuArray) -> WgpuArray:
        return cos_scalar(x)

    def cos__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [cos_scalar_backward(grad, x)]

    def cosh(self, x: WgpuArray) -> WgpuArray:
        return cosh_scalar(x)

    def cosh__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [cosh_scalar_backward(grad, x)]

    def deg2rad(self, x: WgpuArray) -> WgpuArray:
        return deg2rad_scalar(x)

    def deg2rad__backward(self, wanted: Wanted, grad: WgpuArray) -> Gradients[WgpuArray]:
        return [deg2rad_scalar_backward(grad)]

    def rad2deg(self, x: WgpuArray) -> WgpuArray:
        return rad2deg_scalar(x)

    def rad2deg__backward(self, wanted: Wanted, grad: WgpuArray) -> Gradients[WgpuArray]:
        return [rad2deg_scalar_backward(grad)]

    def sin(self, x: WgpuArray) -> WgpuArray:
        return sin_scalar(x)

    def sin__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [sin_scalar_backward(grad, x)]

    def sinc(self, x: WgpuArray) -> WgpuArray:
        return sinc_scalar(x)

    def sinc__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [sinc_scalar_backward(grad, x)]

    def sinh(self, x: WgpuArray) -> WgpuArray:
        return sinh_scalar(x)

    def sinh__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [sinh_scalar_backward(grad, x)]

    def tan(self, x: WgpuArray) -> WgpuArray:
        return tan_scalar(x)

    def tan__backward(
        self, wanted: Wanted, grad: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [tan_scalar_backward(grad, out)]

    def tanh(self, x: WgpuArray) -> WgpuArray:
        return tanh_scalar(x)

    def tanh__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [tanh_scalar_backward(grad, x)]
