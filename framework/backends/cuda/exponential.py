"""The cuda kernels for the exponential ops."""

from __future__ import annotations

import math

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.trait.backend import Backend


@elementwise("Real", x="Real", level="Real")
def _share_scalar() -> str:
    return """
    auto exp_term = op::exp(op::where(op::bit_and(x == Real(op::inf()), level == Real(op::inf())), Real(0.0), x - level));
    return op::where(x == Real(-op::inf()), Real(0.0), exp_term);"""


@pointwise
def _share__row_backward(
    grad: Row[float], out: Row[float], x_grad: Out[float], level_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto chosen = op::where(op::bit_and(out[i] == Real(0.0), op::bit_not(op::abs(grad[i]) < Real(op::inf()))), Real(0.0), grad[i]);
        auto selected = op::where(op::bit_and(grad[i] == Real(0.0), op::bit_not(op::abs(out[i]) < Real(op::inf()))), Real(0.0), out[i]);
        auto product = chosen * selected;
        auto negated = -product;
        x_grad.set(i, product);
        level_grad.set(i, negated);
    });
    """


@elementwise("Real", x="Real")
def erf_scalar() -> str:
    return """
    return op::erf(x);"""


@elementwise("Real", grad="Real", x="Real")
def erf_scalar_backward() -> str:
    return """
    return grad * Real(1.1283791670955126) * op::exp(-x * x);"""


@elementwise("Real", x="Real")
def erfc_scalar() -> str:
    return """
    return op::erfc(x);"""


@elementwise("Real", grad="Real", x="Real")
def erfc_scalar_backward() -> str:
    return """
    return -grad * Real(1.1283791670955126) * op::exp(-x * x);"""


@elementwise("Real", x="Real")
def exp_scalar() -> str:
    return """
    return op::exp(x);"""


@elementwise("Real", x="Real")
def exp2_scalar() -> str:
    return """
    return op::exp2(x);"""


@elementwise("Real", grad="Real", out="Real")
def exp2_scalar_backward() -> str:
    return """
    return grad * out * Real(0.6931471805599453);"""


@elementwise("Real", x="Real")
def expm1_scalar() -> str:
    return """
    return op::expm1(x);"""


@elementwise("Real", grad="Real", x="Real")
def expm1_scalar_backward() -> str:
    return """
    return grad * op::exp(x);"""


@elementwise("Real", x="Real")
def log_scalar() -> str:
    return """
    return op::log(x);"""


@elementwise("Real", x="Real")
def log10_scalar() -> str:
    return """
    return op::log10(x);"""


@elementwise("Real", grad="Real", x="Real")
def log10_scalar_backward() -> str:
    return """
    return op::quotient(grad, x * Real(2.302585092994046));"""


@elementwise("Real", x="Real")
def log1p_scalar() -> str:
    return """
    return op::log1p(x);"""


@elementwise("Real", grad="Real", x="Real")
def log1p_scalar_backward() -> str:
    return """
    return op::quotient(grad, Real(1.0) + x);"""


@elementwise("Real", x="Real")
def log2_scalar() -> str:
    return """
    return op::log2(x);"""


@elementwise("Real", grad="Real", x="Real")
def log2_scalar_backward() -> str:
    return """
    return op::quotient(grad, x * Real(0.6931471805599453));"""


@elementwise("Real", x="Real", y="Real")
def logaddexp_scalar() -> str:
    return """
    auto gap = op::where(x == y, Real(0.0), op::abs(x - y));
    return op::maximum(x, y) + op::log1p(op::exp(-gap));"""


@pointwise
def logaddexp__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto both = op::bit_and(op::abs(x[i]) == Real(op::inf()), x[i] == y[i]);
        auto gate = op::quotient(Real(1.0), Real(1.0) + op::exp(-op::where(both, Real(0.0), x[i] - y[i])));
        auto product = grad[i] * gate;
        auto ratio = op::quotient(Real(1.0), Real(1.0) + op::exp(-op::where(both, Real(0.0), y[i] - x[i])));
        auto product_2 = grad[i] * ratio;
        x_grad.set(i, product);
        y_grad.set(i, product_2);
    });
    """


@elementwise("Real", x="Real", eps="Real", one_minus_eps="Real")
def logit_scalar() -> str:
    return """
    auto p = op::where(x < eps, eps, op::where(x > one_minus_eps, one_minus_eps, x));
    return op::log(p / (Real(1.0) - p));"""


@elementwise("Real", x="Real")
def logit_scalar_no_eps() -> str:
    return """
    return op::log(x / (Real(1.0) - x));"""


@elementwise("Real", grad="Real", x="Real", eps="Real", one_minus_eps="Real", eps_term="Real")
def logit_scalar_backward() -> str:
    return """
    auto outside = op::bit_or(x < eps, x > one_minus_eps);
    return op::where(outside, eps_term, op::quotient(grad, x * (Real(1.0) - x)));"""


@elementwise("Real", grad="Real", x="Real", eps_term="Real")
def logit_scalar_backward_no_eps() -> str:
    return """
    auto outside = op::bit_or(x < Real(0.0), x > Real(1.0));
    return op::where(outside, eps_term, op::quotient(grad, x * (Real(1.0) - x)));"""


@elementwise("Real", x="Real", y="Real")
def xlogy_scalar() -> str:
    return """
    return op::where(op::bit_and(x == Real(0.0), op::bit_not(y != y)), Real(0.0), x * op::log(y));"""


@pointwise
def xlogy__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto is_equal = x[i] == Real(0.0);
        auto chosen = op::where(op::bit_and(is_equal, y[i] <= Real(0.0)), Real(0.0), grad[i] * op::log(y[i]));
        auto ratio = op::quotient(grad[i] * x[i], op::where(op::bit_and(is_equal, y[i] == Real(0.0)), Real(1.0), y[i]));
        x_grad.set(i, chosen);
        y_grad.set(i, ratio);
    });
    """


class ExponentialKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _share(self, x: DeviceArray, level: DeviceArray) -> DeviceArray:
        return _share_scalar(x, level)

    def _share__backward(
        self, wanted: Wanted, grad: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return _share__row_backward.gradients(grad.shape, wanted, grad, out)

    def erf(self, x: DeviceArray) -> DeviceArray:
        return erf_scalar(x)

    def erf__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [erf_scalar_backward(grad, x)]

    def erfc(self, x: DeviceArray) -> DeviceArray:
        return erfc_scalar(x)

    def erfc__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [erfc_scalar_backward(grad, x)]

    def exp(self, x: DeviceArray) -> DeviceArray:
        return exp_scalar(x)

    def exp2(self, x: DeviceArray) -> DeviceArray:
        return exp2_scalar(x)

    def exp2__backward(
        self, wanted: Wanted, grad: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [exp2_scalar_backward(grad, out)]

    def expm1(self, x: DeviceArray) -> DeviceArray:
        return expm1_scalar(x)

    def expm1__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [expm1_scalar_backward(grad, x)]

    def log(self, x: DeviceArray) -> DeviceArray:
        return log_scalar(x)

    def log10(self, x: DeviceArray) -> DeviceArray:
        return log10_scalar(x)

    def log10__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [log10_scalar_backward(grad, x)]

    def log1p(self, x: DeviceArray) -> DeviceArray:
        return log1p_scalar(x)

    def log1p__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [log1p_scalar_backward(grad, x)]

    def log2(self, x: DeviceArray) -> DeviceArray:
        return log2_scalar(x)

    def log2__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [log2_scalar_backward(grad, x)]

    def logaddexp(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return logaddexp_scalar(x, y)

    def logaddexp__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return logaddexp__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def logit(self, x: DeviceArray, eps: float | None) -> DeviceArray:
        if eps is None:
            return logit_scalar_no_eps(x)
        return logit_scalar(x, eps, 1 - eps)

    def logit__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, eps: float | None
    ) -> Gradients[DeviceArray]:
        if eps is None:
            return [logit_scalar_backward_no_eps(grad, x, math.nan if eps is None else 0.0)]
        return [logit_scalar_backward(grad, x, eps, 1 - eps, math.nan if eps is None else 0.0)]

    def xlogy(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return xlogy_scalar(x, y)

    def xlogy__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return xlogy__row_backward.gradients(grad.shape, wanted, grad, x, y)
