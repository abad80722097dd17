"""The gradients of the arithmetic ops."""

from __future__ import annotations

from typing import Any, Literal

from framework.api import functional as F
from framework.api.operands import scalar_like
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, untracked, unwrap
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend
from framework.trait.dtypes import Scalar


class ArithmeticRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _add(self, x: Tracked, y: Tracked) -> Tracked:
        return record(F._add(x.value, y.value), (x, lambda grad: grad), (y, lambda grad: grad))

    def _common_divisors(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F._common_divisors(x.value, y.value))

    @widens_gradient
    def _div(self, x: Tracked, y: Tracked) -> Tracked:
        y_value = y.value
        out = F._div(x.value, y_value)
        return record(
            out,
            (x, lambda grad: grad / y_value),
            (y, lambda grad: -grad * out / y_value),
            kernel=("_div", y_value, out) if y.node else None,
        )

    @widens_gradient
    def _masked(self, x: Tracked, weight: Tracked) -> Tracked:
        x_value = x.value
        weight_value = weight.value
        return record(
            F._masked(x_value, weight_value),
            (x, lambda grad: F.where((weight_value == 0) & ~x_value.isfinite(), 0, grad)),
            (weight, lambda grad: scalar_like(grad, 0)),
            kernel=("_masked", x_value, weight_value) if x.node else None,
        )

    def _rint(self, x: Tracked) -> Tracked:
        return record(F._rint(x.value), (x, lambda grad: scalar_like(grad, 0)))

    def _sub(self, x: Tracked, y: Tracked) -> Tracked:
        return record(F._sub(x.value, y.value), (x, lambda grad: grad), (y, lambda grad: -grad))

    @widens_gradient
    def _times(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value
        return record(
            F._times(x_value, y_value),
            (x, lambda grad: F._times(grad, F._masked(y_value, x_value))),
            (y, lambda grad: F._times(grad, F._masked(x_value, y_value))),
            kernel=("_times", x_value, y_value),
        )

    def abs(self, x: Tracked) -> Tracked:
        value = x.value
        return record(value.abs(), (x, lambda grad: grad * value.sign()), kernel=("abs", value))

    @widens_gradient
    def add(self, x: Tracked, y: Tracked, alpha: Scalar) -> Tracked:

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if alpha == 1:
                return grad
            return alpha * grad

        return record(F.add(x.value, y.value, alpha=alpha), (x, lambda grad: grad), (y, y_grad))

    def ceil(self, x: Tracked) -> Tracked:
        return record(x.value.ceil(), (x, lambda grad: scalar_like(grad, 0)))

    @widens_gradient
    def clamp(self, x: Tracked, min: Tracked | None, max: Tracked | None) -> Tracked:
        x_value = x.value
        min_value = unwrap(min)
        max_value = unwrap(max)

        def x_grad(grad: Any) -> Any:
            passed = grad if min_value is None else F.where(x_value >= min_value, grad, 0)
            return passed if max_value is None else F.where(x_value <= max_value, passed, 0)

        def min_grad(grad: Any) -> Any:
            return F.where(
                x_value < min_value
                if max_value is None
                else (x_value < min_value) & (min_value < max_value),
                grad,
                0,
            )

        def max_grad(grad: Any) -> Any:
            return F.where(
                x_value > max_value
                if min_value is None
                else (x_value > max_value) | (max_value < min_value),
                grad,
                0,
            )

        return record(
            F.clamp(x_value, min_value, max_value),
            (x, x_grad),
            (min, min_grad),
            (max, max_grad),
            kernel=("clamp", x_value, min_value, max_value),
        )

    @widens_gradient
    def copysign(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        out = F.copysign(x_value, y.value)
        return record(
            out,
            (x, lambda grad: grad * x_value.sign() * out.sign()),
            (y, lambda grad: scalar_like(grad, 0)),
            kernel=("copysign", x_value, out) if x.node else None,
        )

    @widens_gradient
    def div(
        self, x: Tracked, y: Tracked, rounding_mode: Literal["trunc", "floor"] | None
    ) -> Tracked:
        y_value = y.value
        out = F.div(x.value, y_value, rounding_mode=rounding_mode)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if rounding_mode == "floor":
                return scalar_like(grad, 0)
            if rounding_mode == "trunc":
                return scalar_like(grad, 0)
            unfloored_slope = 1 / y_value
            return grad * unfloored_slope

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if rounding_mode == "floor":
                return scalar_like(grad, 0)
            if rounding_mode == "trunc":
                return scalar_like(grad, 0)
            unfloored_slope = -out / y_value
            return grad * unfloored_slope

        return record(out, (x, x_grad), (y, y_grad), kernel=("div", y_value, out, rounding_mode))

    def floor(self, x: Tracked) -> Tracked:
        return record(x.value.floor(), (x, lambda grad: scalar_like(grad, 0)))

    def floor_divide(self, x: Tracked, y: Tracked) -> Tracked:
        return record(
            F.floor_divide(x.value, y.value),
            (x, lambda grad: scalar_like(grad, 0)),
            (y, lambda grad: scalar_like(grad, 0)),
        )

    @widens_gradient
    def fmod(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value
        return record(
            F.fmod(x_value, y_value),
            (x, lambda grad: grad),
            (y, lambda grad: -grad * (x_value / y_value).trunc()),
            kernel=("fmod", x_value, y_value) if y.node else None,
        )

    @widens_gradient
    def frac(self, x: Tracked) -> Tracked:
        return record(x.value.frac(), (x, lambda grad: grad))

    @widens_gradient
    def hypot(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value
        out = F.hypot(x_value, y_value)
        return record(
            out,
            (x, lambda grad: grad * (x_value / out)),
            (y, lambda grad: grad * (y_value / out)),
            kernel=("hypot", x_value, y_value),
        )

    @widens_gradient
    def lerp(self, x: Tracked, end: Tracked, weight: Tracked) -> Tracked:
        x_value = x.value
        end_value = end.value
        weight_value = weight.value
        return record(
            F.lerp(x_value, end_value, weight_value),
            (x, lambda grad: grad * (1 - weight_value)),
            (end, lambda grad: grad * weight_value),
            (weight, lambda grad: grad * (end_value - x_value)),
            kernel=("lerp", x_value, end_value, weight_value) if x.node or weight.node else None,
        )

    @widens_gradient
    def maximum(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F.where(x_value < y_value, 0, F.where(x_value == y_value, grad / 2, grad))

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F.where(x_value > y_value, 0, F.where(x_value == y_value, grad / 2, grad))

        return record(
            F.maximum(x_value, y_value),
            (x, x_grad),
            (y, y_grad),
            kernel=("maximum", x_value, y_value),
        )

    @widens_gradient
    def minimum(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F.where(x_value > y_value, 0, F.where(x_value == y_value, grad / 2, grad))

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F.where(x_value < y_value, 0, F.where(x_value == y_value, grad / 2, grad))

        return record(
            F.minimum(x_value, y_value),
            (x, x_grad),
            (y, y_grad),
            kernel=("minimum", x_value, y_value),
        )

    @widens_gradient
    def mul(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value
        return record(
            F.mul(x_value, y_value),
            (x, lambda grad: grad * y_value),
            (y, lambda grad: grad * x_value),
        )

    @widens_gradient
    def nan_to_num(
        self, x: Tracked, nan: float, posinf: float | None, neginf: float | None
    ) -> Tracked:
        value = x.value
        return record(
            value.nan_to_num(nan, posinf, neginf),
            (x, lambda grad: F.where(value.isfinite(), grad, 0)),
            kernel=("nan_to_num", value, nan, posinf, neginf),
        )

    def neg(self, x: Tracked) -> Tracked:
        return record(x.value.neg(), (x, lambda grad: -grad))

    @widens_gradient
    def pow(self, x: Tracked, exponent: Tracked) -> Tracked:
        x_value = x.value
        exponent_value = exponent.value
        out = F.pow(x_value, exponent_value)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F.where(
                exponent_value == 0, 0, grad * exponent_value * x_value ** (exponent_value - 1)
            )

        def exponent_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F.where((x_value == 0) & (exponent_value >= 0), 0, grad * out * x_value.log())

        return record(
            out, (x, x_grad), (exponent, exponent_grad), kernel=("pow", x_value, exponent_value)
        )

    @widens_gradient
    def reciprocal(self, x: Tracked) -> Tracked:
        out = x.value.reciprocal()
        return record(out, (x, lambda grad: -grad * out * out), kernel=("reciprocal", out))

    @widens_gradient
    def remainder(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value
        return record(
            F.remainder(x_value, y_value),
            (x, lambda grad: grad),
            (y, lambda grad: -grad * (x_value // y_value)),
            kernel=("remainder", x_value, y_value) if y.node else None,
        )

    def round(self, x: Tracked, decimals: int) -> Tracked:
        return record(x.value.round(decimals=decimals), (x, lambda grad: scalar_like(grad, 0)))

    @widens_gradient
    def rsqrt(self, x: Tracked) -> Tracked:
        out = x.value.rsqrt()
        return record(out, (x, lambda grad: -grad * out * out * out / 2), kernel=("rsqrt", out))

    def sign(self, x: Tracked) -> Tracked:
        return record(x.value.sign(), (x, lambda grad: scalar_like(grad, 0)))

    @widens_gradient
    def sqrt(self, x: Tracked) -> Tracked:
        out = x.value.sqrt()
        return record(out, (x, lambda grad: grad / (2 * out)), kernel=("sqrt", out))

    @widens_gradient
    def square(self, x: Tracked) -> Tracked:
        value = x.value
        return record(value.square(), (x, lambda grad: 2 * grad * value), kernel=("square", value))

    @widens_gradient
    def sub(self, x: Tracked, y: Tracked, alpha: Scalar) -> Tracked:

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if alpha == 1:
                return -grad
            return -alpha * grad

        return record(F.sub(x.value, y.value, alpha=alpha), (x, lambda grad: grad), (y, y_grad))

    def trunc(self, x: Tracked) -> Tracked:
        return record(x.value.trunc(), (x, lambda grad: scalar_like(grad, 0)))

    def where(self, condition: Tracked, x: Tracked, y: Tracked) -> Tracked:
        condition_value = condition.value
        return record(
            F.where(condition_value, x.value, y.value),
            (x, lambda grad: F.where(condition_value, grad, 0)),
            (y, lambda grad: F.where(condition_value, 0, grad)),
        )
