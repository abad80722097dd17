"""The gradients of the cumulative ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, untracked
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend
from framework.trait.dtypes import highest, working_dtype


class CumulativeRules(Backend[Tracked]):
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
    def _ldexp(self, x: Tracked, power: Tracked) -> Tracked:
        power_value = power.value
        out = F._ldexp(x.value, power_value)
        return record(
            out,
            (x, lambda grad: F._ldexp(grad, power_value)),
            (power, lambda grad: grad * out * math.log(2)),
            kernel=("_ldexp", power_value, out) if power.node else None,
        )

    def _running_extreme(self, x: Tracked, dim: int, largest: bool) -> Tracked:
        return untracked(F._running_extreme(x.value, dim, largest))

    def _running_extreme_index(self, x: Tracked, dim: int, largest: bool) -> Tracked | None:
        return untracked(F._running_extreme_index(x.value, dim, largest))

    @widens_gradient
    def cumprod(self, x: Tracked, dim: int) -> Tracked:
        value = x.value
        x_ndim = value.ndim

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if x_ndim == 0 or value.numel() == 0:
                return grad
            factors, powers, levels = F._factors(value, dim)
            terms = F._times(grad, factors.cumprod(dim))
            lowest_level = levels.amin(dim, keepdim=True)
            tops = F._running_extreme(
                F.where(terms == 0, lowest_level, levels).flip(dim), dim, True
            )
            sums = F._levelled_cumsum(
                F._ldexp(terms.flip(dim), levels.flip(dim) - tops), tops, dim, True
            )
            is_zero = value == 0
            total = F._ldexp(sums.flip(dim) / F.where(is_zero, 1, factors), tops.flip(dim) - powers)
            zeros_so_far = is_zero.cumsum(dim)
            for nth in (1, 2):
                left_out = is_zero & (zeros_so_far == nth)
                later = F._ldexp(F._times(grad, F.where(left_out, 1, factors).cumprod(dim)), levels)
                total = F.where(
                    left_out, F.where(zeros_so_far >= nth, later, 0).sum(dim, keepdim=True), total
                )
            return total

        return record(value.cumprod(dim, dtype=value.dtype), (x, x_grad))

    @widens_gradient
    def cumsum(self, x: Tracked, dim: int) -> Tracked:
        return record(
            x.value.cumsum(dim, dtype=x.value.dtype),
            (x, lambda grad: grad.flip(dim).cumsum(dim).flip(dim)),
        )

    @widens_gradient
    def logcumsumexp(self, x: Tracked, dim: int) -> Tracked:
        value = x.value
        x_ndim = value.ndim
        x_dtype = value.dtype

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if x_ndim == 0:
                return grad
            wide = value.cast(working_dtype(x_dtype))
            peaks = F._running_extreme(wide.detach(), dim, True)
            shares, levels = F._share(wide, peaks), peaks.nan_to_num(highest(wide))
            totals = F._levelled_cumsum(shares, levels, dim, False)
            slopes = F._times(grad, 1 / F.where(totals == 0, 1, totals))
            return F._times(
                shares,
                F._levelled_cumsum(slopes.flip(dim), -levels.flip(dim), dim, False).flip(dim),
            )

        return record(value.logcumsumexp(dim), (x, x_grad))
