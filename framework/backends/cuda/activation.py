"""The cuda kernels for the activation ops."""

from __future__ import annotations

from typing import Literal

from framework.backends.cuda.kernels import rows
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import convert
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.rows import row_kernel
from framework.backends.rows import Gradients, Kept, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Shape, kind_of
from framework.trait.kinds import Float


@elementwise("Real", x="Real", alpha="Real")
def celu_scalar() -> str:
    return """
    return op::where(x > Real(0.0), x, alpha * op::expm1(x / alpha));"""


@elementwise("Real", grad="Real", x="Real", alpha="Real")
def celu_scalar_backward() -> str:
    return """
    return op::where(x > Real(0.0), grad, grad * op::exp(x / alpha));"""


@elementwise("Real", x="Real", alpha="Real")
def elu_scalar() -> str:
    return """
    return op::where(x > Real(0.0), x, alpha * op::expm1(x));"""


@elementwise("Real", grad="Real", x="Real", alpha="Real")
def elu_scalar_backward() -> str:
    return """
    return op::where(x > Real(0.0), grad, alpha * grad * op::exp(x));"""


@elementwise("Real", x="Real")
def gelu_scalar() -> str:
    return """
    return Real(0.5) * x * op::erfc(x * Real(-0.7071067811865476));"""


@elementwise("Real", x="Real")
def gelu_scalar_tanh() -> str:
    return """
    auto inner = Real(1.5957691216057308) * (x + Real(0.044715) * x * x * x);
    return x / (Real(1.0) + op::exp(-inner));"""


@elementwise("Real", grad="Real", x="Real")
def gelu_scalar_backward() -> str:
    return """
    auto near = op::minimum(op::maximum(x, Real(-40.0)), Real(40.0));
    auto inner = Real(1.5957691216057308) * (near + Real(0.044715) * near * near * near);
    auto is_below = inner < Real(0.0);
    auto decay = op::exp(op::where(is_below, inner, -inner));
    auto gate = op::quotient(Real(1.0), Real(1.0) + decay);
    auto product = decay * gate;
    auto density = product * gate * Real(1.5957691216057308) * (Real(1.0) + Real(0.134145) * near * near);
    return grad * (op::where(is_below, product, gate) + near * density);"""


@elementwise("Real", grad="Real", x="Real")
def gelu_scalar_backward_none() -> str:
    return """
    auto near = op::minimum(op::maximum(x, Real(-40.0)), Real(40.0));
    auto product = near * op::exp(Real(-0.5) * near * near) * Real(0.3989422804014327);
    return grad * (Real(0.5) * op::erfc(x * Real(-0.7071067811865476)) + product);"""


@elementwise("Real", x="Real", lambd="Real")
def hardshrink_scalar() -> str:
    return """
    return op::where(op::abs(x) <= lambd, Real(0.0), x);"""


@elementwise("Real", grad="Real", x="Real", lambd="Real")
def hardshrink_scalar_backward() -> str:
    return """
    return op::where(op::abs(x) <= lambd, Real(0.0), grad);"""


@elementwise("Real", x="Real")
def hardsigmoid_scalar() -> str:
    return """
    return op::minimum(op::maximum(x + Real(3.0), Real(0.0)), Real(6.0)) / Real(6.0);"""


@elementwise("Real", grad="Real", x="Real")
def hardsigmoid_scalar_backward() -> str:
    return """
    return op::where(op::bit_and(x > Real(-3.0), x < Real(3.0)), op::quotient(grad, Real(6.0)), Real(0.0));"""


@elementwise("Real", x="Real")
def hardswish_scalar() -> str:
    return """
    return x * (op::minimum(op::maximum(x + Real(3.0), Real(0.0)), Real(6.0)) / Real(6.0));"""


@elementwise("Real", grad="Real", x="Real")
def hardswish_scalar_backward() -> str:
    return """
    auto chosen = op::where(x < Real(3.0), grad * (op::quotient(x, Real(3.0)) + Real(0.5)), grad);
    return op::where(x <= Real(-3.0), Real(0.0), chosen);"""


@elementwise("Real", x="Real", min_val="Real", max_val="Real")
def hardtanh_scalar() -> str:
    return """
    return op::minimum(op::maximum(x, min_val), max_val);"""


@elementwise("Real", grad="Real", x="Real", min_val="Real", max_val="Real")
def hardtanh_scalar_backward() -> str:
    return """
    return op::where(op::bit_or(x <= min_val, x >= max_val), Real(0.0), grad);"""


@elementwise("Real", x="Real", negative_slope="Real")
def leaky_relu_scalar() -> str:
    return """
    return op::where(x > Real(0.0), x, x * negative_slope);"""


@elementwise("Real", grad="Real", x="Real", negative_slope="Real")
def leaky_relu_scalar_backward() -> str:
    return """
    return op::where(x > Real(0.0), grad, grad * negative_slope);"""


@elementwise("Real", x="Real")
def logsigmoid_scalar() -> str:
    return """
    return op::minimum(x, Real(0.0)) - op::log1p(op::exp(-op::abs(x)));"""


@elementwise("Real", grad="Real", x="Real")
def logsigmoid_scalar_backward() -> str:
    return """
    return grad * op::quotient(Real(1.0), Real(1.0) + op::exp(x));"""


@elementwise("Real", x="Real")
def mish_scalar() -> str:
    return """
    auto chosen = op::where(x > Real(20.0), x, op::maximum(x, Real(0.0)) + op::log1p(op::exp(-op::abs(x))));
    return x * op::tanh(chosen);"""


@elementwise("Real", grad="Real", x="Real")
def mish_scalar_backward() -> str:
    return """
    auto is_above = x > Real(20.0);
    auto softplus_x = op::where(is_above, x, op::maximum(x, Real(0.0)) + op::log1p(op::exp(-op::abs(x))));
    auto product = Real(4.0) * op::where(is_above, Real(1.0), op::quotient(Real(1.0), Real(1.0) + op::exp(-x)));
    auto decay = op::exp(Real(2.0) * op::where(softplus_x < Real(0.0), softplus_x, -softplus_x));
    auto product_2 = product * decay;
    auto total = Real(1.0) + decay;
    return grad * (op::tanh(softplus_x) + op::quotient(product_2, total * total) * x);"""


@elementwise("Integer", x="Integer")
def relu_scalar() -> str:
    return """
    return op::maximum(x, Integer(0));"""


@elementwise("Real", x="Real")
def relu_scalar_float() -> str:
    return """
    return op::maximum(x, Real(0.0));"""


@elementwise("Real", grad="Real", out="Real")
def relu_scalar_backward() -> str:
    return """
    return op::where(out <= Real(0.0), Real(0.0), grad);"""


@elementwise("Real", x="Real")
def relu6_scalar() -> str:
    return """
    return op::minimum(op::maximum(x, Real(0.0)), Real(6.0));"""


@elementwise("Real", grad="Real", x="Real")
def relu6_scalar_backward() -> str:
    return """
    return op::where(op::bit_or(x <= Real(0.0), x >= Real(6.0)), Real(0.0), grad);"""


@elementwise("Real", x="Real")
def selu_scalar() -> str:
    return """
    return Real(1.0507009873554805) * op::where(x > Real(0.0), x, Real(1.6732632423543772) * op::expm1(x));"""


@elementwise("Real", grad="Real", x="Real")
def selu_scalar_backward() -> str:
    return """
    return Real(1.0507009873554805) * grad * op::where(x > Real(0.0), Real(1.0), Real(1.6732632423543772) * op::exp(x));"""


@elementwise("Real", x="Real")
def sigmoid_scalar() -> str:
    return """
    return Real(1.0) / (Real(1.0) + op::exp(-x));"""


@elementwise("Real", grad="Real", x="Real")
def sigmoid_scalar_backward() -> str:
    return """
    auto decay = op::exp(op::where(x < Real(0.0), x, -x));
    auto total = Real(1.0) + decay;
    return grad * op::quotient(decay, total * total);"""


@elementwise("Real", x="Real")
def silu_scalar() -> str:
    return """
    return x / (Real(1.0) + op::exp(-x));"""


@elementwise("Real", grad="Real", x="Real")
def silu_scalar_backward() -> str:
    return """
    auto gate = op::quotient(Real(1.0), Real(1.0) + op::exp(-x));
    return grad * gate * (Real(1.0) + x * (Real(1.0) - gate));"""


@row_kernel
def softmin__row(
    x: Row[float],
    result: Out[float],
    saved_negated_max: Saved[float],
    saved_powers_sum: Saved[float],
    kept_powers: Kept,
) -> str:
    return """
    Real negated_max = -op::inf();
    row.each([&](auto i) {
        auto negated = -x[i];
        negated_max = op::maximum(negated_max, negated);
    });
    negated_max = row.max(negated_max);
    Real powers_sum = 0;
    row.each([&](auto i) {
        auto negated = -x[i];
        auto powers = op::exp(negated - negated_max);
        kept_powers.set(i, powers);
        powers_sum += powers;
    });
    powers_sum = row.sum(powers_sum);
    row.each([&](auto i) {
        auto powers = kept_powers[i];
        result.set(i, powers / powers_sum);
    });
    saved_negated_max.set(negated_max);
    saved_powers_sum.set(powers_sum);
    """


@row_kernel
def softmin__row_backward(
    grad: Row[float],
    x: Row[float],
    negated_max: float,
    powers_sum: float,
    x_grad: Out[float],
    kept_softmax: Kept,
) -> str:
    return """
    Real times_sum = 0;
    row.each([&](auto i) {
        auto softmax = op::exp(-x[i] - negated_max) / powers_sum;
        auto is_equal = softmax == Real(0.0);
        auto chosen = op::where(op::bit_and(is_equal, op::bit_not(op::abs(grad[i]) < Real(op::inf()))), Real(0.0), grad[i]);
        auto is_not = op::bit_not(op::abs(softmax) < Real(op::inf()));
        kept_softmax.set(i, softmax);
        times_sum += chosen * op::where(op::bit_and(grad[i] == Real(0.0), is_not), Real(0.0), softmax);
    });
    times_sum = row.sum(times_sum);
    row.each([&](auto i) {
        auto softmax = kept_softmax[i];
        auto difference = grad[i] - times_sum;
        auto is_not = op::bit_not(op::abs(softmax) < Real(op::inf()));
        auto is_equal = softmax == Real(0.0);
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(difference) < Real(op::inf()))), Real(0.0), difference);
        x_grad.set(i, -(op::where(op::bit_and(difference == Real(0.0), is_not), Real(0.0), softmax) * selected));
    });
    """


@elementwise("Real", x="Real", beta="Real", threshold="Real")
def softplus_scalar() -> str:
    return """
    auto scaled = x * beta;
    auto ratio = (op::maximum(scaled, Real(0.0)) + op::log1p(op::exp(-op::abs(scaled)))) / beta;
    return op::where(scaled > threshold, x, ratio);"""


@elementwise("Real", grad="Real", x="Real", beta="Real", threshold="Real")
def softplus_scalar_backward() -> str:
    return """
    auto scaled = x * beta;
    return op::where(scaled > threshold, grad, grad * op::quotient(Real(1.0), Real(1.0) + op::exp(-scaled)));"""


@elementwise("Real", x="Real", lambd="Real")
def softshrink_scalar() -> str:
    return """
    return op::where(op::abs(x) <= lambd, Real(0.0), x - op::copysign(lambd, x));"""


@elementwise("Real", grad="Real", x="Real", lambd="Real")
def softshrink_scalar_backward() -> str:
    return """
    return op::where(op::abs(x) <= lambd, Real(0.0), grad);"""


@elementwise("Real", x="Real")
def softsign_scalar() -> str:
    return """
    return x / (Real(1.0) + op::abs(x));"""


@elementwise("Real", grad="Real", x="Real")
def softsign_scalar_backward() -> str:
    return """
    auto total = Real(1.0) + op::abs(x);
    return op::quotient(grad, total * total);"""


@elementwise("Real", x="Real")
def tanhshrink_scalar() -> str:
    return """
    auto z = x * x;
    auto top = Real(11486475.0) + z * (Real(810810.0) + z * (Real(12870.0) + z * Real(44.0)));
    auto bottom = Real(34459425.0) + z * (Real(16216200.0) + z * (Real(945945.0) + z * (Real(13860.0) + z * Real(45.0))));
    return op::where(op::abs(x) < Real(0.5), x * z * top / bottom, x - op::tanh(x));"""


@elementwise("Real", grad="Real", x="Real")
def tanhshrink_scalar_backward() -> str:
    return """
    auto tanh_x = op::tanh(x);
    return grad * (tanh_x * tanh_x);"""


@elementwise("Real", x="Real", threshold="Real", value="Real")
def threshold_scalar() -> str:
    return """
    return op::where(x <= threshold, value, x);"""


@elementwise("Real", grad="Real", x="Real", threshold="Real")
def threshold_scalar_backward() -> str:
    return """
    return op::where(x <= threshold, Real(0.0), grad);"""


class ActivationKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _log_softmax_backward(
        self, slope: DeviceArray, result: DeviceArray, dim: int
    ) -> DeviceArray | None:
        return rows.along("softmax_backward", True, dim, slope, result)

    def _softmax_backward(
        self, slope: DeviceArray, result: DeviceArray, dim: int
    ) -> DeviceArray | None:
        return rows.along("softmax_backward", False, dim, slope, result)

    def celu(self, x: DeviceArray, alpha: float) -> DeviceArray:
        return celu_scalar(x, alpha)

    def celu__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, alpha: float
    ) -> Gradients[DeviceArray]:
        return [celu_scalar_backward(grad, x, alpha)]

    def elu(self, x: DeviceArray, alpha: float) -> DeviceArray:
        return elu_scalar(x, alpha)

    def elu__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, alpha: float
    ) -> Gradients[DeviceArray]:
        return [elu_scalar_backward(grad, x, alpha)]

    def gelu(self, x: DeviceArray, approximate: Literal["none", "tanh"]) -> DeviceArray:
        if approximate == "tanh":
            return gelu_scalar_tanh(x)
        return gelu_scalar(x)

    def gelu__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        x: DeviceArray,
        approximate: Literal["none", "tanh"],
    ) -> Gradients[DeviceArray]:
        if approximate == "none":
            return [gelu_scalar_backward_none(grad, x)]
        return [gelu_scalar_backward(grad, x)]

    def hardshrink(self, x: DeviceArray, lambd: float) -> DeviceArray:
        return hardshrink_scalar(x, lambd)

    def hardshrink__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, lambd: float
    ) -> Gradients[DeviceArray]:
        return [hardshrink_scalar_backward(grad, x, lambd)]

    def hardsigmoid(self, x: DeviceArray) -> DeviceArray:
        return hardsigmoid_scalar(x)

    def hardsigmoid__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [hardsigmoid_scalar_backward(grad, x)]

    def hardswish(self, x: DeviceArray) -> DeviceArray:
        return hardswish_scalar(x)

    def hardswish__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [hardswish_scalar_backward(grad, x)]

    def hardtanh(self, x: DeviceArray, min_val: float, max_val: float) -> DeviceArray:
        return hardtanh_scalar(x, min_val, max_val)

    def hardtanh__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, min_val: float, max_val: float
    ) -> Gradients[DeviceArray]:
        return [hardtanh_scalar_backward(grad, x, min_val, max_val)]

    def leaky_relu(self, x: DeviceArray, negative_slope: float) -> DeviceArray:
        return leaky_relu_scalar(x, negative_slope)

    def leaky_relu__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, negative_slope: float
    ) -> Gradients[DeviceArray]:
        return [leaky_relu_scalar_backward(grad, x, negative_slope)]

    def log_softmax(self, x: DeviceArray, dim: int, dtype: DType) -> DeviceArray | None:
        return rows.along("softmax", True, dim, convert(x, dtype))

    def logsigmoid(self, x: DeviceArray) -> DeviceArray:
        return logsigmoid_scalar(x)

    def logsigmoid__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [logsigmoid_scalar_backward(grad, x)]

    def mish(self, x: DeviceArray) -> DeviceArray:
        return mish_scalar(x)

    def mish__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [mish_scalar_backward(grad, x)]

    def relu(self, x: DeviceArray) -> DeviceArray:
        if kind_of(x.dtype) is Float:
            return relu_scalar_float(x)
        return relu_scalar(x)

    def relu__backward(
        self, wanted: Wanted, grad: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [relu_scalar_backward(grad, out)]

    def relu6(self, x: DeviceArray) -> DeviceArray:
        return relu6_scalar(x)

    def relu6__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [relu6_scalar_backward(grad, x)]

    def selu(self, x: DeviceArray) -> DeviceArray:
        return selu_scalar(x)

    def selu__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [selu_scalar_backward(grad, x)]

    def sigmoid(self, x: DeviceArray) -> DeviceArray:
        return sigmoid_scalar(x)

    def sigmoid__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [sigmoid_scalar_backward(grad, x)]

    def silu(self, x: DeviceArray) -> DeviceArray:
        return silu_scalar(x)

    def silu__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [silu_scalar_backward(grad, x)]

    def softmax(self, x: DeviceArray, dim: int, dtype: DType) -> DeviceArray | None:
        return rows.along("softmax", False, dim, convert(x, dtype))

    def softmin__forward(
        self, shape: Shape, x: DeviceArray, dim: int, dtype: DType
    ) -> Results[DeviceArray]:
        return softmin__row.results(shape, x)

    def softmin__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[DeviceArray],
        saved: list[DeviceArray],
        x: DeviceArray,
        dim: int,
        dtype: DType,
    ) -> Gradients[DeviceArray]:
        return softmin__row_backward.gradients(shape, wanted, grads[0], x, saved[0], saved[1])

    def softplus(self, x: DeviceArray, beta: float, threshold: float) -> DeviceArray:
        return softplus_scalar(x, beta, threshold)

    def softplus__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, beta: float, threshold: float
    ) -> Gradients[DeviceArray]:
        return [softplus_scalar_backward(grad, x, beta, threshold)]

    def softshrink(self, x: DeviceArray, lambd: float) -> DeviceArray:
        return softshrink_scalar(x, lambd)

    def softshrink__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, lambd: float
    ) -> Gradients[DeviceArray]:
        return [softshrink_scalar_backward(grad, x, lambd)]

    def softsign(self, x: DeviceArray) -> DeviceArray:
        return softsign_scalar(x)

    def softsign__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [softsign_scalar_backward(grad, x)]

    def tanhshrink(self, x: DeviceArray) -> DeviceArray:
        return tanhshrink_scalar(x)

    def tanhshrink__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray
    ) -> Gradients[DeviceArray]:
        return [tanhshrink_scalar_backward(grad, x)]

    def threshold(self, x: DeviceArray, threshold: float, value: float) -> DeviceArray:
        return threshold_scalar(x, threshold, value)

    def threshold__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, threshold: float, value: float
    ) -> Gradients[DeviceArray]:
        return [threshold_scalar_backward(grad, x, threshold)]
