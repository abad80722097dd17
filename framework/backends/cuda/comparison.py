"""The cuda kernels for the comparison ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import kind_of
from framework.trait.kinds import Float, Int


@elementwise("bool", x="Number", y="Number")
def eq_scalar() -> str:
    return """
    return x == y;"""


@elementwise("Number", x="Number", y="Number")
def fmax_scalar() -> str:
    return """
    return op::where(op::bit_or(x >= y, y != y), x, y);"""


@pointwise
def fmax__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto either = op::bit_or(x[i] >= y[i], y[i] != y[i]);
        auto chosen = op::where(either, grad[i], Real(0.0));
        auto selected = op::where(either, Real(0.0), grad[i]);
        x_grad.set(i, chosen);
        y_grad.set(i, selected);
    });
    """


@elementwise("Number", x="Number", y="Number")
def fmin_scalar() -> str:
    return """
    return op::where(op::bit_or(x <= y, y != y), x, y);"""


@pointwise
def fmin__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto either = op::bit_or(x[i] <= y[i], y[i] != y[i]);
        auto chosen = op::where(either, grad[i], Real(0.0));
        auto selected = op::where(either, Real(0.0), grad[i]);
        x_grad.set(i, chosen);
        y_grad.set(i, selected);
    });
    """


@elementwise("bool", x="Number", y="Number")
def ge_scalar() -> str:
    return """
    return x >= y;"""


@elementwise("bool", x="Number", y="Number")
def gt_scalar() -> str:
    return """
    return x > y;"""


@elementwise("Integer", x="Integer", values="Integer")
def heaviside_scalar() -> str:
    return """
    return op::where(x == Integer(0), values, op::where(x > Integer(0), Integer(1), Integer(0)));"""


@elementwise("Real", x="Real", values="Real")
def heaviside_scalar_float() -> str:
    return """
    return op::where(x == Real(0.0), values, op::where(x > Real(0.0), Real(1.0), Real(0.0)));"""


@elementwise("bool", x="Real", y="Real", atol="Real", rtol="Real")
def isclose_scalar() -> str:
    return """
    auto gap = op::abs(x - y);
    auto both = op::bit_and(op::abs(gap) < Real(op::inf()), gap <= atol + rtol * op::abs(y));
    return op::bit_or(x == y, both);"""


@elementwise("bool", x="Real", y="Real", atol="Real", rtol="Real")
def isclose_scalar_equal_nan() -> str:
    return """
    auto gap = op::abs(x - y);
    auto both = op::bit_and(op::abs(gap) < Real(op::inf()), gap <= atol + rtol * op::abs(y));
    auto close = op::bit_or(x == y, both);
    return op::bit_or(close, op::bit_and(x != x, y != y));"""


@elementwise("bool", x="bool")
def isfinite_scalar() -> str:
    return """
    return true;"""


@elementwise("bool", x="Integer")
def isfinite_scalar_int() -> str:
    return """
    return true;"""


@elementwise("bool", x="Real")
def isfinite_scalar_float() -> str:
    return """
    return op::abs(x) < Real(op::inf());"""


@elementwise("bool", x="bool")
def isinf_scalar() -> str:
    return """
    return false;"""


@elementwise("bool", x="Integer")
def isinf_scalar_int() -> str:
    return """
    return false;"""


@elementwise("bool", x="Real")
def isinf_scalar_float() -> str:
    return """
    return op::abs(x) == Real(op::inf());"""


@elementwise("bool", x="Number")
def isnan_scalar() -> str:
    return """
    return x != x;"""


@elementwise("bool", x="Number", y="Number")
def le_scalar() -> str:
    return """
    return x <= y;"""


@elementwise("bool", x="Number", y="Number")
def lt_scalar() -> str:
    return """
    return x < y;"""


@elementwise("bool", x="Number", y="Number")
def ne_scalar() -> str:
    return """
    return x != y;"""


@elementwise("bool", x="Integer")
def signbit_scalar() -> str:
    return """
    return op::copysign(Real(1.0), Real(x)) < Real(0.0);"""


@elementwise("bool", x="Real")
def signbit_scalar_float() -> str:
    return """
    return op::copysign(Real(1.0), x) < Real(0.0);"""


class ComparisonKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def eq(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return eq_scalar(x, y)

    def fmax(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return fmax_scalar(x, y)

    def fmax__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return fmax__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def fmin(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return fmin_scalar(x, y)

    def fmin__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return fmin__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def ge(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return ge_scalar(x, y)

    def gt(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return gt_scalar(x, y)

    def heaviside(self, x: DeviceArray, values: DeviceArray) -> DeviceArray:
        if kind_of(x.dtype) is Float:
            return heaviside_scalar_float(x, values)
        return heaviside_scalar(x, values)

    def isclose(
        self, x: DeviceArray, y: DeviceArray, rtol: float, atol: float, equal_nan: bool
    ) -> DeviceArray:
        if equal_nan:
            return isclose_scalar_equal_nan(x, y, atol, rtol)
        return isclose_scalar(x, y, atol, rtol)

    def isfinite(self, x: DeviceArray) -> DeviceArray:
        if kind_of(x.dtype) is Float:
            return isfinite_scalar_float(x)
        if kind_of(x.dtype) is Int:
            return isfinite_scalar_int(x)
        return isfinite_scalar(x)

    def isinf(self, x: DeviceArray) -> DeviceArray:
        if kind_of(x.dtype) is Float:
            return isinf_scalar_float(x)
        if kind_of(x.dtype) is Int:
            return isinf_scalar_int(x)
        return isinf_scalar(x)

    def isnan(self, x: DeviceArray) -> DeviceArray:
        return isnan_scalar(x)

    def le(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return le_scalar(x, y)

    def lt(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return lt_scalar(x, y)

    def ne(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return ne_scalar(x, y)

    def signbit(self, x: DeviceArray) -> DeviceArray:
        if kind_of(x.dtype) is Float:
            return signbit_scalar_float(x)
        return signbit_scalar(x)
