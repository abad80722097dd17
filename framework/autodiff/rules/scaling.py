"""The gradients of the scaling ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, restore_axes, untracked
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend
from framework.trait.shapes import reduced_count


class ScalingRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def _carry(
        self, total: Tracked, level: Tracked, earlier: Tracked, earlier_level: Tracked, binary: bool
    ) -> Tracked:
        level_value = level.value
        earlier_value = earlier.value
        earlier_level_value = earlier_level.value

        def level_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return (
                grad
                * F._carry(0, level_value, earlier_value, earlier_level_value, binary)
                * (-math.log(2) if binary else -1)
            )

        def earlier_level_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return (
                grad
                * F._carry(0, level_value, earlier_value, earlier_level_value, binary)
                * (math.log(2) if binary else 1)
            )

        return record(
            F._carry(total.value, level_value, earlier_value, earlier_level_value, binary),
            (total, lambda grad: grad),
            (level, level_grad),
            (earlier, lambda grad: F._carry(0, level_value, grad, earlier_level_value, binary)),
            (earlier_level, earlier_level_grad),
            kernel=("_carry", level_value, earlier_value, earlier_level_value, binary)
            if level.node or earlier_level.node
            else None,
        )

    @widens_gradient
    def _half_gap(self, x: Tracked, y: Tracked) -> Tracked:
        return record(
            F._half_gap(x.value, y.value),
            (x, lambda grad: grad * 0.5),
            (y, lambda grad: grad * -0.5),
        )

    @widens_gradient
    def _ldexp(self, x: Tracked, power: Tracked) -> Tracked:
        power_value = power.value
        out = F._ldexp(x.value, power_value)
        return record(
            out,
            (x, lambda grad: F._ldexp(grad, power_value)),
            (power, lambda grad: grad * out * math.log(2)),
            kernel=("_ldexp", power_value, out) if power.node else None,
        )

    def _mean(self, x: Tracked, dim: tuple[int, ...], keepdim: bool, shrink: float) -> Tracked:
        x_shape = x.value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            grad = restore_axes(grad, x_shape, dim)
            count = reduced_count(x_shape, dim)
            return grad * (1 / max(count, 1))

        return record(F._mean(x.value, dim, keepdim, shrink, dtype=x.value.dtype), (x, x_grad))

    @widens_gradient
    def _square_sum(
        self, x: Tracked, dim: tuple[int, ...], keepdim: bool, divisor: float, shrink: float
    ) -> Tracked:
        value = x.value
        x_shape = value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            grad = restore_axes(grad, x_shape, dim)
            return F._times(grad, value * (2 / divisor if divisor else math.inf))

        return record(
            F._square_sum(value, dim, keepdim, divisor, shrink, dtype=value.dtype),
            (x, x_grad),
            kernel=("_square_sum", value, dim, keepdim, divisor, shrink),
        )

    def _unit_scale(self, x: Tracked, dim: tuple[int, ...], keepdim: bool, least: float) -> Tracked:
        return untracked(F._unit_scale(x.value, dim, keepdim, least))
