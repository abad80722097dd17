"""The gradients of the reduction ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, restore_axes, untracked
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend
from framework.trait.dtypes import working_dtype
from framework.trait.shapes import reduced_count


class ReductionRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _count_true(self, mask: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        return untracked(F._count_true(mask.value, dim, keepdim))

    @widens_gradient
    def _extreme_backward(self, slope: Tracked, chosen: Tracked, ties: Tracked) -> Tracked:
        slope_value = slope.value
        chosen_value = chosen.value
        ties_value = ties.value
        return record(
            F._extreme_backward(slope_value, chosen_value, ties_value),
            (slope, lambda grad: F.where(chosen_value, grad / ties_value, 0)),
            (
                ties,
                lambda grad: F.where(
                    chosen_value, -grad * slope_value / ties_value / ties_value, 0
                ),
            ),
            kernel=("_extreme_backward", slope_value, chosen_value, ties_value),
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

    def all(self, x: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        return untracked(x.value.all(dim, keepdim))

    @widens_gradient
    def amax(self, x: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        value = x.value
        x_shape = value.shape
        x_dtype = value.dtype
        result = value.amax(dim, keepdim)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            grad = restore_axes(grad, x_shape, dim)
            out = restore_axes(result, x_shape, dim)
            chosen = value == out
            return F._extreme_backward(
                grad, chosen, F._count_true(chosen, dim, True).cast(working_dtype(x_dtype))
            )

        return record(result, (x, x_grad), kernel=("amax", value, result, dim, keepdim))

    @widens_gradient
    def amin(self, x: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        value = x.value
        x_shape = value.shape
        x_dtype = value.dtype
        result = value.amin(dim, keepdim)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            grad = restore_axes(grad, x_shape, dim)
            out = restore_axes(result, x_shape, dim)
            chosen = value == out
            return F._extreme_backward(
                grad, chosen, F._count_true(chosen, dim, True).cast(working_dtype(x_dtype))
            )

        return record(result, (x, x_grad), kernel=("amin", value, result, dim, keepdim))

    def any(self, x: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        return untracked(x.value.any(dim, keepdim))

    def argmax(self, x: Tracked, dim: int | None, keepdim: bool) -> Tracked | None:
        return untracked(x.value.argmax(dim, keepdim))

    def argmin(self, x: Tracked, dim: int | None, keepdim: bool) -> Tracked | None:
        return untracked(x.value.argmin(dim, keepdim))

    @widens_gradient
    def logsumexp(self, x: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        value = x.value
        x_shape = value.shape
        x_dtype = value.dtype
        result = value.logsumexp(dim, keepdim)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            grad = restore_axes(grad, x_shape, dim)
            out = restore_axes(result, x_shape, dim)
            shares = F._share(value.cast(working_dtype(x_dtype)), out)
            total = shares.sum(dim, keepdim=True)
            return F._times(grad, shares / F.where(total == 0, 1, total))

        return record(result, (x, x_grad), kernel=("logsumexp", value, result, dim, keepdim))

    @widens_gradient
    def prod(self, x: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        value = x.value
        x_shape = value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            grad = restore_axes(grad, x_shape, dim)
            return F._times(grad, F._other_products(value, dim))

        return record(value.prod(dim, keepdim, dtype=value.dtype), (x, x_grad))

    def sum(self, x: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        x_shape = x.value.shape
        return record(
            x.value.sum(dim, keepdim, dtype=x.value.dtype),
            (x, lambda grad: restore_axes(grad, x_shape, dim)),
        )
