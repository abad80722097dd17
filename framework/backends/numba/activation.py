"""The numba kernels for the activation ops."""

from __future__ import annotations

import math
from typing import Literal

from framework.backends.numba import vmath
from framework.backends.numba.loops import softmax as loops
from framework.backends.numba.runtime.elementwise import elementwise, store_as
from framework.backends.numba.runtime.jit import Number
from framework.backends.numba.runtime.rows import row_kernel
from framework.backends.rows import Gradients, Kept, Length, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Shape


@elementwise
def celu_scalar(x: float, alpha: float) -> float:
    real = type(x)
    return vmath.where(x > real(0), x, alpha * vmath.expm1(x / alpha))


@elementwise
def celu_scalar_backward(grad: float, x: float, alpha: float) -> float:
    real = type(grad)
    return vmath.where(x > real(0), grad, grad * vmath.exp(x / alpha))


@elementwise
def elu_scalar(x: float, alpha: float) -> float:
    real = type(x)
    return vmath.where(x > real(0), x, alpha * vmath.expm1(x))


@elementwise
def elu_scalar_backward(grad: float, x: float, alpha: float) -> float:
    real = type(grad)
    return vmath.where(x > real(0), grad, alpha * grad * vmath.exp(x))


@elementwise
def gelu_scalar(x: float) -> float:
    real = type(x)
    return real(0.5) * x * vmath.erfc(x * real(-math.sqrt(0.5)))


@elementwise
def gelu_scalar_tanh(x: float) -> float:
    real = type(x)
    inner = real(math.sqrt(8 / math.pi)) * (x + real(0.044715) * x * x * x)
    return x / (real(1) + vmath.exp(-inner))


@elementwise
def gelu_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    near = vmath.minimum(vmath.maximum(x, real(-40)), real(40))
    inner = real(math.sqrt(8 / math.pi)) * (near + real(0.044715) * near * near * near)
    is_below = inner < real(0)
    decay = vmath.exp(vmath.where(is_below, inner, -inner))
    gate = real(1) / (real(1) + decay)
    product = decay * gate
    density = (
        product * gate * real(math.sqrt(8 / math.pi)) * (real(1) + real(0.134145) * near * near)
    )
    return grad * (vmath.where(is_below, product, gate) + near * density)


@elementwise
def gelu_scalar_backward_none(grad: float, x: float) -> float:
    real = type(grad)
    near = vmath.minimum(vmath.maximum(x, real(-40)), real(40))
    product = near * vmath.exp(real(-0.5) * near * near) * real(1 / math.sqrt(2 * math.pi))
    return grad * (real(0.5) * vmath.erfc(x * real(-math.sqrt(0.5))) + product)


@elementwise
def hardshrink_scalar(x: float, lambd: float) -> float:
    real = type(x)
    return vmath.where(abs(x) <= lambd, real(0), x)


@elementwise
def hardshrink_scalar_backward(grad: float, x: float, lambd: float) -> float:
    real = type(grad)
    return vmath.where(abs(x) <= lambd, real(0), grad)


@elementwise
def hardsigmoid_scalar(x: float) -> float:
    real = type(x)
    return vmath.minimum(vmath.maximum(x + real(3), real(0)), real(6)) / real(6)


@elementwise
def hardsigmoid_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return vmath.where((x > real(-3)) & (x < real(3)), grad / real(6), real(0))


@elementwise
def hardswish_scalar(x: float) -> float:
    real = type(x)
    return x * (vmath.minimum(vmath.maximum(x + real(3), real(0)), real(6)) / real(6))


@elementwise
def hardswish_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    chosen = vmath.where(x < real(3), grad * (x / real(3) + real(0.5)), grad)
    return vmath.where(x <= real(-3), real(0), chosen)


@elementwise
def hardtanh_scalar(x: float, min_val: float, max_val: float) -> float:
    return vmath.minimum(vmath.maximum(x, min_val), max_val)


@elementwise
def hardtanh_scalar_backward(grad: float, x: float, min_val: float, max_val: float) -> float:
    real = type(grad)
    return vmath.where((x <= min_val) | (x >= max_val), real(0), grad)


@elementwise
def leaky_relu_scalar(x: float, negative_slope: float) -> float:
    real = type(x)
    return vmath.where(x > real(0), x, x * negative_slope)


@elementwise
def leaky_relu_scalar_backward(grad: float, x: float, negative_slope: float) -> float:
    real = type(grad)
    return vmath.where(x > real(0), grad, grad * negative_slope)


@elementwise
def logsigmoid_scalar(x: float) -> float:
    real = type(x)
    return vmath.minimum(x, real(0)) - vmath.log1p(vmath.exp(-abs(x)))


@elementwise
def logsigmoid_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return grad * (real(1) / (real(1) + vmath.exp(x)))


@elementwise
def mish_scalar(x: float) -> float:
    real = type(x)
    chosen = vmath.where(
        x > real(20.0), x, vmath.maximum(x, real(0)) + vmath.log1p(vmath.exp(-abs(x)))
    )
    return x * vmath.tanh(chosen)


@elementwise
def mish_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    is_above = x > real(20.0)
    softplus_x = vmath.where(
        is_above, x, vmath.maximum(x, real(0)) + vmath.log1p(vmath.exp(-abs(x)))
    )
    product = real(4) * vmath.where(is_above, real(1), real(1) / (real(1) + vmath.exp(-x)))
    decay = vmath.exp(real(2) * vmath.where(softplus_x < real(0), softplus_x, -softplus_x))
    product_2 = product * decay
    total = real(1) + decay
    return grad * (vmath.tanh(softplus_x) + product_2 / (total * total) * x)


@elementwise
def relu_scalar(x: Number) -> Number:
    number = type(x)
    return vmath.maximum(x, number(0))


@elementwise
def relu_scalar_backward(grad: float, out: float) -> float:
    real = type(grad)
    return vmath.where(out <= real(0), real(0), grad)


@elementwise
def relu6_scalar(x: float) -> float:
    real = type(x)
    return vmath.minimum(vmath.maximum(x, real(0)), real(6))


@elementwise
def relu6_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return vmath.where((x <= real(0)) | (x >= real(6)), real(0), grad)


@elementwise
def selu_scalar(x: float) -> float:
    real = type(x)
    return real(1.0507009873554805) * vmath.where(
        x > real(0), x, real(1.6732632423543772) * vmath.expm1(x)
    )


@elementwise
def selu_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return (
        real(1.0507009873554805)
        * grad
        * vmath.where(x > real(0), real(1), real(1.6732632423543772) * vmath.exp(x))
    )


@elementwise
def sigmoid_scalar(x: float) -> float:
    real = type(x)
    return real(1) / (real(1) + vmath.exp(-x))


@elementwise
def sigmoid_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    decay = vmath.exp(vmath.where(x < real(0), x, -x))
    total = real(1) + decay
    return grad * (decay / (total * total))


@elementwise
def silu_scalar(x: float) -> float:
    real = type(x)
    return x / (real(1) + vmath.exp(-x))


@elementwise
def silu_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    gate = real(1) / (real(1) + vmath.exp(-x))
    return grad * gate * (real(1) + x * (real(1) - gate))


@row_kernel
def softmin__row(
    columns: Length,
    x: Row[float],
    result: Out[float],
    saved_negated_max: Saved[float],
    saved_powers_sum: Saved[float],
    kept_powers: Kept,
) -> None:
    real = type(x[0])
    negated_max = real(-math.inf)
    for i in range(columns):
        negated = -x[i]
        negated_max = vmath.running_max(negated_max, negated)
    powers_sum = 0.0
    for i in range(columns):
        negated = -x[i]
        powers = vmath.exp(negated - negated_max)
        kept_powers[i] = powers
        powers_sum = vmath.running_sum(powers_sum, powers)
    powers_sum = real(powers_sum)
    for i in range(columns):
        powers = kept_powers[i]
        result[i] = powers / powers_sum
    saved_negated_max[0] = negated_max
    saved_powers_sum[0] = powers_sum


@row_kernel
def softmin__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    negated_max: float,
    powers_sum: float,
    x_grad: Out[float],
    kept_softmax: Kept,
) -> None:
    real = type(grad[0])
    times_sum = 0.0
    for i in range(columns):
        softmax = vmath.exp(-x[i] - negated_max) / powers_sum
        is_equal = softmax == real(0)
        chosen = vmath.where(
            is_equal & vmath.invert(abs(grad[i]) < real(math.inf)), real(0), grad[i]
        )
        is_not = vmath.invert(abs(softmax) < real(math.inf))
        kept_softmax[i] = softmax
        times_sum = vmath.running_sum(
            times_sum, chosen * vmath.where((grad[i] == real(0)) & is_not, real(0), softmax)
        )
    times_sum = real(times_sum)
    for i in range(columns):
        softmax = kept_softmax[i]
        difference = grad[i] - times_sum
        is_not = vmath.invert(abs(softmax) < real(math.inf))
        is_equal = softmax == real(0)
        selected = vmath.where(
            is_equal & vmath.invert(abs(difference) < real(math.inf)), real(0), difference
        )
        x_grad[i] = -(vmath.where((difference == real(0)) & is_not, real(0), softmax) * selected)


@elementwise
def softplus_scalar(x: float, beta: float, threshold: float) -> float:
    real = type(x)
    scaled = x * beta
    ratio = (vmath.maximum(scaled, real(0)) + vmath.log1p(vmath.exp(-abs(scaled)))) / beta
    return vmath.where(scaled > threshold, x, ratio)


@elementwise
def softplus_scalar_backward(grad: float, x: float, beta: float, threshold: float) -> float:
    real = type(grad)
    scaled = x * beta
    return vmath.where(scaled > threshold, grad, grad * (real(1) / (real(1) + vmath.exp(-scaled))))


@elementwise
def softshrink_scalar(x: float, lambd: float) -> float:
    real = type(x)
    return vmath.where(abs(x) <= lambd, real(0), x - vmath.copysign(lambd, x))


@elementwise
def softshrink_scalar_backward(grad: float, x: float, lambd: float) -> float:
    real = type(grad)
    return vmath.where(abs(x) <= lambd, real(0), grad)


@elementwise
def softsign_scalar(x: float) -> float:
    real = type(x)
    return x / (real(1) + abs(x))


@elementwise
def softsign_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    total = real(1) + abs(x)
    return grad / (total * total)


@elementwise
def tanhshrink_scalar(x: float) -> float:
    real = type(x)
    z = x * x
    top = real(11486475) + z * (real(810810) + z * (real(12870) + z * real(44)))
    bottom = real(34459425) + z * (
        real(16216200) + z * (real(945945) + z * (real(13860) + z * real(45)))
    )
    return vmath.where(abs(x) < real(0.5), x * z * top / bottom, x - vmath.tanh(x))


@elementwise
def tanhshrink_scalar_backward(grad: float, x: float) -> float:
    tanh_x = vmath.tanh(x)
    return grad * (tanh_x * tanh_x)


@elementwise
def threshold_scalar(x: float, threshold: float, value: float) -> float:
    return vmath.where(x <= threshold, value, x)


@elementwise
def threshold_scalar_backward(grad: float, x: float, threshold: float) -> float:
    real = type(grad)
    return vmath.where(x <= threshold, real(0), grad)


class ActivationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _log_softmax_backward(self, slope: Array, result: Array, dim: int) -> Array | None:
        return loops.along_rows(loops.log_softmax_backward_rows, [slope, result], dim)

    def _softmax_backward(self, slope: Array, result: Array, dim: int) -> Array | None:
        return loops.along_rows(loops.softmax_backward_rows, [slope, result], dim)

    def celu(self, x: Array, alpha: float) -> Array:
        return celu_scalar(x, alpha)

    def celu__backward(
        self, wanted: Wanted, grad: Array, x: Array, alpha: float
    ) -> Gradients[Array]:
        return [celu_scalar_backward(grad, x, alpha)]

    def elu(self, x: Array, alpha: float) -> Array:
        return elu_scalar(x, alpha)

    def elu__backward(
        self, wanted: Wanted, grad: Array, x: Array, alpha: float
    ) -> Gradients[Array]:
        return [elu_scalar_backward(grad, x, alpha)]

    def gelu(self, x: Array, approximate: Literal["none", "tanh"]) -> Array:
        if approximate == "tanh":
            return gelu_scalar_tanh(x)
        return gelu_scalar(x)

    def gelu__backward(
        self, wanted: Wanted, grad: Array, x: Array, approximate: Literal["none", "tanh"]
    ) -> Gradients[Array]:
        if approximate == "none":
            return [gelu_scalar_backward_none(grad, x)]
        return [gelu_scalar_backward(grad, x)]

    def hardshrink(self, x: Array, lambd: float) -> Array:
        return hardshrink_scalar(x, lambd)

    def hardshrink__backward(
        self, wanted: Wanted, grad: Array, x: Array, lambd: float
    ) -> Gradients[Array]:
        return [hardshrink_scalar_backward(grad, x, lambd)]

    def hardsigmoid(self, x: Array) -> Array:
        return hardsigmoid_scalar(x)

    def hardsigmoid__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [hardsigmoid_scalar_backward(grad, x)]

    def hardswish(self, x: Array) -> Array:
        return hardswish_scalar(x)

    def hardswish__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [hardswish_scalar_backward(grad, x)]

    def hardtanh(self, x: Array, min_val: float, max_val: float) -> Array:
        return hardtanh_scalar(x, min_val, max_val)

    def hardtanh__backward(
        self, wanted: Wanted, grad: Array, x: Array, min_val: float, max_val: float
    ) -> Gradients[Array]:
        return [hardtanh_scalar_backward(grad, x, min_val, max_val)]

    def leaky_relu(self, x: Array, negative_slope: float) -> Array:
        return leaky_relu_scalar(x, negative_slope)

    def leaky_relu__backward(
        self, wanted: Wanted, grad: Array, x: Array, negative_slope: float
    ) -> Gradients[Array]:
        return [leaky_relu_scalar_backward(grad, x, negative_slope)]

    def log_softmax(self, x: Array, dim: int, dtype: DType) -> Array | None:
        return loops.along_rows(loops.log_softmax_rows, [store_as(x, dtype)], dim)

    def logsigmoid(self, x: Array) -> Array:
        return logsigmoid_scalar(x)

    def logsigmoid__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [logsigmoid_scalar_backward(grad, x)]

    def mish(self, x: Array) -> Array:
        return mish_scalar(x)

    def mish__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [mish_scalar_backward(grad, x)]

    def relu(self, x: Array) -> Array:
        return relu_scalar(x)

    def relu__backward(self, wanted: Wanted, grad: Array, out: Array) -> Gradients[Array]:
        return [relu_scalar_backward(grad, out)]

    def relu6(self, x: Array) -> Array:
        return relu6_scalar(x)

    def relu6__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [relu6_scalar_backward(grad, x)]

    def selu(self, x: Array) -> Array:
        return selu_scalar(x)

    def selu__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [selu_scalar_backward(grad, x)]

    def sigmoid(self, x: Array) -> Array:
        return sigmoid_scalar(x)

    def sigmoid__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [sigmoid_scalar_backward(grad, x)]

    def silu(self, x: Array) -> Array:
        return silu_scalar(x)

    def silu__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [silu_scalar_backward(grad, x)]

    def softmax(self, x: Array, dim: int, dtype: DType) -> Array | None:
        return loops.along_rows(loops.softmax_rows, [store_as(x, dtype)], dim)

    def softmin__forward(self, shape: Shape, x: Array, dim: int, dtype: DType) -> Results[Array]:
        return softmin__row.results(shape, x)

    def softmin__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[Array],
        saved: list[Array],
        x: Array,
        dim: int,
        dtype: DType,
    ) -> Gradients[Array]:
        return softmin__row_backward.gradients(shape, wanted, grads[0], x, saved[0], saved[1])

    def softplus(self, x: Array, beta: float, threshold: float) -> Array:
        return softplus_scalar(x, beta, threshold)

    def softplus__backward(
        self, wanted: Wanted, grad: Array, x: Array, beta: float, threshold: float
    ) -> Gradients[Array]:
        return [softplus_scalar_backward(grad, x, beta, threshold)]

    def softshrink(self, x: Array, lambd: float) -> Array:
        return softshrink_scalar(x, lambd)

    def softshrink__backward(
        self, wanted: Wanted, grad: Array, x: Array, lambd: float
    ) -> Gradients[Array]:
        return [softshrink_scalar_backward(grad, x, lambd)]

    def softsign(self, x: Array) -> Array:
        return softsign_scalar(x)

    def softsign__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [softsign_scalar_backward(grad, x)]

    def tanhshrink(self, x: Array) -> Array:
        return tanhshrink_scalar(x)

    def tanhshrink__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [tanhshrink_scalar_backward(grad, x)]

    def threshold(self, x: Array, threshold: float, value: float) -> Array:
        return threshold_scalar(x, threshold, value)

    def threshold__backward(
        self, wanted: Wanted, grad: Array, x: Array, threshold: float, value: float
    ) -> Gradients[Array]:
        return [threshold_scalar_backward(grad, x, threshold)]
