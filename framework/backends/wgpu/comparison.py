"""The wgpu kernels for the comparison ops."""

from __future__ import annotations

from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.rows import pointwise
from framework.trait.backend import Backend
from framework.trait.dtypes import kind_of
from framework.trait.kinds import Float, Int


@elementwise("bool", x="Number", y="Number")
def eq_scalar() -> str:
    return """
    return eq<Number>(x, y);"""


@elementwise("Number", x="Number", y="Number")
def fmax_scalar() -> str:
    return """
    return select(y, x, bitwise_or<bool>(ge<Number>(x, y), ne<Number>(y, y)));"""


@pointwise
def fmax__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let either = bitwise_or<bool>(ge<Real>(load_x(i), load_y(i)), ne<Real>(load_y(i), load_y(i)));
        let chosen = select(Real(0.0), load_grad(i), either);
        let selected = select(load_grad(i), Real(0.0), either);
        store_x_grad(i, chosen);
        store_y_grad(i, selected);
    }
    """


@elementwise("Number", x="Number", y="Number")
def fmin_scalar() -> str:
    return """
    return select(y, x, bitwise_or<bool>(le<Number>(x, y), ne<Number>(y, y)));"""


@pointwise
def fmin__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let either = bitwise_or<bool>(le<Real>(load_x(i), load_y(i)), ne<Real>(load_y(i), load_y(i)));
        let chosen = select(Real(0.0), load_grad(i), either);
        let selected = select(load_grad(i), Real(0.0), either);
        store_x_grad(i, chosen);
        store_y_grad(i, selected);
    }
    """


@elementwise("bool", x="Number", y="Number")
def ge_scalar() -> str:
    return """
    return ge<Number>(x, y);"""


@elementwise("bool", x="Number", y="Number")
def gt_scalar() -> str:
    return """
    return gt<Number>(x, y);"""


@elementwise("Integer", x="Integer", values="Integer")
def heaviside_scalar() -> str:
    return """
    return select(select(Integer(0), Integer(1), gt<Integer>(x, Integer(0))), values, eq<Integer>(x, Integer(0)));"""


@elementwise("Real", x="Real", values="Real")
def heaviside_scalar_float() -> str:
    return """
    return select(select(Real(0.0), Real(1.0), gt<Real>(x, Real(0.0))), values, eq<Real>(x, Real(0.0)));"""


@elementwise("bool", x="Real", y="Real", atol="Real", rtol="Real")
def isclose_scalar() -> str:
    return """
    let gap = abs<Real>(x - y);
    let both = bitwise_and<bool>(lt<Real>(abs<Real>(gap), Real(inf)), le<Real>(gap, atol + rtol * abs<Real>(y)));
    return bitwise_or<bool>(eq<Real>(x, y), both);"""


@elementwise("bool", x="Real", y="Real", atol="Real", rtol="Real")
def isclose_scalar_equal_nan() -> str:
    return """
    let gap = abs<Real>(x - y);
    let both = bitwise_and<bool>(lt<Real>(abs<Real>(gap), Real(inf)), le<Real>(gap, atol + rtol * abs<Real>(y)));
    let close = bitwise_or<bool>(eq<Real>(x, y), both);
    return bitwise_or<bool>(close, bitwise_and<bool>(ne<Real>(x, x), ne<Real>(y, y)));"""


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
    return lt<Real>(abs<Real>(x), Real(inf));"""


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
    return eq<Real>(abs<Real>(x), Real(inf));"""


@elementwise("bool", x="Number")
def isnan_scalar() -> str:
    return """
    return ne<Number>(x, x);"""


@elementwise("bool", x="Number", y="Number")
def le_scalar() -> str:
    return """
    return le<Number>(x, y);"""


@elementwise("bool", x="Number", y="Number")
def lt_scalar() -> str:
    return """
    return lt<Number>(x, y);"""


@elementwise("bool", x="Number", y="Number")
def ne_scalar() -> str:
    return """
    return ne<Number>(x, y);"""


@elementwise("bool", x="Integer")
def signbit_scalar() -> str:
    return """
    return lt<Real>(copysign<Real>(Real(1.0), cast<Integer, Real>(x)), Real(0.0));"""


@elementwise("bool", x="Real")
def signbit_scalar_float() -> str:
    return """
    return lt<Real>(copysign<Real>(Real(1.0), x), Real(0.0));"""


class ComparisonKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def eq(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return eq_scalar(x, y)

    def fmax(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return fmax_scalar(x, y)

    def fmax__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return fmax__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def fmin(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return fmin_scalar(x, y)

    def fmin__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return fmin__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def ge(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return ge_scalar(x, y)

    def gt(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return gt_scalar(x, y)

    def heaviside(self, x: WgpuArray, values: WgpuArray) -> WgpuArray:
        if kind_of(x.dtype) is Float:
            return heaviside_scalar_float(x, values)
        return heaviside_scalar(x, values)

    def isclose(
        self, x: WgpuArray, y: WgpuArray, rtol: float, atol: float, equal_nan: bool
    ) -> WgpuArray:
        if equal_nan:
            return isclose_scalar_equal_nan(x, y, atol, rtol)
        return isclose_scalar(x, y, atol, rtol)

    def isfinite(self, x: WgpuArray) -> WgpuArray:
        if kind_of(x.dtype) is Float:
            return isfinite_scalar_float(x)
        if kind_of(x.dtype) is Int:
            return isfinite_scalar_int(x)
        return isfinite_scalar(x)

    def isinf(self, x: WgpuArray) -> WgpuArray:
        if kind_of(x.dtype) is Float:
            return isinf_scalar_float(x)
        if kind_of(x.dtype) is Int:
            return isinf_scalar_int(x)
        return isinf_scalar(x)

    def isnan(self, x: WgpuArray) -> WgpuArray:
        return isnan_scalar(x)

    def le(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return le_scalar(x, y)

    def lt(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return lt_scalar(x, y)

    def ne(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return ne_scalar(x, y)

    def signbit(self, x: WgpuArray) -> WgpuArray:
        if kind_of(x.dtype) is Float:
            return signbit_scalar_float(x)
        return signbit_scalar(x)
