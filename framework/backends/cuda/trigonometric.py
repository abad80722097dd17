"""The cuda kernels for the trigonometric ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.trait.backend import Backend


@elementwise("Real", x="Real")
def acos_scalar() -> str:
    return """
    return op::acos(x);"""


@elementwise("Real", grad="Real", x="Real")
def acos_scalar_backward() -> str:
    return """
    return op::quotient(-grad, op::sqrt((Real(1.0) - x) * (Real(1.0) + x)));"""


@elementwise("Real", x="Real")
def acosh_scalar() -> str:
    return """
    return op::acosh(x);"""


@elementwise("Real", grad="Real", x="Real")
def acosh_scalar_backward() -> str:
    return """
    return op::quotient(grad, op::sqrt(x - Real(1.0)) * op::sqrt(x + Real(1.0)));"""


@elementwise("Real", x="Real")
def asin_scalar() -> str:
    return """
    return op::asin(x);"""


@elementwise("Real", grad="Real", x="Real")
def asin_scalar_backward() -> str:
    return """
    return op::quotient(grad, op::sqrt((Real(1.0) - x) * (Real(1.0) + x)));"""


@elementwise("Real", x="Real")
def asinh_scalar() -> str:
    return """
    return op::asinh(x);"""


@elementwise("Real", grad="Real", x="Real")
def asinh_scalar_backward() -> str:
    return """
    return op::quotient(grad, op::hypot(x, Real(1.0)));"""


@elementwise("Real", x="Real")
def atan_scalar() -> str:
    return """
    return op::atan(x);"""


@elementwise("Real", grad="Real", x="Real")
def atan_scalar_backward() -> str:
    return """
    return op::quotient(grad, Real(1.0) + x * x);"""


@elementwise("Real", y="Real", x="Real")
def atan2_scalar() -> str:
    return """
    return op::atan2(y, x);"""


@pointwise
def atan2__row_backward(
    grad: Row[float], y: Row[float], x: Row[float], y_grad: Out[float], x_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto radius = op::hypot(x[i], y[i]);
        auto is_equal = radius == Real(0.0);
        auto chosen = op::where(is_equal, Real(0.0), op::quotient(grad[i] * op::quotient(x[i], radius), radius));
        auto selected = op::where(is_equal, Real(0.0), op::quotient(-grad[i] * op::quotient(y[i], radius), radius));
        y_grad.set(i, chosen);
        x_grad.set(i, selected);
    });
    """


@elementwise("Real", x="Real")
def atanh_scalar() -> str:
    return """
    return op::atanh(x);"""


@elementwise("Real", grad="Real", x="Real")
def atanh_scalar_backward() -> str:
    return """
    return op::quotient(grad, (Real(1.0) - x) * (Real(1.0) + x));"""


@elementwise("Real", x="Real")
def cos_scalar() -> str:
    return """
    return op::cos(x);"""


@elementwise("Real", grad="Real", x="Real")
def cos_scalar_backward() -> str:
    return """
    return -grad * op::sin(x);"""


@elementwise("Real", x="Real")
def cosh_scalar() -> str:
    return """
    return op::cosh(x);"""


@elementwise("Real", grad="Real", x="Real")
def cosh_scalar_backward() -> str:
    return """
    return grad * op::sinh(x);"""


@elementwise("Real", x="Real")
def deg2rad_scalar() -> str:
    return """
    return x * Real(0.017453292519943295);"""


@elementwise("Real", grad="Real")
def deg2rad_scalar_backward() -> str:
    return """
    return op::quotient(Real(3.141592653589793) * grad, Real(180.0));"""


@elementwise("Real", x="Real")
def rad2deg_scalar() -> str:
    return """
    return x * Real(57.29577951308232);"""


@elementwise("Real", grad="Real")
def rad2deg_scalar_backward() -> str:
    return """
    return op::quotient(Real(180.0) * grad, Real(3.141592653589793));"""


@elementwise("Real", x="Real")
def sin_scalar() -> str:
    return """
    return op::sin(x);"""


@elementwise("Real", grad="Real", x="Real")
def sin_scalar_backward() -> str:
    return """
    return grad * op::cos(x);"""


@elementwise("Real", x="Real")
def sinc_scalar() -> str:
    return """
    auto angle = Real(3.141592653589793) * x;
    auto squared = angle * angle;
    auto series = Real(1.0) - squared * (Real(0.16666666666666666) - squared * (Real(0.008333333333333333) - squared * (Real(0.0001984126984126984) - squared * Real(2.7557319223985893e-06))));
    return op::where(op::abs(angle) < Real(0.1), series, op::sin(angle) / angle);"""


@elementwise("Real", grad="Real", x="Real")
def sinc_scalar_backward() -> str:
    return """
    auto angle = Real(3.141592653589793) * x;
    auto squared_slope = Real(6.283185307179586) * angle;
    auto squared = angle * angle;
    auto difference = Real(0.0001984126984126984) - squared * Real(2.7557319223985893e-06);
    auto difference_2 = Real(0.008333333333333333) - squared * difference;
    auto product = (squared_slope * difference_2 - (squared_slope * difference - op::quotient(squared_slope * squared, Real(362880.0))) * squared) * squared;
    auto series_slope = -(squared_slope * (Real(0.16666666666666666) - squared * difference_2) - product);
    auto ratio_slope = op::quotient(Real(3.141592653589793) * op::cos(angle), angle) - op::quotient(op::quotient(Real(3.141592653589793) * op::sin(angle), angle), angle);
    return grad * op::where(op::abs(angle) < Real(0.1), series_slope, ratio_slope);"""


@elementwise("Real", x="Real")
def sinh_scalar() -> str:
    return """
    return op::sinh(x);"""


@elementwise("Real", grad="Real", x="Real")
def sinh_scalar_backward() -> str:
    return """
    return grad * op::cosh(x);"""


@elementwise("Real", x="Real")
def tan_scalar() -> str:
    return """
    return op::tan(x);"""


@elementwise("Real", grad="Real", out="Real")
def tan_scalar_backward() -> str:
    return """
    return grad * (Real(1.0) + out * out);"""


@elementwise("Real", x="Real")
def tanh_scalar() -> str:
    return """
    return op::tanh(x);"""


@elementwise("Real", grad="Real", x="Real")
def tanh_scalar_backward() -> str:
    return """
    auto decay = op::exp(Real(2.0) * op::where(x < Real(0.0), x, -x));
    auto total = Real(1.0) + decay;
    return grad * op::quotient(Real(4.0) * decay, total * total);"""


class TrigonometricKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def acos(self, x: DeviceArray) -> DeviceArray:
        return acos_scalar(x)

    def acos__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [acos_scalar_backward(grad, x)]

    def acosh(self, x: DeviceArray) -> DeviceArray:
        return acosh_scalar(x)

    def acosh__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [acosh_scalar_backward(grad, x)]

    def asin(self, x: DeviceArray) -> DeviceArray:
        return asin_scalar(x)

    def asin__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [asin_scalar_backward(grad, x)]

    def asinh(self, x: DeviceArray) -> DeviceArray:
        return asinh_scalar(x)

    def asinh__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [asinh_scalar_backward(grad, x)]

    def atan(self, x: DeviceArray) -> DeviceArray:
        return atan_scalar(x)

    def atan__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [atan_scalar_backward(grad, x)]

    def atan2(self, y: DeviceArray, x: DeviceArray) -> DeviceArray:
        return atan2_scalar(y, x)

    def atan2__backward(
        self, wanted: Wanted, grad: DeviceArray, y: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return atan2__row_backward.gradients(grad.shape, wanted, grad, y, x)

    def atanh(self, x: DeviceArray) -> DeviceArray:
        return atanh_scalar(x)

    def atanh__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [atanh_scalar_backward(grad, x)]

    def cos(self, x: DeviceArray) -> DeviceArray:
        return cos_scalar(x)

    def cos__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [cos_scalar_backward(grad, x)]

    def cosh(self, x: DeviceArray) -> DeviceArray:
        return cosh_scalar(x)

    def cosh__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [cosh_scalar_backward(grad, x)]

    def deg2rad(self, x: DeviceArray) -> DeviceArray:
        return deg2rad_scalar(x)

    def deg2rad__backward(self, wanted: Wanted, grad: DeviceArray) -> Gradients[DeviceArray]:
        return [deg2rad_scalar_backward(grad)]

    def rad2deg(self, x: DeviceArray) -> DeviceArray:
        return rad2deg_scalar(x)

    def rad2deg__backward(self, wanted: Wanted, grad: DeviceArray) -> Gradients[DeviceArray]:
        return [rad2deg_scalar_backward(grad)]

    def sin(self, x: DeviceArray) -> DeviceArray:
        return sin_scalar(x)

    def sin__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [sin_scalar_backward(grad, x)]

    def sinc(self, x: DeviceArray) -> DeviceArray:
        return sinc_scalar(x)

    def sinc__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [sinc_scalar_backward(grad, x)]

    def sinh(self, x: DeviceArray) -> DeviceArray:
        return sinh_scalar(x)

    def sinh__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [sinh_scalar_backward(grad, x)]

    def tan(self, x: DeviceArray) -> DeviceArray:
        return tan_scalar(x)

    def tan__backward(
        self, wanted: Wanted, grad: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [tan_scalar_backward(grad, out)]

    def tanh(self, x: DeviceArray) -> DeviceArray:
        return tanh_scalar(x)

    def tanh__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [tanh_scalar_backward(grad, x)]
