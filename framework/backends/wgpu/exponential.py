"""The wgpu kernels for the exponential ops."""

from __future__ import annotations

import math

from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.rows import pointwise
from framework.trait.backend import Backend


@elementwise("Real", x="Real", level="Real")
def _share_scalar() -> str:
    return """
    let exp_term = exp<Real>(select(x - level, Real(0.0), bitwise_and<bool>(eq<Real>(x, Real(inf)), eq<Real>(level, Real(inf)))));
    return select(exp_term, Real(0.0), eq<Real>(x, Real(-inf)));"""


@pointwise
def _share__row_backward(
    grad: Row[float], out: Row[float], x_grad: Out[float], level_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(load_grad(i), Real(0.0), bitwise_and<bool>(eq<Real>(load_out(i), Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(load_grad(i)), Real(inf)))));
        let selected = select(load_out(i), Real(0.0), bitwise_and<bool>(eq<Real>(load_grad(i), Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(load_out(i)), Real(inf)))));
        let product = chosen * selected;
        let negated = neg<Real>(product);
        store_x_grad(i, product);
        store_level_grad(i, negated);
    }
    """


@elementwise("Real", x="Real")
def erf_scalar() -> str:
    return """
    return erf<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def erf_scalar_backward() -> str:
    return """
    return fenced(grad * Real(1.1283791670955126)) * exp<Real>(neg<Real>(x) * x);"""


@elementwise("Real", x="Real")
def erfc_scalar() -> str:
    return """
    return erfc<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def erfc_scalar_backward() -> str:
    return """
    return fenced(neg<Real>(grad) * Real(1.1283791670955126)) * exp<Real>(neg<Real>(x) * x);"""


@elementwise("Real", x="Real")
def exp_scalar() -> str:
    return """
    return exp<Real>(x);"""


@elementwise("Real", x="Real")
def exp2_scalar() -> str:
    return """
    return exp2<Real>(x);"""


@elementwise("Real", grad="Real", out="Real")
def exp2_scalar_backward() -> str:
    return """
    return fenced(grad * out) * Real(0.6931471805599453);"""


@elementwise("Real", x="Real")
def expm1_scalar() -> str:
    return """
    return expm1<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def expm1_scalar_backward() -> str:
    return """
    return grad * exp<Real>(x);"""


@elementwise("Real", x="Real")
def log_scalar() -> str:
    return """
    return log<Real>(x);"""


@elementwise("Real", x="Real")
def log10_scalar() -> str:
    return """
    return log10<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def log10_scalar_backward() -> str:
    return """
    return div<Real>(grad, x * Real(2.302585092994046));"""


@elementwise("Real", x="Real")
def log1p_scalar() -> str:
    return """
    return log1p<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def log1p_scalar_backward() -> str:
    return """
    return div<Real>(grad, Real(1.0) + x);"""


@elementwise("Real", x="Real")
def log2_scalar() -> str:
    return """
    return log2<Real>(x);"""


@elementwise("Real", grad="Real", x="Real")
def log2_scalar_backward() -> str:
    return """
    return div<Real>(grad, x * Real(0.6931471805599453));"""


@elementwise("Real", x="Real", y="Real")
def logaddexp_scalar() -> str:
    return """
    let gap = select(abs<Real>(x - y), Real(0.0), eq<Real>(x, y));
    return maximum<Real>(x, y) + log1p<Real>(exp<Real>(neg<Real>(gap)));"""


@pointwise
def logaddexp__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let both = bitwise_and<bool>(eq<Real>(abs<Real>(load_x(i)), Real(inf)), eq<Real>(load_x(i), load_y(i)));
        let gate = fenced(div<Real>(Real(1.0), fenced(Real(1.0) + exp<Real>(neg<Real>(select(load_x(i) - load_y(i), Real(0.0), both))))));
        let product = load_grad(i) * gate;
        let ratio = fenced(div<Real>(Real(1.0), fenced(Real(1.0) + exp<Real>(neg<Real>(select(load_y(i) - load_x(i), Real(0.0), both))))));
        let product_2 = load_grad(i) * ratio;
        store_x_grad(i, product);
        store_y_grad(i, product_2);
    }
    """


@elementwise("Real", x="Real", eps="Real", one_minus_eps="Real")
def logit_scalar() -> str:
    return """
    let p = select(select(x, one_minus_eps, gt<Real>(x, one_minus_eps)), eps, lt<Real>(x, eps));
    return log<Real>(div<Real>(p, Real(1.0) - p));"""


@elementwise("Real", x="Real")
def logit_scalar_no_eps() -> str:
    return """
    return log<Real>(div<Real>(x, Real(1.0) - x));"""


@elementwise("Real", grad="Real", x="Real", eps="Real", one_minus_eps="Real", eps_term="Real")
def logit_scalar_backward() -> str:
    return """
    let outside = bitwise_or<bool>(lt<Real>(x, eps), gt<Real>(x, one_minus_eps));
    return select(div<Real>(grad, x * (Real(1.0) - x)), eps_term, outside);"""


@elementwise("Real", grad="Real", x="Real", eps_term="Real")
def logit_scalar_backward_no_eps() -> str:
    return """
    let outside = bitwise_or<bool>(lt<Real>(x, Real(0.0)), gt<Real>(x, Real(1.0)));
    return select(div<Real>(grad, x * (Real(1.0) - x)), eps_term, outside);"""


@elementwise("Real", x="Real", y="Real")
def xlogy_scalar() -> str:
    return """
    return select(x * log<Real>(y), Real(0.0), bitwise_and<bool>(eq<Real>(x, Real(0.0)), bitwise_not<bool>(ne<Real>(y, y))));"""


@pointwise
def xlogy__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let is_equal = eq<Real>(load_x(i), Real(0.0));
        let chosen = select(load_grad(i) * log<Real>(load_y(i)), Real(0.0), bitwise_and<bool>(is_equal, le<Real>(load_y(i), Real(0.0))));
        let ratio = div<Real>(fenced(load_grad(i) * load_x(i)), select(load_y(i), Real(1.0), bitwise_and<bool>(is_equal, eq<Real>(load_y(i), Real(0.0)))));
        store_x_grad(i, chosen);
        store_y_grad(i, ratio);
    }
    """


class ExponentialKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _share(self, x: WgpuArray, level: WgpuArray) -> WgpuArray:
        return _share_scalar(x, level)

    def _share__backward(
        self, wanted: Wanted, grad: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _share__row_backward.gradients(grad.shape, wanted, grad, out)

    def erf(self, x: WgpuArray) -> WgpuArray:
        return erf_scalar(x)

    def erf__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [erf_scalar_backward(grad, x)]

    def erfc(self, x: WgpuArray) -> WgpuArray:
        return erfc_scalar(x)

    def erfc__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [erfc_scalar_backward(grad, x)]

    def exp(self, x: WgpuArray) -> WgpuArray:
        return exp_scalar(x)

    def exp2(self, x: WgpuArray) -> WgpuArray:
        return exp2_scalar(x)

    def exp2__backward(
        self, wanted: Wanted, grad: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [exp2_scalar_backward(grad, out)]

    def expm1(self, x: WgpuArray) -> WgpuArray:
        return expm1_scalar(x)

    def expm1__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [expm1_scalar_backward(grad, x)]

    def log(self, x: WgpuArray) -> WgpuArray:
        return log_scalar(x)

    def log10(self, x: WgpuArray) -> WgpuArray:
        return log10_scalar(x)

    def log10__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [log10_scalar_backward(grad, x)]

    def log1p(self, x: WgpuArray) -> WgpuArray:
        return log1p_scalar(x)

    def log1p__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [log1p_scalar_backward(grad, x)]

    def log2(self, x: WgpuArray) -> WgpuArray:
        return log2_scalar(x)

    def log2__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [log2_scalar_backward(grad, x)]

    def logaddexp(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return logaddexp_scalar(x, y)

    def logaddexp__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return logaddexp__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def logit(self, x: WgpuArray, eps: float | None) -> WgpuArray:
        if eps is None:
            return logit_scalar_no_eps(x)
        return logit_scalar(x, eps, 1 - eps)

    def logit__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, eps: float | None
    ) -> Gradients[WgpuArray]:
        if eps is None:
            return [logit_scalar_backward_no_eps(grad, x, math.nan if eps is None else 0.0)]
        return [logit_scalar_backward(grad, x, eps, 1 - eps, math.nan if eps is None else 0.0)]

    def xlogy(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return xlogy_scalar(x, y)

    def xlogy__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return xlogy__row_backward.gradients(grad.shape, wanted, grad, x, y)
