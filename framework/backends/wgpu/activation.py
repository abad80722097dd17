"""The wgpu kernels for the activation ops."""

from __future__ import annotations

from typing import Literal

from framework.backends.rows import Gradients, Out, Results, Row, Wanted
from framework.backends.wgpu.kernels import rows
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.copies import convert
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.rows import row_kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Shape, kind_of
from framework.trait.kinds import Float


@elementwise("Real", x="Real", alpha="Real")
def celu_scalar() -> str:
    return """
    return select(alpha * expm1<Real>(div<Real>(x, alpha)), x, gt<Real>(x, Real(0.0)));"""


@elementwise("Real", grad="Real", x="Real", alpha="Real")
def celu_scalar_backward() -> str:
    return """
    return select(grad * exp<Real>(div<Real>(x, alpha)), grad, gt<Real>(x, Real(0.0)));"""


@elementwise("Real", x="Real", alpha="Real")
def elu_scalar() -> str:
    return """
    return select(alpha * expm1<Real>(x), x, gt<Real>(x, Real(0.0)));"""


@elementwise("Real", grad="Real", x="Real", alpha="Real")
def elu_scalar_backward() -> str:
    return """
    return select(fenced(alpha * grad) * exp<Real>(x), grad, gt<Real>(x, Real(0.0)));"""


@elementwise("Real", x="Real")
def gelu_scalar() -> str:
    return """
    return fenced(Real(0.5) * x) * erfc<Real>(x * Real(-0.7071067811865476));"""


@elementwise("Real", x="Real")
def gelu_scalar_tanh() -> str:
    return """
    let inner = Real(1.5957691216057308) * (x + fenced(fenced(Real(0.044715) * x) * x) * x);
    return div<Real>(x, Real(1.0) + exp<Real>(neg<Real>(inner)));"""


@elementwise("Real", grad="Real", x="Real")
def gelu_scalar_backward() -> str:
    return """
    let near = minimum<Real>(maximum<Real>(x, Real(-40.0)), Real(40.0));
    let inner = Real(1.5957691216057308) * (near + fenced(fenced(Real(0.044715) * near) * near) * near);
    let is_below = lt<Real>(inner, Real(0.0));
    let decay = exp<Real>(select(neg<Real>(inner), inner, is_below));
    let gate = div<Real>(Real(1.0), Real(1.0) + decay);
    let product = decay * gate;
    let density = fenced(fenced(fenced(product) * gate) * Real(1.5957691216057308)) * (Real(1.0) + fenced(Real(0.134145) * near) * near);
    return grad * (select(gate, product, is_below) + near * fenced(density));"""


@elementwise("Real", grad="Real", x="Real")
def gelu_scalar_backward_none() -> str:
    return """
    let near = minimum<Real>(maximum<Real>(x, Real(-40.0)), Real(40.0));
    let product = fenced(near * exp<Real>(fenced(Real(-0.5) * near) * near)) * Real(0.3989422804014327);
    return grad * (Real(0.5) * erfc<Real>(x * Real(-0.7071067811865476)) + product);"""


@elementwise("Real", x="Real", lambd="Real")
def hardshrink_scalar() -> str:
    return """
    return select(x, Real(0.0), le<Real>(abs<Real>(x), lambd));"""


@elementwise("Real", grad="Real", x="Real", lambd="Real")
def hardshrink_scalar_backward() -> str:
    return """
    return select(grad, Real(0.0), le<Real>(abs<Real>(x), lambd));"""


@elementwise("Real", x="Real")
def hardsigmoid_scalar() -> str:
    return """
    return div<Real>(minimum<Real>(maximum<Real>(x + Real(3.0), Real(0.0)), Real(6.0)), Real(6.0));"""


@elementwise("Real", grad="Real", x="Real")
def hardsigmoid_scalar_backward() -> str:
    return """
    return select(Real(0.0), div<Real>(grad, Real(6.0)), bitwise_and<bool>(gt<Real>(x, Real(-3.0)), lt<Real>(x, Real(3.0))));"""


@elementwise("Real", x="Real")
def hardswish_scalar() -> str:
    return """
    return x * div<Real>(minimum<Real>(maximum<Real>(x + Real(3.0), Real(0.0)), Real(6.0)), Real(6.0));"""


@elementwise("Real", grad="Real", x="Real")
def hardswish_scalar_backward() -> str:
    return """
    let chosen = select(grad, grad * (div<Real>(x, Real(3.0)) + Real(0.5)), lt<Real>(x, Real(3.0)));
    return select(chosen, Real(0.0), le<Real>(x, Real(-3.0)));"""


@elementwise("Real", x="Real", min_val="Real", max_val="Real")
def hardtanh_scalar() -> str:
    return """
    return minimum<Real>(maximum<Real>(x, min_val), max_val);"""


@elementwise("Real", grad="Real", x="Real", min_val="Real", max_val="Real")
def hardtanh_scalar_backward() -> str:
    return """
    return select(grad, Real(0.0), bitwise_or<bool>(le<Real>(x, min_val), ge<Real>(x, max_val)));"""


@elementwise("Real", x="Real", negative_slope="Real")
def leaky_relu_scalar() -> str:
    return """
    return select(x * negative_slope, x, gt<Real>(x, Real(0.0)));"""


@elementwise("Real", grad="Real", x="Real", negative_slope="Real")
def leaky_relu_scalar_backward() -> str:
    return """
    return select(grad * negative_slope, grad, gt<Real>(x, Real(0.0)));"""


@elementwise("Real", x="Real")
def logsigmoid_scalar() -> str:
    return """
    return minimum<Real>(x, Real(0.0)) - log1p<Real>(exp<Real>(neg<Real>(abs<Real>(x))));"""


@elementwise("Real", grad="Real", x="Real")
def logsigmoid_scalar_backward() -> str:
    return """
    return grad * div<Real>(Real(1.0), Real(1.0) + exp<Real>(x));"""


@elementwise("Real", x="Real")
def mish_scalar() -> str:
    return """
    let chosen = select(maximum<Real>(x, Real(0.0)) + log1p<Real>(exp<Real>(neg<Real>(abs<Real>(x)))), x, gt<Real>(x, Real(20.0)));
    return x * tanh<Real>(chosen);"""


@elementwise("Real", grad="Real", x="Real")
def mish_scalar_backward() -> str:
    return """
    let is_above = gt<Real>(x, Real(20.0));
    let softplus_x = select(maximum<Real>(x, Real(0.0)) + log1p<Real>(exp<Real>(neg<Real>(abs<Real>(x)))), x, is_above);
    let product = Real(4.0) * select(div<Real>(Real(1.0), Real(1.0) + exp<Real>(neg<Real>(x))), Real(1.0), is_above);
    let decay = exp<Real>(Real(2.0) * select(neg<Real>(softplus_x), softplus_x, lt<Real>(softplus_x, Real(0.0))));
    let product_2 = fenced(product) * decay;
    let total = Real(1.0) + decay;
    return grad * (tanh<Real>(softplus_x) + div<Real>(product_2, total * total) * x);"""


@elementwise("Integer", x="Integer")
def relu_scalar() -> str:
    return """
    return maximum<Integer>(x, Integer(0));"""


@elementwise("Real", x="Real")
def relu_scalar_float() -> str:
    return """
    return maximum<Real>(x, Real(0.0));"""


@elementwise("Real", grad="Real", out="Real")
def relu_scalar_backward() -> str:
    return """
    return select(grad, Real(0.0), le<Real>(out, Real(0.0)));"""


@elementwise("Real", x="Real")
def relu6_scalar() -> str:
    return """
    return minimum<Real>(maximum<Real>(x, Real(0.0)), Real(6.0));"""


@elementwise("Real", grad="Real", x="Real")
def relu6_scalar_backward() -> str:
    return """
    return select(grad, Real(0.0), bitwise_or<bool>(le<Real>(x, Real(0.0)), ge<Real>(x, Real(6.0))));"""


@elementwise("Real", x="Real")
def selu_scalar() -> str:
    return """
    return Real(1.0507009873554805) * select(Real(1.6732632423543772) * expm1<Real>(x), x, gt<Real>(x, Real(0.0)));"""


@elementwise("Real", grad="Real", x="Real")
def selu_scalar_backward() -> str:
    return """
    return fenced(Real(1.0507009873554805) * grad) * select(Real(1.6732632423543772) * exp<Real>(x), Real(1.0), gt<Real>(x, Real(0.0)));"""


@elementwise("Real", x="Real")
def sigmoid_scalar() -> str:
    return """
    return div<Real>(Real(1.0), Real(1.0) + exp<Real>(neg<Real>(x)));"""


@elementwise("Real", grad="Real", x="Real")
def sigmoid_scalar_backward() -> str:
    return """
    let decay = exp<Real>(select(neg<Real>(x), x, lt<Real>(x, Real(0.0))));
    let total = Real(1.0) + decay;
    return grad * div<Real>(decay, total * total);"""


@elementwise("Real", x="Real")
def silu_scalar() -> str:
    return """
    return div<Real>(x, Real(1.0) + exp<Real>(neg<Real>(x)));"""


@elementwise("Real", grad="Real", x="Real")
def silu_scalar_backward() -> str:
    return """
    let gate = div<Real>(Real(1.0), Real(1.0) + exp<Real>(neg<Real>(x)));
    return fenced(grad * gate) * (Real(1.0) + x * (Real(1.0) - gate));"""


@row_kernel
def softmin__row(x: Row[float], result: Out[float]) -> str:
    return """
    var negated_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        negated_max__own = maximum<Real>(negated_max__own, negated);
    }
    let negated_max = team_max(team, negated_max__own);
    var powers_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        let powers = exp<Real>(negated - negated_max);
        powers_sum__own = add_term(powers_sum__own, powers);
    }
    let powers_sum = team_sum(team, powers_sum__own.x);
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        let powers = exp<Real>(negated - negated_max);
        store_result(i, div<Real>(powers, powers_sum));
    }
    """


@row_kernel
def softmin__row_backward(grad: Row[float], x: Row[float], x_grad: Out[float]) -> str:
    return """
    var negated_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        negated_max__own = maximum<Real>(negated_max__own, negated);
    }
    let negated_max = team_max(team, negated_max__own);
    var powers_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        let powers = exp<Real>(negated - negated_max);
        powers_sum__own = add_term(powers_sum__own, powers);
    }
    let powers_sum = team_sum(team, powers_sum__own.x);
    var times_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        let powers = exp<Real>(negated - negated_max);
        let softmax = div<Real>(powers, powers_sum);
        let is_equal = eq<Real>(softmax, Real(0.0));
        let chosen = select(load_grad(i), Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(load_grad(i)), Real(inf)))));
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(softmax), Real(inf)));
        times_sum__own = add_term(times_sum__own, chosen * select(softmax, Real(0.0), bitwise_and<bool>(eq<Real>(load_grad(i), Real(0.0)), is_not)));
    }
    let times_sum = team_sum(team, times_sum__own.x);
    for (var i = team.member; i < team.length; i += params.team) {
        let difference = load_grad(i) - times_sum;
        let negated = neg<Real>(load_x(i));
        let powers = exp<Real>(negated - negated_max);
        let softmax = div<Real>(powers, powers_sum);
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(softmax), Real(inf)));
        let is_equal = eq<Real>(softmax, Real(0.0));
        let selected = select(difference, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(difference), Real(inf)))));
        store_x_grad(i, neg<Real>(select(softmax, Real(0.0), bitwise_and<bool>(eq<Real>(difference, Real(0.0)), is_not)) * selected));
    }
    """


@elementwise("Real", x="Real", beta="Real", threshold="Real")
def softplus_scalar() -> str:
    return """
    let scaled = x * beta;
    let ratio = div<Real>(maximum<Real>(scaled, Real(0.0)) + log1p<Real>(exp<Real>(neg<Real>(abs<Real>(scaled)))), beta);
    return select(ratio, x, gt<Real>(scaled, threshold));"""


@elementwise("Real", grad="Real", x="Real", beta="Real", threshold="Real")
def softplus_scalar_backward() -> str:
    return """
    let scaled = x * beta;
    return select(grad * div<Real>(Real(1.0), Real(1.0) + exp<Real>(neg<Real>(scaled))), grad, gt<Real>(scaled, threshold));"""


@elementwise("Real", x="Real", lambd="Real")
def softshrink_scalar() -> str:
    return """
    return select(x - copysign<Real>(lambd, x), Real(0.0), le<Real>(abs<Real>(x), lambd));"""


@elementwise("Real", grad="Real", x="Real", lambd="Real")
def softshrink_scalar_backward() -> str:
    return """
    return select(grad, Real(0.0), le<Real>(abs<Real>(x), lambd));"""


@elementwise("Real", x="Real")
def softsign_scalar() -> str:
    return """
    return div<Real>(x, Real(1.0) + abs<Real>(x));"""


@elementwise("Real", grad="Real", x="Real")
def softsign_scalar_backward() -> str:
    return """
    let total = Real(1.0) + abs<Real>(x);
    return div<Real>(grad, total * total);"""


@elementwise("Real", x="Real")
def tanhshrink_scalar() -> str:
    return """
    let z = x * x;
    let top = Real(11486475.0) + fenced(z) * (Real(810810.0) + fenced(z) * (Real(12870.0) + fenced(z) * Real(44.0)));
    let bottom = Real(34459425.0) + fenced(z) * (Real(16216200.0) + fenced(z) * (Real(945945.0) + fenced(z) * (Real(13860.0) + fenced(z) * Real(45.0))));
    return select(x - tanh<Real>(x), div<Real>(fenced(x * fenced(z)) * top, bottom), lt<Real>(abs<Real>(x), Real(0.5)));"""


@elementwise("Real", grad="Real", x="Real")
def tanhshrink_scalar_backward() -> str:
    return """
    let tanh_x = tanh<Real>(x);
    return grad * fenced(tanh_x * tanh_x);"""


@elementwise("Real", x="Real", threshold="Real", value="Real")
def threshold_scalar() -> str:
    return """
    return select(x, value, le<Real>(x, threshold));"""


@elementwise("Real", grad="Real", x="Real", threshold="Real")
def threshold_scalar_backward() -> str:
    return """
    return select(grad, Real(0.0), le<Real>(x, threshold));"""


class ActivationKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _log_softmax_backward(
        self, slope: WgpuArray, result: WgpuArray, dim: int
    ) -> WgpuArray | None:
        return rows.along("softmax_backward.wgsl", True, dim, result, slope=slope)

    def _softmax_backward(self, slope: WgpuArray, result: WgpuArray, dim: int) -> WgpuArray | None:
        return rows.along("softmax_backward.wgsl", False, dim, result, slope=slope)

    def celu(self, x: WgpuArray, alpha: float) -> WgpuArray:
        return celu_scalar(x, alpha)

    def celu__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, alpha: float
    ) -> Gradients[WgpuArray]:
        return [celu_scalar_backward(grad, x, alpha)]

    def elu(self, x: WgpuArray, alpha: float) -> WgpuArray:
        return elu_scalar(x, alpha)

    def elu__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, alpha: float
    ) -> Gradients[WgpuArray]:
        return [elu_scalar_backward(grad, x, alpha)]

    def gelu(self, x: WgpuArray, approximate: Literal["none", "tanh"]) -> WgpuArray:
        if approximate == "tanh":
            return gelu_scalar_tanh(x)
        return gelu_scalar(x)

    def gelu__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, approximate: Literal["none", "tanh"]
    ) -> Gradients[WgpuArray]:
        if approximate == "none":
            return [gelu_scalar_backward_none(grad, x)]
        return [gelu_scalar_backward(grad, x)]

    def hardshrink(self, x: WgpuArray, lambd: float) -> WgpuArray:
        return hardshrink_scalar(x, lambd)

    def hardshrink__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, lambd: float
    ) -> Gradients[WgpuArray]:
        return [hardshrink_scalar_backward(grad, x, lambd)]

    def hardsigmoid(self, x: WgpuArray) -> WgpuArray:
        return hardsigmoid_scalar(x)

    def hardsigmoid__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [hardsigmoid_scalar_backward(grad, x)]

    def hardswish(self, x: WgpuArray) -> WgpuArray:
        return hardswish_scalar(x)

    def hardswish__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [hardswish_scalar_backward(grad, x)]

    def hardtanh(self, x: WgpuArray, min_val: float, max_val: float) -> WgpuArray:
        return hardtanh_scalar(x, min_val, max_val)

    def hardtanh__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, min_val: float, max_val: float
    ) -> Gradients[WgpuArray]:
        return [hardtanh_scalar_backward(grad, x, min_val, max_val)]

    def leaky_relu(self, x: WgpuArray, negative_slope: float) -> WgpuArray:
        return leaky_relu_scalar(x, negative_slope)

    def leaky_relu__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, negative_slope: float
    ) -> Gradients[WgpuArray]:
        return [leaky_relu_scalar_backward(grad, x, negative_slope)]

    def log_softmax(self, x: WgpuArray, dim: int, dtype: DType) -> WgpuArray | None:
        return rows.along("softmax.wgsl", True, dim, convert(x, dtype))

    def logsigmoid(self, x: WgpuArray) -> WgpuArray:
        return logsigmoid_scalar(x)

    def logsigmoid__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [logsigmoid_scalar_backward(grad, x)]

    def mish(self, x: WgpuArray) -> WgpuArray:
        return mish_scalar(x)

    def mish__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [mish_scalar_backward(grad, x)]

    def relu(self, x: WgpuArray) -> WgpuArray:
        if kind_of(x.dtype) is Float:
            return relu_scalar_float(x)
        return relu_scalar(x)

    def relu__backward(
        self, wanted: Wanted, grad: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [relu_scalar_backward(grad, out)]

    def relu6(self, x: WgpuArray) -> WgpuArray:
        return relu6_scalar(x)

    def relu6__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [relu6_scalar_backward(grad, x)]

    def selu(self, x: WgpuArray) -> WgpuArray:
        return selu_scalar(x)

    def selu__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [selu_scalar_backward(grad, x)]

    def sigmoid(self, x: WgpuArray) -> WgpuArray:
        return sigmoid_scalar(x)

    def sigmoid__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [sigmoid_scalar_backward(grad, x)]

    def silu(self, x: WgpuArray) -> WgpuArray:
        return silu_scalar(x)

    def silu__backward(self, wanted: Wanted, grad: WgpuArray, x: WgpuArray) -> Gradients[WgpuArray]:
        return [silu_scalar_backward(grad, x)]

    def softmax(self, x: WgpuArray, dim: int, dtype: DType) -> WgpuArray | None:
        return rows.along("softmax.wgsl", False, dim, convert(x, dtype))

    def softmin__forward(
        self, shape: Shape, x: WgpuArray, dim: int, dtype: DType
    ) -> Results[WgpuArray]:
        return softmin__row.results(shape, x)

    def softmin__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        dim: int,
        dtype: DType,
    ) -> Gradients[WgpuArray]:
        return softmin__row_backward.gradients(shape, wanted, grads[0], x)

    def softplus(self, x: WgpuArray, beta: float, threshold: float) -> WgpuArray:
        return softplus_scalar(x, beta, threshold)

    def softplus__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, beta: float, threshold: float
    ) -> Gradients[WgpuArray]:
        return [softplus_scalar_backward(grad, x, beta, threshold)]

    def softshrink(self, x: WgpuArray, lambd: float) -> WgpuArray:
        return softshrink_scalar(x, lambd)

    def softshrink__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, lambd: float
    ) -> Gradients[WgpuArray]:
        return [softshrink_scalar_backward(grad, x, lambd)]

    def softsign(self, x: WgpuArray) -> WgpuArray:
        return softsign_scalar(x)

    def softsign__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [softsign_scalar_backward(grad, x)]

    def tanhshrink(self, x: WgpuArray) -> WgpuArray:
        return tanhshrink_scalar(x)

    def tanhshrink__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray
    ) -> Gradients[WgpuArray]:
        return [tanhshrink_scalar_backward(grad, x)]

    def threshold(self, x: WgpuArray, threshold: float, value: float) -> WgpuArray:
        return threshold_scalar(x, threshold, value)

    def threshold__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, threshold: float, value: float
    ) -> Gradients[WgpuArray]:
        return [threshold_scalar_backward(grad, x, threshold)]
