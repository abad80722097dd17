"""The gradients of the reduction ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, restore_axes, untracked
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend
from framework.trait.dtypes import working_dtype


class ReductionRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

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
